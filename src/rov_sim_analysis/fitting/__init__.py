"""Holds a vehicle against logged dives, and fits it to them."""
