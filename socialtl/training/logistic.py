"""Logistic regression, for the chance that a day or a word is in an editor's timeline."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from socialtl.scoring.model import Linear
from socialtl.text.matrix import Floats

_MOST_STEPS = 30
_SETTLED = 1e-6


def fit_logistic(names: Sequence[str], features: Floats, labels: Floats, weights: Floats, ridge: float) -> Linear:
    """Newton's method on the weighted mean loss. A label may be a share between 0 and 1."""
    means, spreads = features.mean(axis=0), features.std(axis=0) + 1e-6
    design = np.column_stack([(features - means) / spreads, np.ones(len(labels))])
    weights = weights / weights.sum()
    penalty = np.diag([*[ridge] * len(names), 1e-9])
    solution = np.zeros(design.shape[1])
    for _ in range(_MOST_STEPS):
        chances = expit(design @ solution)
        gradient = design.T @ (weights * (chances - labels)) + penalty @ solution
        step = np.linalg.solve((design.T * (weights * chances * (1 - chances))) @ design + penalty, gradient)
        solution -= step
        if abs(step).max() < _SETTLED:
            break
    return Linear.of(names, solution[:-1] / spreads, means, solution[-1])
