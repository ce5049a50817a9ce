"""Sentences, dates, terms, near-duplicates and parsing."""

from socialtl.text.caches import cached, clear_caches
from socialtl.text.decoding import decode, read_text
