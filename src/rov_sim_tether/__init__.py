"""Lumped-mass lines: their dynamics, their static shape, and their coupling to vehicles."""
