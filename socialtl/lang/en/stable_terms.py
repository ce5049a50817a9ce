"""The terms and figures that sentence ids and fingerprints are made of. Never change what this module gives.

Stored vetoes, pins and freezes depend on it, on its lists, and on the pinned PyStemmer. Improve `terms.py` instead.
"""

import re
import sys
from collections.abc import Iterable, Sequence
from itertools import chain

import Stemmer

from socialtl.lang.en.lists import word_list
from socialtl.text.caches import remembered
from socialtl.text.phrases import Terms, normalised

STOP_WORDS = frozenset(word_list("stable_terms.stop_words"))
_WORD = re.compile(r"\d+(?:[.,]\d+)+|[^\W_]+")
_INITIALS = re.compile(r"\b(?:[A-Z]\.){2,4}")
_ACCENTS = re.compile("[\u0300-\u036f]")
_NEGATED = re.compile(r"\bwon['’]t")
_LONGEST_TERM = 40
_STEMMER = Stemmer.Stemmer("english", 0)

_SMALL_NUMBERS = word_list("stable_terms.small_numbers")
_SPELLED = {word: str(value) for value, word in enumerate(_SMALL_NUMBERS, 2)}
_SPELLED |= {word: f"{tens}0" for tens, word in enumerate("thirty forty fifty sixty seventy eighty ninety".split(), 3)}
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|June?|July?|Aug|Sept?|Oct|Nov|Dec)(?:uary|ruary|ch|il|ust|ember|ober)?\b"
_COUNTING = "rose to|risen to|rises to|climbed to|jumped to|fell to|least|than|about|nearly|almost|reached|toll at"
_YEAR = "".join(f"(?<!{words} )" for words in _COUNTING.split("|")) + r"(?:19|20)\d\d\b(?! (?:people|dead|deaths)\b)"
NUMBERED = re.compile(
    r"\b(?:Route|Highway|Interstate|Flight|Pier|Terminal|Platform|Gate|Line|Ward|District|Unit|Reactor) \d+\b(?![.,]\d)"
)
_SCALES = {"thousand": 3, "million": 6, "m": 6, "billion": 9, "bn": 9, "trillion": 12}
_FIGURE = re.compile(
    rf"{_MONTH}\.? \d\d?\b|\b\d\d? {_MONTH}|\b(?=\d){_YEAR}|\b\d\d?:\d\d|[A-Za-z]-\d+|{NUMBERED.pattern}"  # no counts
    rf"|\b(\d+(?:[.,]\d+)*|(?ai:{'|'.join(_SPELLED)})\b)(?: ?({'|'.join(_SCALES)})\b)?"
)
DEATH = "death"


@remembered
def _terms_of_token(token: str) -> Terms:
    plain = token if token.isascii() else _ACCENTS.sub("", normalised("NFKD", token))
    if not plain.isalpha():
        plain = _NEGATED.sub("", _INITIALS.sub(lambda found: found[0].replace(".", "") + " ", plain))
    words = ("usa" if word == "US" else word.lower().replace(",", "") for word in _WORD.findall(plain))
    kept = (word for word in words if word not in STOP_WORDS and len(word) <= _LONGEST_TERM)
    return tuple(sys.intern(_STEMMER.stemWord(word)) for word in kept)


def terms_of(text: str) -> Terms:
    """Return the stemmed content words, in order."""
    return terms_of_tokens(text.split())


def terms_of_tokens(tokens: Iterable[str]) -> Terms:
    """Return the terms of a text that is already split at white space."""
    return tuple(chain.from_iterable(map(_terms_of_token, tokens)))


_SPELLED_TERMS = frozenset(terms_of(" ".join(_SPELLED)))
_DEATH_TERMS = frozenset(terms_of("death dead died die killed toll fatalities"))


def wording_of(terms: Sequence[str]) -> frozenset[str]:
    """Return the terms without figures, and with one word for all the ways to say that people died."""
    return frozenset(DEATH if term in _DEATH_TERMS else term for term in terms if not is_figure(term))


def figures_of(text: str) -> frozenset[str]:
    """Return counts and amounts, in digits. Dates, times and the numbers in names are not figures."""
    return frozenset(_in_digits(number, scale) for number, scale in _FIGURE.findall(text) if number)


def _in_digits(number: str, scale: str) -> str:
    digits = _SPELLED.get(number.lower(), number.replace(",", ""))
    whole, _, fraction = digits.partition(".")
    zeros = _SCALES.get(scale, 0)
    if not zeros or len(fraction) > zeros or "." in fraction:
        return digits
    return (whole + fraction.ljust(zeros, "0")).lstrip("0") or "0"


def is_figure(term: str) -> bool:
    return term[0].isdigit() or term in _SPELLED_TERMS
