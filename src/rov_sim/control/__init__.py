"""How a running session is ordered about and reports back: its clock, orders, status and summary."""
