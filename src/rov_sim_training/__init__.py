"""Scoring, faults, demonstrations and the instructor's station."""
