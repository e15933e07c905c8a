"""The tick, and all that wraps it. Python, sessions and replay step this one engine."""
