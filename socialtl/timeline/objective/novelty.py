"""The 80% rule, and its like for meaning: a sentence that earlier entries have all but said is not news."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from itertools import chain

import numpy as np

from socialtl.lang import Claim
from socialtl.similarity import Similarity
from socialtl.text.encoder import DIMENSIONS
from socialtl.text.vectors import Floats, dot_rows
from socialtl.timeline.day import Summary

Claims = Sequence[Claim]
# The encoder can hardly tell a verdict from the appeal's. After so many days, a likeness counts only up to this cosine.
_RETOLD_DAYS, _LATER_TURN = 7, 0.7
_SAME_STORY = 0.55  # a cosine of meaning that says no more than that
_SAME_WORDS = 0.75  # below this one, a short text's words are all in an entry by chance


class EarlierEntries:
    """Compares a sentence with each earlier entry in turn. A new figure, a denial or a reversal makes it news."""

    def __init__(self, day: date, summaries: Sequence[Summary], similarity: Similarity) -> None:
        self._similarity = similarity
        entries = [[one.claim for one in summary] for summary in summaries]
        self._claims = tuple(chain.from_iterable(entries))
        self._meanings = np.array([one.meaning for summary in summaries for one in summary]).reshape(-1, DIMENSIONS)
        is_recent = [(day - one.day).days <= _RETOLD_DAYS for summary in summaries for one in summary]
        self._ceilings = np.where(is_recent, 1.0, _LATER_TURN)
        self._summaries = [(frozenset().union(*(claim.wording for claim in claims)), claims) for claims in entries]

    def repeats(self, claim: Claim, meaning: Floats) -> bool:
        saying = (summary for wording, summary in self._summaries if self._has_said(claim, wording, summary))
        is_near = dot_rows(self._meanings, meaning).max(initial=0) >= _SAME_WORDS
        if is_near and any(not self._updates(claim, summary) for summary in saying):
            return True
        return self._nearest_meaning(claim, meaning) >= self._similarity.repeated

    def staleness(self, claim: Claim, meaning: Floats) -> float:
        """Return the greatest likeness, from 0 to 1, to an earlier sentence that this one does not update."""
        overlaps = ((self._similarity.overlap(claim, earlier), place) for place, earlier in enumerate(self._claims))
        overlap, closest = max(overlaps, default=(0.0, 0))
        by_words = 0.0 if not overlap or self._updates(claim, (self._claims[closest],)) else overlap
        by_meaning = (self._nearest_meaning(claim, meaning) - _SAME_STORY) / (self._similarity.repeated - _SAME_STORY)
        return min(max(by_words, by_meaning), 1.0)

    def _nearest_meaning(self, claim: Claim, meaning: Floats) -> float:
        if not self._claims:
            return 0.0
        cosines = np.minimum(dot_rows(self._meanings, meaning), self._ceilings)
        earlier = self._claims[cosines.argmax()]
        counts_anew = bool(earlier.figures and claim.counted & earlier.counted and not claim.figures <= earlier.figures)
        return 0.0 if counts_anew or claim.reverses(earlier) or claim.is_parallel(earlier) else float(cosines.max())

    def _has_said(self, claim: Claim, wording: frozenset[str], summary: Claims) -> bool:
        if self._similarity.is_covered(claim.wording, wording):
            return True
        adds_little = 3 * len(claim.wording & wording) >= 2 * len(claim.wording)
        return adds_little and any(self._similarity.are_near(claim.wording, earlier.wording) for earlier in summary)

    def _updates(self, claim: Claim, summary: Claims) -> bool:
        overlap = partial(self._similarity.overlap, claim)
        related = [max(summary, key=overlap), *(one for one in summary if overlap(one) >= self._similarity.related)]
        known = frozenset().union(*(earlier.figures for earlier in related))
        return not claim.figures <= known or all(map(claim.reverses, related))
