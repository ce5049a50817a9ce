"""Tools for text in any language: decoding, HTML, phrases, TF-IDF vectors, and caches that erasure can empty."""

from socialtl.text.caches import cache_dict, cached, clear_caches
from socialtl.text.decoding import decode, read_text
from socialtl.text.phrases import count_words, folded
