"""Equation 6 of Wang et al.: Z(S, C) = quality of the sentences + quality of the comments + delta x connectivity."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from socialtl.model import ObjectiveWeights
from socialtl.text.vectors import Floats
from socialtl.timeline.objective.connectivity import matching_gains, matching_weight
from socialtl.timeline.objective.coverage import Coverage

Picks = Sequence[int]


@dataclass(frozen=True)
class Objective:
    """The objective Z for one day. Sentences and comments are numbered by their place among its candidates."""

    weights: ObjectiveWeights
    importance: Floats
    coverage: Coverage
    cohesion: Floats  # sentences x threads
    staleness: Floats  # each sentence's likeness to earlier entries
    supporters: Mapping[int, frozenset[int]]  # for each sentence that leans on another, those that would do
    likeness: Callable[[int], Floats]  # a sentence's to every candidate
    comment_importance: Floats
    connectivity: Floats  # sentences x comments
    comment_overlap: Floats  # comments x comments

    def terms(self, sentences: Picks, comments: Picks = ()) -> dict[str, float]:
        """Return each term of Z, with its weight applied."""
        rows, weights = list(sentences), self.weights
        pairs = sum(self._overlap(one)[rows[:place]].sum() for place, one in enumerate(rows))
        return {
            "importance": float(self.importance[rows].sum()),
            "coverage": weights.coverage * self.coverage.of(rows),
            "continuity": weights.continuity * float(self._held(rows).sum()),
            "redundancy": -weights.redundancy * float(pairs),
            "staleness": -weights.staleness * float(self.staleness[rows].sum()),
            "dangling": -weights.dangling * len(self._unsupported(rows) & set(rows)),
            **self.comment_terms(rows, comments),
        }

    def comment_terms(self, sentences: Picks, comments: Picks) -> dict[str, float]:
        rows, columns, weights = list(sentences), list(comments), self.weights
        return {
            "comments": float(self.comment_importance[columns].sum()),
            "repetition": -weights.repetition * float(self.comment_overlap[columns][:, columns].sum()) / 2,
            "connectivity": weights.connectivity * matching_weight(self.connectivity[rows][:, columns]),
        }

    def value(self, sentences: Picks, comments: Picks = ()) -> float:
        return sum(self.terms(sorted(sentences), sorted(comments)).values())

    def gains(self, sentences: Picks, comments: Picks = ()) -> Floats:
        """Return how much each sentence would add to Z."""
        rows, weights = list(sentences), self.weights
        gains: Floats = (
            self.importance
            + weights.coverage * self.coverage.gains(rows)
            + weights.continuity * np.maximum(self.cohesion - self._held(rows), 0).sum(axis=1)
            - weights.redundancy * sum(self._overlap(row) for row in rows)
            - weights.staleness * self.staleness
            - weights.dangling * self._added_dangling(rows)
            + weights.connectivity * matching_gains(self.connectivity[:, list(comments)], rows)
        )
        return gains

    def _overlap(self, sentence: int) -> Floats:
        """Return the cost of overlap: squared, so that sharing a name costs little and sharing the news costs much."""
        return 2 * self.likeness(sentence) ** 2

    def _unsupported(self, rows: list[int]) -> set[int]:
        return {row for row, supporters in self.supporters.items() if supporters.isdisjoint(rows)}

    def _added_dangling(self, rows: list[int]) -> Floats:
        added, unsupported = np.zeros(len(self.importance)), self._unsupported(rows)
        added[list(unsupported)] = 1
        for row in unsupported.intersection(rows):
            added[list(self.supporters[row])] -= 1
        return added

    def _held(self, rows: list[int]) -> Floats:
        held: Floats = self.cohesion[rows].max(axis=0, initial=0.0)
        return held
