"""A session's tick loop, and the hosting of its graph in one process."""
