"""The 80% rule: a sentence that earlier entries have all but said is not news."""

from collections.abc import Sequence
from itertools import chain
from math import sqrt

from socialtl.lang.en.claims import Claim
from socialtl.settings import Settings
from socialtl.similarity import are_near
from socialtl.timeline.day import Summary

COVERED_SHARE = 0.8


class EarlierEntries:
    """The paper pools all earlier summaries. In a long story that soon covers any short sentence, so by default a
    sentence is compared with each entry in turn, and a new figure, a denial or a reversal makes it news."""

    def __init__(self, summaries: Sequence[Summary], settings: Settings) -> None:
        self._as_paper = settings.novelty == "paper"
        self._claims = tuple(chain.from_iterable(summaries))
        pooled = [self._claims] if self._as_paper and summaries else summaries
        self._summaries = [(frozenset().union(*(claim.wording for claim in one)), one) for one in pooled]

    def repeats(self, claim: Claim) -> bool:
        for wording, summary in self._summaries:
            covered = len(claim.wording & wording)
            said = covered > COVERED_SHARE * len(claim.wording)
            if not self._as_paper:
                said = (said or _is_reworded(claim, summary, covered)) and not _updates(claim, summary)
            if said:
                return True
        return False

    def staleness(self, claim: Claim) -> float:
        """Its greatest likeness to an earlier sentence that it does not update."""
        likeness, closest = max(
            ((_likeness(claim, earlier), place) for place, earlier in enumerate(self._claims)), default=(0.0, 0)
        )
        return 0.0 if not likeness or _updates(claim, (self._claims[closest],)) else likeness


def _is_reworded(claim: Claim, summary: Summary, covered: int) -> bool:
    """A near-duplicate that is not much longer than what it repeats."""
    return 3 * covered >= 2 * len(claim.wording) and any(are_near(claim.wording, one.wording) for one in summary)


def _updates(claim: Claim, summary: Summary) -> bool:
    if not summary:
        return True
    closest = max(summary, key=lambda earlier: _likeness(claim, earlier))
    related = [closest, *(earlier for earlier in summary if _likeness(claim, earlier) >= 0.5)]
    known = frozenset().union(*(earlier.figures for earlier in related))
    return not claim.figures <= known or all(map(claim.reverses, related))


def _likeness(first: Claim, second: Claim) -> float:
    return len(first.wording & second.wording) / (sqrt(len(first.wording) * len(second.wording)) or 1)
