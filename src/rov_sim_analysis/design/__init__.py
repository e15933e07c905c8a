"""The design report: how a vehicle floats, how it flies, and what it can bear."""
