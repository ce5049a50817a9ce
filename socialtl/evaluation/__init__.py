"""Measures, baselines and held-out experiments."""
