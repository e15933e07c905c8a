"""Work done away from a live session: the design report, and a cable on its own."""
