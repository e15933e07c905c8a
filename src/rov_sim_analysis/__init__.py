"""Work done away from a live session: a cable on its own."""
