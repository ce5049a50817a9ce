"""Measures how alike two texts are, and decides when they say the same thing."""

from collections.abc import Sequence

import numpy as np

from socialtl.lang.en.claims import DEATH, Claim, wording_of
from socialtl.text.phrases import Terms
from socialtl.text.vectors import count_matrix, vocabulary_of

_PARAPHRASE_TERMS = 7
COPIED_SHARE = 0.6  # an article with this share of another's sentences is a copy of it


def are_near(first: frozenset[str], second: frozenset[str]) -> bool:
    """Mostly the same terms, or one text inside the other."""
    shared, shorter = len(first & second), min(len(first), len(second))
    if shorter >= 5 and shared >= 0.85 * shorter:
        return True
    return shared > 0 and shared >= 0.7 * (len(first) + len(second) - shared)


def tells_same_news(one: Claim, other: Claim) -> bool:
    """True of near-duplicates, and of two counts of one thing, such as a morning's toll and the evening's."""
    if not one.figures or not other.figures or one.figures == other.figures:
        return are_near(one.wording, other.wording)
    if one.names - other.wording and other.names - one.wording:
        return False  # Italy's count and Spain's
    shared = one.wording & other.wording
    same_count = bool(one.counted & other.counted) and (DEATH in one.wording) == (DEATH in other.wording)
    overlapping = len(shared) >= max(2, min(len(one.wording), len(other.wording)) / 2)
    return (same_count and overlapping) or are_near(one.wording, other.wording)


def paraphrases(one: Claim, other: Claim) -> bool:
    """Another outlet's sentence on the same act. It is no copy, but a summary needs only one of them."""
    shared, shorter = len(one.wording & other.wording), min(len(one.wording), len(other.wording))
    agree = one.figures <= other.figures or other.figures <= one.figures
    return agree and one.negated == other.negated and shared >= max(_PARAPHRASE_TERMS, 2 * shorter / 3)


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
