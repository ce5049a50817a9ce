"""The 80% rule: a sentence that earlier entries have all but said is not news."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

from socialtl.lang import Claim
from socialtl.similarity import Similarity
from socialtl.timeline.day import Summary


class EarlierEntries:
    """Compares a sentence with each earlier entry in turn. A new figure, a denial or a reversal makes it news."""

    def __init__(self, summaries: Sequence[Summary], similarity: Similarity) -> None:
        self._similarity = similarity
        self._claims = tuple(chain.from_iterable(summaries))
        self._summaries = [(frozenset().union(*(claim.wording for claim in summary)), summary) for summary in summaries]

    def repeats(self, claim: Claim) -> bool:
        saying = (summary for wording, summary in self._summaries if self._has_said(claim, wording, summary))
        return any(not self._updates(claim, summary) for summary in saying)

    def staleness(self, claim: Claim) -> float:
        """Return the claim's greatest overlap with an earlier sentence, or 0 if it updates that sentence."""
        overlaps = ((self._similarity.overlap(claim, earlier), place) for place, earlier in enumerate(self._claims))
        overlap, closest = max(overlaps, default=(0.0, 0))
        return 0.0 if not overlap or self._updates(claim, (self._claims[closest],)) else overlap

    def _has_said(self, claim: Claim, wording: frozenset[str], summary: Summary) -> bool:
        if self._similarity.is_covered(claim.wording, wording):
            return True
        adds_little = 3 * len(claim.wording & wording) >= 2 * len(claim.wording)
        return adds_little and any(self._similarity.are_near(claim.wording, earlier.wording) for earlier in summary)

    def _updates(self, claim: Claim, summary: Summary) -> bool:
        overlap = partial(self._similarity.overlap, claim)
        related = [max(summary, key=overlap), *(one for one in summary if overlap(one) >= self._similarity.related)]
        known = frozenset().union(*(earlier.figures for earlier in related))
        return not claim.figures <= known or all(map(claim.reverses, related))
