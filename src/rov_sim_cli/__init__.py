"""The `rov-sim` command: argument parsing and printing only."""
