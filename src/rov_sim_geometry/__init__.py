"""Shapes: sites, hulls and arms, as the physics, the viewer and RViz all see them."""
