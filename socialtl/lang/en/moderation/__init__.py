"""Patterns for English comments that must not be featured. `socialtl/moderation.py` applies them."""
