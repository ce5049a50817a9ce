"""Writes timelines as documents for readers and for other programs."""
