"""Sentences, dates, terms, near-duplicates and parsing."""
