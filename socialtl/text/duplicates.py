"""When two texts say the same thing, and when they differ in their figures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from socialtl.text.matrix import count_matrix, vocabulary_of
from socialtl.text.terms import Terms, terms_of

COPIED_SHARE = 0.6  # an article with this share of another's sentences is a copy of it
_SMALL_NUMBERS = """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty""".split()
_SPELLED = {word: str(value) for value, word in enumerate(_SMALL_NUMBERS, 2)}
_SPELLED |= {word: f"{tens}0" for tens, word in enumerate("thirty forty fifty sixty seventy eighty ninety".split(), 3)}
_SPELLED_TERMS = frozenset(terms_of(" ".join(_SPELLED)))
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|June?|July?|Aug|Sept?|Oct|Nov|Dec)(?:uary|ruary|ch|il|ust|ember|ober)?\b"
_FIGURE = re.compile(
    rf"{_MONTH}\.? \d\d?\b|\b\d\d? {_MONTH}|\b(?:19|20)\d\d\b|\b\d\d?:\d\d|[A-Za-z]-\d+"  # dates, times and names
    rf"|\b(\d+(?:[.,]\d+)*|(?i:{'|'.join(_SPELLED)})\b)"
)
_NEGATION = re.compile(r"\b(?:not|no|never|cannot)\b|n['’]t\b", re.IGNORECASE)
_CAPITALISED = re.compile(r"\b[A-Z]\w+")
_DEATH = "death"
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

    @classmethod
    def of(cls, text: str, terms: Terms) -> "Claim":
        wording, figures = wording_of(terms), figures_of(text)
        solid = [term for term in terms if term not in _UNITS]
        beside = [term for at, one in enumerate(solid) if _is_figure(one) for term in solid[max(at - 1, 0) : at + 2]]
        counted = wording_of(beside) | (wording & {_DEATH})
        names = frozenset(terms_of(" ".join(_CAPITALISED.findall(text)))) - _NOT_NAMES
        return cls(wording, figures, counted, names, bool(_NEGATION.search(text)))

    def tells_same_news(self, other: "Claim") -> bool:
        """True of near-duplicates, and of two counts of one thing, such as a morning's toll and the evening's."""
        if not self.figures or not other.figures or self.figures == other.figures:
            return are_near(self.wording, other.wording)
        if self.names - other.wording and other.names - self.wording:
            return False  # Italy's count and Spain's
        shared = self.wording & other.wording
        same_count = bool(self.counted & other.counted) and (_DEATH in self.wording) == (_DEATH in other.wording)
        overlapping = len(shared) >= max(2, min(len(self.wording), len(other.wording)) / 2)
        return (same_count and overlapping) or are_near(self.wording, other.wording)


def wording_of(terms: Sequence[str]) -> frozenset[str]:
    """The terms without figures, and with one word for all the ways to say that people died."""
    return frozenset(_DEATH if term in _DEATH_TERMS else term for term in terms if not _is_figure(term))


def figures_of(text: str) -> frozenset[str]:
    """Counts and amounts, in digits. Dates and times are not figures."""
    return frozenset(_SPELLED.get(found.lower(), found.replace(",", "")) for found in _FIGURE.findall(text) if found)


def are_near(first: frozenset[str], second: frozenset[str]) -> bool:
    """Mostly the same terms, or one text inside the other."""
    shared, shorter = len(first & second), min(len(first), len(second))
    if shorter >= 5 and shared >= 0.85 * shorter:
        return True
    return shared > 0 and shared >= 0.7 * (len(first) + len(second) - shared)


class Overlaps:
    """Finds, among many texts, the few that could repeat a given one."""

    def __init__(self, documents: Sequence[Terms]) -> None:
        wordings = [sorted(wording_of(terms)) for terms in documents]
        self._terms = count_matrix(wordings, vocabulary_of(wordings))
        self._holders = self._terms.tocsc()
        self._sizes = np.diff(self._terms.indptr)

    def around(self, row: int) -> list[int]:
        """The texts, itself among them, that share with it half the terms of the shorter."""
        terms, holders = self._terms, self._holders
        columns = terms.indices[terms.indptr[row] : terms.indptr[row + 1]]
        rows = [holders.indices[holders.indptr[column] : holders.indptr[column + 1]] for column in columns]
        shared = np.bincount(np.concatenate([[row], *rows]), minlength=len(self._sizes))
        found: list[int] = np.flatnonzero(2 * shared >= np.clip(self._sizes, 1, max(len(columns), 1))).tolist()
        return found


def _is_figure(term: str) -> bool:
    return term[0].isdigit() or term in _SPELLED_TERMS
