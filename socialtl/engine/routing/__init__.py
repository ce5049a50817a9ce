"""Sends each item to the events that may want it, and each comment after its article."""
