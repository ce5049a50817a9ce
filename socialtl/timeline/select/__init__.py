"""From a day's pool to its candidates: ranking, duplicates, the gate, pins and freezes."""
