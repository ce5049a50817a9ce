"""What the engine keeps: items, decisions and removals, and the journal of their changes."""
