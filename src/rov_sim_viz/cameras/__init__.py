"""Underwater cameras, on OpenGL with no window."""
