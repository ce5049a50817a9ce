"""Socially informed news timelines."""
