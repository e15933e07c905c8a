"""What an exercise asks of the first vehicle: a file for each kind, listed in `kinds.py`."""
