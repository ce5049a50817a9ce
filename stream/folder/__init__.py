"""A deployment with no broker: its records and documents in one SQLite file, and the one worker that reads it."""
