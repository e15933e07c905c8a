"""Reads what real vehicles and other programs have logged."""
