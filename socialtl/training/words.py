"""Learning which of a day's words and word pairs an editor uses."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from socialtl.scoring.evidence import PAIR_FEATURES, PAIR_SCORER, WORD_FEATURES, WORD_SCORER
from socialtl.scoring.model import Linear
from socialtl.scoring.phrases import Integers
from socialtl.text.matrix import Floats
from socialtl.training.lessons import Lesson
from socialtl.training.logistic import fit_logistic

_RIDGE = 3e-4
_WORD_STRIDE, _PAIR_STRIDE = 12, 40  # most go unused, so one in so many stands for the rest


def fit_words(days: Sequence[Lesson]) -> dict[str, Linear]:
    labels = [_shares_using(day) for day in days]
    if not any(pairs.any() for _, pairs in labels):
        return {}
    sizes = Counter(day.unit for day in days)

    def fit(names: Sequence[str], side: int, stride: int, describe: Callable[[Lesson, Integers], Floats]) -> Linear:
        parts = []
        for number, (day, both) in enumerate(zip(days, labels, strict=True)):
            used = both[side]
            rows = np.flatnonzero((used > 0) | ((np.arange(len(used)) + number) % stride == 0))
            weights = np.where(used[rows] > 0, 1, stride) / sizes[day.unit] ** 0.5
            parts.append((describe(day, rows), used[rows], weights))
        features, wanted, weights = (np.concatenate(part) for part in zip(*parts, strict=True))
        return fit_logistic(names, features, wanted, weights, _RIDGE)

    def describe_pairs(day: Lesson, rows: Integers) -> Floats:
        evidence = day.reading.evidence
        return evidence.pair_features(words.score(WORD_FEATURES, evidence.word_features()), rows)

    words = fit(WORD_FEATURES, 0, _WORD_STRIDE, lambda day, rows: day.reading.evidence.word_features(rows))
    return {WORD_SCORER: words, PAIR_SCORER: fit(PAIR_FEATURES, 1, _PAIR_STRIDE, describe_pairs)}


def _shares_using(day: Lesson) -> tuple[Floats, Floats]:
    words, pairs = day.reading.evidence.phrases.find(day.summaries)
    return words.mean(axis=0), pairs.mean(axis=0)
