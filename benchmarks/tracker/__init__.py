"""Measures the tracker, and trains its network."""
