"""Tells names from words that have a capital only because they open a sentence or stand in a headline."""

import re
from functools import cache

from socialtl.lang.en.lists import whole_list

_CAPITALISED = re.compile(r"\b[A-Z][a-z]+\b")
_LONG_WORD = re.compile(r"\b[A-Za-z]{4,}")
_ENDING = re.compile(r"(?:e?s|e?d|ing|ers?)$")


def is_known_name(word: str) -> bool:
    return word in _listed("names")


def is_common_word(word: str) -> bool:
    """Return whether the word is usually in lower case inside a sentence. A rare word can be neither kind."""
    stem = _ENDING.sub("", word.lower())
    return not is_known_name(word) and not _listed("common").isdisjoint((word.lower(), stem, f"{stem}e"))


def in_sentence_case(text: str) -> str:
    """Return a text in Title Case with capitals for its names alone. The parser would take every word for a name."""
    initials = [word[0].isupper() for word in _LONG_WORD.findall(text)]
    if len(initials) < 2 or sum(initials) < 0.85 * len(initials):
        return text

    def cased(word: re.Match[str]) -> str:
        before, after = text[: word.start()].rsplit(" ", 2)[-2:][0], text[word.end() + 1 :].partition(" ")[0]
        pairs = f"{before}_{word[0]}", f"{word[0]}_{re.split('[^A-Za-z]', after)[0]}"
        is_name = not is_common_word(word[0]) or any(map(is_known_name, pairs))
        return word[0] if is_name or not word.start() else word[0].lower()

    return _CAPITALISED.sub(cased, text)


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(whole_list("casing", name))
