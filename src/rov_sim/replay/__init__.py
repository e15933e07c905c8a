"""Plays a bag again, with no physics."""
