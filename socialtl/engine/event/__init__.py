"""One event's state, from its items to its published entries."""
