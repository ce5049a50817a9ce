"""Finds phrases and keywords in text of any language, whatever its letter case, accents and spacing."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Literal

from socialtl.text.caches import cached

Terms = tuple[str, ...]

# `unicodedata` sorts a run of combining marks in quadratic time. No language needs more than 30 in a row (UAX #15).
# No mark is a letter or digit, but the two halfwidth voicing signs are letters that decompose into marks.
_LONG_RUN = re.compile(r"[^\x00-\u02ff](?:[^\x00-\u02ff\w]|[\uff9e\uff9f]){31}")

_UNSEEN = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff]")
_WORD = re.compile(r"[^\W_]+")
_FEW_WORDS = 30


def count_words(text: str) -> int:
    """Count words as the word limit does."""
    return len(text.split())


def normalised(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """Normalise as `unicodedata` does, except that a very long run of marks is taken a piece at a time."""
    if text.isascii():
        return text
    cuts = [0, *(run.end() for run in _LONG_RUN.finditer(text)), len(text)]
    return "".join([unicodedata.normalize(form, text[start:end]) for start, end in pairwise(cuts)])


def folded(text: str) -> str:
    """Return the text in lower case, without accents, invisible characters or curly apostrophes."""
    return text.lower() if text.isascii() else _UNSEEN.sub("", normalised("NFKD", text)).casefold().replace("’", "'")


@cached(4_096)
def phrase_pattern(phrase: str, *, loose: bool = False) -> re.Pattern[str]:
    """Return the pattern for a phrase as whole words: "Ali" is in "Ali's" and not in "Australia".

    A `loose` one, as a veto needs, also matches with any punctuation between the words, and in the plural.
    """
    if not loose:
        return re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, phrase.split())) + r"(?!\w)")
    if not (words := _WORD.findall(phrase)):
        return re.compile(re.escape(phrase) or "(?!)")
    # The edges are Latin only, because some scripts put no space between words.
    return re.compile(r"(?<![a-z0-9])" + r"[\W_]*+".join(words) + r"s?(?![a-z0-9])")


def holds_phrase(folded_text: str, phrase: str) -> bool:
    """Return whether the text holds the phrase loosely."""
    plain = folded(phrase)
    return _first_word(plain) in folded_text and phrase_pattern(plain, loose=True).search(folded_text) is not None


def _first_word(phrase: str) -> str:
    return found[0] if (found := _WORD.search(phrase)) else ""


class KeywordIndex:
    """Finds the events whose keywords a text holds, in one pass however many events there are."""

    def __init__(self, keywords: Mapping[str, Iterable[str]]) -> None:
        self._by_first_word: defaultdict[str, list[tuple[str, re.Pattern[str]]]] = defaultdict(list)
        for event, phrases in keywords.items():
            for phrase in filter(str.strip, map(folded, phrases)):
                self._by_first_word[_first_word(phrase)].append((event, phrase_pattern(phrase)))

    def __bool__(self) -> bool:
        return bool(self._by_first_word)

    def match(self, text: str) -> set[str]:
        if not self:
            return set()
        text = folded(text)
        is_few = len(self._by_first_word) <= _FEW_WORDS  # a search for each is then quicker than listing the text's
        known = self._by_first_word.keys()
        words = [word for word in known if word in text] if is_few else known & ["", *_WORD.findall(text)]
        return {event for word in words for event, pattern in self._by_first_word[word] if pattern.search(text)}
