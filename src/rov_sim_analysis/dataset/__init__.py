"""Labelled images for vision software."""
