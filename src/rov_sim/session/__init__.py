"""A session against the clock, apart from how its components are hosted."""
