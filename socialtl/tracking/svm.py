"""A linear SVM on a handful of examples, and the window of positives that it is trained on."""

from dataclasses import dataclass

import numpy as np

from socialtl.text.vectors import Floats

COST = 10.0
WINDOWS = (1, 2, 4, 8, 16)
_MOST_STEPS = 20


@dataclass(frozen=True)
class Svm:
    """A trained SVM. A document's margin is `coefficients` times its cosines with the examples, plus `bias`."""

    coefficients: Floats
    bias: float
    bound: float  # the paper's bound on the leave-one-out error: support vectors over examples
    held_out: float  # the margin of the last positive, had it been left out

    def margin(self, cosines: Floats) -> float:
        return float(self.coefficients @ cosines) + self.bias


def train_svm(gram: Floats, positives: list[int], negatives: list[int]) -> Svm:
    """Minimise the squared hinge loss, by Newton's method in the dual. `gram` holds the cosines of all documents.

    The origin, a text that shares no word with any example, is always a negative, so no real one is needed.
    """
    chosen = positives + negatives
    size = len(chosen) + 1
    kernel = 1 + np.eye(size) / (2 * COST)
    kernel[:-1, :-1] += gram[chosen][:, chosen]
    labels = np.where(np.arange(size) < len(positives), 1.0, -1.0)
    support = np.ones(size, bool)
    for _ in range(_MOST_STEPS):
        inverse = np.zeros((size, size))
        inverse[np.outer(support, support)] = np.linalg.inv(kernel[support][:, support]).ravel()
        dual = inverse @ labels
        violating = labels * (kernel @ dual - dual / (2 * COST)) < 1
        if (violating == support).all():
            break
        support = violating
    last = len(positives) - 1
    held_out = 1 - dual[last] / inverse[last, last] if dual[last] else kernel[last] @ dual
    coefficients = np.zeros(len(gram))
    coefficients[chosen] = dual[:-1]
    return Svm(coefficients, float(dual.sum()), np.count_nonzero(dual) / size, float(held_out))


def hardest_negatives(gram: Floats, positives: list[int], negatives: list[int]) -> list[int]:
    """Return as many negatives as there are positives: those nearest to the positives' centroid."""
    nearness = gram[positives].sum(axis=0)[negatives]
    return [negatives[place] for place in np.argsort(-nearness, kind="stable")[: len(positives)]]


def train_on_best_window(gram: Floats, positives: list[int], negatives: list[int], by_margin: bool) -> Svm:
    """Grow a window back from the newest positive. If none beats that one alone, it opened a subject: use them all.

    Nearly every text is a support vector, so bounds tie. `by_margin` then prefers the window whose words best predict
    the newest positive.
    """
    sizes = [size for size in WINDOWS if size < len(positives)] + [len(positives)]
    windows = [positives[-size:] for size in sizes]
    trained = [train_svm(gram, window, hardest_negatives(gram, window, negatives)) for window in windows]
    best = min(trained, key=lambda svm: (svm.bound, svm.bias - svm.held_out if by_margin else 0.0))
    return trained[-1] if best is trained[0] else best
