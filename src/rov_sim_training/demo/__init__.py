"""The demonstration pilot. It sees the world as it is, and acts through the sticks and buttons alone."""
