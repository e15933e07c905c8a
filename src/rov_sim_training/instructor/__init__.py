"""The instructor's station: a web page, and the server behind it."""
