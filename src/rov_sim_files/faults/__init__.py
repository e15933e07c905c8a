"""One file for each kind of fault: what it can strike, the keys that say how bad it is, and what it does."""
