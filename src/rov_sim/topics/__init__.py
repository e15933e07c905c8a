"""The public topics: what a session publishes, and how it reads the commands that arrive."""
