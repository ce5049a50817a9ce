"""The editor's desk. Each button sends records, and all that it shows is read back from the storage."""
