"""Reduces a sentence to its wording, figures, names and polarity, which tell a repeat from an update."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from socialtl.lang.en.terms import terms_of
from socialtl.text.phrases import Terms

_SMALL_NUMBERS = """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty""".split()
_SPELLED = {word: str(value) for value, word in enumerate(_SMALL_NUMBERS, 2)}
_SPELLED |= {word: f"{tens}0" for tens, word in enumerate("thirty forty fifty sixty seventy eighty ninety".split(), 3)}
_SPELLED_TERMS = frozenset(terms_of(" ".join(_SPELLED)))
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|June?|July?|Aug|Sept?|Oct|Nov|Dec)(?:uary|ruary|ch|il|ust|ember|ober)?\b"
_COUNTING = "rose to|risen to|rises to|climbed to|jumped to|fell to|least|than|about|nearly|almost|reached|toll at"
_YEAR = "".join(f"(?<!{words} )" for words in _COUNTING.split("|")) + r"(?:19|20)\d\d\b(?! (?:people|dead|deaths)\b)"
_NUMBERED = re.compile(
    r"\b(?:Route|Highway|Interstate|Flight|Pier|Terminal|Platform|Gate|Line|Ward|District|Unit|Reactor) \d+\b(?![.,]\d)"
)
_SCALES = {"thousand": 3, "million": 6, "m": 6, "billion": 9, "bn": 9, "trillion": 12}
_FIGURE = re.compile(
    rf"{_MONTH}\.? \d\d?\b|\b\d\d? {_MONTH}|\b(?=\d){_YEAR}|\b\d\d?:\d\d|[A-Za-z]-\d+|{_NUMBERED.pattern}"  # no counts
    rf"|\b(\d+(?:[.,]\d+)*|(?ai:{'|'.join(_SPELLED)})\b)(?: ?({'|'.join(_SCALES)})\b)?"
)
# One word that turns the news around, though the rest of the sentence is yesterday's.
_OPPOSITES = [
    [frozenset(terms_of(side)) for side in pair.split("/")]
    for pair in """closed shut / opened reopened, suspended halted stopped / resumed restarted restored,
        imposed / lifted, arrested detained jailed / released freed, convicted / acquitted cleared,
        approved accepted passed upheld / rejected blocked overturned vetoed, confirmed admitted / denied,
        won / lost, began started / ended, missing / found""".split(",")
]
_NEGATION = re.compile(r"\b(?:not|no|never|cannot)\b|n['’]t\b", re.IGNORECASE)
_CAPITALISED = re.compile(r"\b[A-Z]\w+")
DEATH = "death"
_DEATH_TERMS = frozenset(terms_of("death dead died die killed toll fatalities"))
_UNITS = frozenset(terms_of("people percent million billion thousand"))
_NOT_NAMES = frozenset(
    terms_of(
        """officials police authorities rescuers firefighters doctors witnesses death toll number nearly earlier later
        monday tuesday wednesday thursday friday saturday sunday"""
    )
)


@dataclass(frozen=True, slots=True)
class Claim:
    """A sentence reduced to what tells a repeat from an update."""

    wording: frozenset[str]
    figures: frozenset[str]
    counted: frozenset[str]  # the terms that the figures stand beside
    names: frozenset[str]
    negated: bool
    sides: frozenset[int]  # for each pair of opposites of which it has one side, the pair's number with a sign

    @classmethod
    def of(cls, text: str, terms: Terms) -> "Claim":
        numbered = frozenset(_NUMBERED.findall(text))
        wording, figures = wording_of(terms) | numbered, figures_of(text)
        solid = [term for term in terms if term not in _UNITS]
        beside = [term for at, one in enumerate(solid) if _is_figure(one) for term in solid[max(at - 1, 0) : at + 2]]
        counted = wording_of(beside) | (wording & {DEATH})
        names = wording_of(terms_of(" ".join(_CAPITALISED.findall(text)))) - _NOT_NAMES | numbered
        sides = frozenset(
            number * (wording.isdisjoint(one) - wording.isdisjoint(other))
            for number, (one, other) in enumerate(_OPPOSITES, 1)
        )
        return cls(wording, figures, counted, names, is_negated(text), sides - {0})

    def reverses(self, other: "Claim") -> bool:
        """Whether one denies or undoes the other, given that their wording is alike."""
        return self.negated != other.negated or any(-side in other.sides for side in self.sides)


def wording_of(terms: Sequence[str]) -> frozenset[str]:
    """The terms without figures, and with one word for all the ways to say that people died."""
    return frozenset(DEATH if term in _DEATH_TERMS else term for term in terms if not _is_figure(term))


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


def figures_of(text: str) -> frozenset[str]:
    """Counts and amounts, in digits. Dates, times and the numbers in names are not figures."""
    return frozenset(_in_digits(number, scale) for number, scale in _FIGURE.findall(text) if number)


def _in_digits(number: str, scale: str) -> str:
    digits = _SPELLED.get(number.lower(), number.replace(",", ""))
    whole, _, fraction = digits.partition(".")
    zeros = _SCALES.get(scale, 0)
    if not zeros or len(fraction) > zeros or "." in fraction:
        return digits
    return (whole + fraction.ljust(zeros, "0")).lstrip("0") or "0"


def _is_figure(term: str) -> bool:
    return term[0].isdigit() or term in _SPELLED_TERMS
