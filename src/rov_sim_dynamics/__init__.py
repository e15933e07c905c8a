"""Vehicles: the plant that moves them, and the controllers that drive it."""
