"""The debrief: what a bag says of an attempt, as a page or a table."""
