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
_LETTERS = re.compile(r"[^\W_]+")


_WORD = re.compile(r"\w+")


def count_words(text: str) -> int:
    """The measure of the word limit."""
    return len(text.split())


def normalised(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """As `unicodedata.normalize`, except that a very long run of marks is taken a piece at a time."""
    if text.isascii():
        return text
    cuts = [0, *(run.end() for run in _LONG_RUN.finditer(text)), len(text)]
    return "".join([unicodedata.normalize(form, text[start:end]) for start, end in pairwise(cuts)])


def folded(text: str) -> str:
    return _UNSEEN.sub("", normalised("NFKD", text)).casefold()


def holds_phrase(folded_text: str, phrase: str) -> bool:
    """Whole words, and their plural: "Ali" is in "Ali's" and not in "Australia"."""
    first_word, pattern = _compiled(phrase)
    return first_word in folded_text and pattern.search(folded_text) is not None


@cached(4_096)
def _compiled(phrase: str) -> tuple[str, re.Pattern[str]]:
    plain = folded(phrase)
    words = _LETTERS.findall(plain)
    if not words:
        return plain, re.compile(re.escape(plain or phrase))
    # The edges are Latin only, because some scripts put no space between words.
    return words[0], re.compile(r"(?<![a-z0-9])" + r"[\W_]*+".join(words) + r"s?(?![a-z0-9])")


def _fold(text: str) -> str:
    return normalised("NFKC", text).casefold().replace("’", "'")


class KeywordIndex:
    """One pass over a text, however many events there are."""

    def __init__(self, keywords: Mapping[str, Iterable[str]]) -> None:
        self._by_first_word: defaultdict[str, list[tuple[str, re.Pattern[str]]]] = defaultdict(list)
        for event, phrases in keywords.items():
            for phrase in map(_fold, phrases):
                first = _WORD.search(phrase)
                pattern = r"\s+".join(map(re.escape, phrase.split()))
                self._by_first_word[first[0] if first else ""].append((event, re.compile(rf"(?<!\w){pattern}(?!\w)")))

    def match(self, text: str) -> set[str]:
        found: set[str] = set()
        if not self._by_first_word:
            return found
        text = _fold(text)
        for word in self._by_first_word.keys() & ["", *_WORD.findall(text)]:
            found.update(event for event, phrase in self._by_first_word[word] if phrase.search(text))
        return found
