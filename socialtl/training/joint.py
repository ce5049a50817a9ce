"""Section 3 of Wang et al.: the sentence scorer and the comment scorer, learned together in closed form.

The normal equations are summed one article at a time, so their size depends on the features alone.
"""

from dataclasses import dataclass, fields
from typing import Literal

import numpy as np

from socialtl.text.vectors import Floats


@dataclass(frozen=True)
class Batch:
    """One article, or one day, with its comments. Either side may be empty, or have no labels."""

    sentences: Floats  # a row of features for each
    comments: Floats
    overlaps: Floats | None = None  # each sentence's label
    picks: Floats | None = None  # 1 for an editor's pick, and otherwise 0
    similarity: Floats | None = None  # sentences x comments
    has_lead: bool = True  # whether the first row is an article's first sentence
    sentence_weight: float = 1.0
    comment_weight: float = 1.0
    pair_weight: float = 1.0
    graph_weight: float = 1.0


@dataclass(frozen=True)
class Strengths:
    position: float = 0.0  # lambda_s
    pairs: float = 1.0  # lambda_c
    graph: float = 0.0  # lambda_sc
    # Equation 5 has identity blocks where Equation 3 needs Q's row and column sums. `paper` solves it as printed.
    form: Literal["exact", "paper"] = "exact"


@dataclass
class Loss:
    """The quadratic w'Aw - 2b'w, over the sentence weights followed by the comment weights."""

    matrix: Floats
    vector: Floats

    def add(self, block: slice, matrix: Floats, vector: Floats | float, weight: float) -> None:
        self.matrix[block, block] += weight * matrix
        self.vector[block] += weight * vector

    def agreement(self, weights: Floats) -> float:
        """Return how well the scores follow the labels, whatever their scale."""
        return float(self.vector @ weights / np.sqrt(weights @ self.matrix @ weights + 1e-300))


@dataclass
class Equations:
    split: int  # the number of sentence features
    sentences: Loss
    position: Loss
    comments: Loss
    pairs: Loss
    exact_graph: Loss
    paper_graph: Loss

    @classmethod
    def empty(cls, sentence_features: int, comment_features: int) -> "Equations":
        size = sentence_features + comment_features
        return cls(sentence_features, *(Loss(np.zeros((size, size)), np.zeros(size)) for _ in fields(cls)[1:]))

    def add(self, batch: Batch) -> None:
        left, right = slice(self.split), slice(self.split, None)
        rows, labels = batch.sentences, batch.overlaps
        if labels is not None:
            self.sentences.add(left, rows.T @ rows, rows.T @ labels, batch.sentence_weight)
            if batch.has_lead:
                gaps = rows[0] - rows[1:]
                self.position.add(left, gaps.T @ gaps, gaps.T @ (labels[0] - labels[1:]), batch.sentence_weight)
        rows, labels = batch.comments, batch.picks
        if labels is not None:
            self.comments.add(right, rows.T @ rows, rows.T @ labels, batch.comment_weight)
            self.pairs.add(right, *_over_pairs(rows[labels > 0], rows[labels <= 0]), batch.pair_weight)
        if batch.similarity is not None:
            self._add_graph(batch, batch.similarity)

    def _add_graph(self, batch: Batch, similarity: Floats) -> None:
        links = normalised(similarity)
        left, right = batch.sentences, batch.comments
        across = -left.T @ links @ right
        sums = (links.sum(axis=1), links.sum(axis=0))
        for loss, (down, along) in ((self.exact_graph, sums), (self.paper_graph, (1.0, 1.0))):
            matrix = np.block([[(left.T * down) @ left, across], [across.T, (right.T * along) @ right]])
            loss.add(slice(None), matrix, 0.0, batch.graph_weight)

    def solve(self, strengths: Strengths, ridges: Floats) -> Floats:
        """Solve Equation 5. `ridges` is the diagonal of beta."""
        terms = (
            (self.sentences, 1.0),
            (self.position, strengths.position),
            (self.comments, 1.0),
            (self.pairs, strengths.pairs),
            (self.exact_graph if strengths.form == "exact" else self.paper_graph, strengths.graph),
        )
        matrix = sum((strength * loss.matrix for loss, strength in terms), np.diag(ridges))
        return np.linalg.solve(matrix, sum(strength * loss.vector for loss, strength in terms)).astype(np.float64)


def normalised(similarity: Floats) -> Floats:
    """Return the paper's Q: each edge over the square roots of its two ends' degrees."""
    degrees = np.sqrt(np.outer(similarity.sum(axis=1), similarity.sum(axis=0)))
    links: Floats = np.divide(similarity, degrees, out=np.zeros_like(similarity), where=degrees > 0)
    return links


def _over_pairs(picks: Floats, rest: Floats) -> tuple[Floats, Floats]:
    """Sum d d' and d over every difference d between a pick and another comment, with no pair made."""
    high, low = picks.sum(axis=0), rest.sum(axis=0)
    matrix = len(rest) * picks.T @ picks + len(picks) * rest.T @ rest - np.outer(high, low) - np.outer(low, high)
    return matrix, len(rest) * high - len(picks) * low
