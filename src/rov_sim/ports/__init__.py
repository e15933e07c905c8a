"""Ways in for other software. They run in the process of the conductor, and have no physics of their own."""
