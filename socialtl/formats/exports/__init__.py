"""Timelines as documents for readers and for other programs."""
