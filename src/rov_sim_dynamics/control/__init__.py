"""The thruster allocation and arm servo nodes."""
