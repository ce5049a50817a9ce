"""Fits the small scorers that stand beside the joint learner: for days, and for words and word pairs."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from sklearn.linear_model import LogisticRegression

from socialtl.model import Linear
from socialtl.scoring.days import DAY_FEATURES, DayMentions, KeywordTerms, day_features
from socialtl.scoring.sentences.word_features import PAIR_FEATURES, WORD_FEATURES
from socialtl.text.vectors import Floats, Integers
from socialtl.training.corpus import Collection
from socialtl.training.examples import TrainingExample

_DAY_RIDGE = 1.0  # the counts are much alike and the references noisy, so the weights are best kept close together
_OTHER_DAYS = 3  # their weight beside a reference's own days

_WORD_RIDGE = 3e-4
_WORD_STRIDE, _PAIR_STRIDE = 12, 40  # most go unused, so one in so many stands for the rest


def fit_logistic(names: Sequence[str], features: Floats, labels: Floats, weights: Floats, ridge: float) -> Linear:
    """Fit to the weighted mean loss. A label may be a share between 0 and 1: the row then counts for both classes."""
    means, spreads = features.mean(axis=0), features.std(axis=0) + 1e-6
    shares = np.concatenate([weights * labels, weights * (1 - labels)]) / weights.sum()
    rows = np.flatnonzero(shares)
    fitted = LogisticRegression(C=1 / ridge, solver="newton-cholesky", tol=1e-9)
    fitted.fit(((features - means) / spreads)[rows % len(labels)], rows < len(labels), shares[rows])
    return Linear.of(names, fitted.coef_[0] / spreads, means, fitted.intercept_[0])


def fit_days(stories: Sequence[Collection]) -> Linear | None:
    blocks = [rows for story in stories for rows in _day_rows(story)]
    if not any((labels == 0).any() for _, labels, _ in blocks):  # no day to tell the chosen ones from
        return None
    features, labels, weights = (np.concatenate(part) for part in zip(*blocks, strict=True))
    return fit_logistic(DAY_FEATURES, features, labels, weights, _DAY_RIDGE)


@cache
def _day_rows(story: Collection) -> list[tuple[Floats, Floats, Floats]]:
    """Return, for each reference, the days within its span: their features, whether it has them, and their weights."""
    keyword_terms = KeywordTerms.of(story.keywords)
    days, features = day_features([DayMentions.of(one, keyword_terms) for one in story.articles])
    blocks = []
    for reference in story.references:
        first, last = min(reference.days), max(reference.days)
        rows = [row for row, day in enumerate(days) if first <= day <= last]
        labels = np.array([float(days[row] in reference.days) for row in rows])
        if labels.any():
            weights = np.where(labels, 1 / labels.sum(), _OTHER_DAYS / max((1 - labels).sum(), 1))
            blocks.append((features[rows], labels, weights / len(story.references) ** 0.5))
    return blocks


def fit_words(days: Sequence[TrainingExample]) -> dict[str, Linear]:
    labels = [_shares_using(day) for day in days]
    if not (any(pairs.any() for _, pairs in labels) and any((words < 1).any() for words, _ in labels)):
        return {}
    sizes = Counter(day.unit for day in days)

    def fit(
        names: Sequence[str], side: int, stride: int, describe: Callable[[TrainingExample, Integers], Floats]
    ) -> Linear:
        parts = []
        for number, (day, both) in enumerate(zip(days, labels, strict=True)):
            used = both[side]
            rows = np.flatnonzero((used > 0) | ((np.arange(len(used)) + number) % stride == 0))
            weights = np.where(used[rows] > 0, 1, stride) / sizes[day.unit] ** 0.5
            parts.append((describe(day, rows), used[rows], weights))
        features, wanted, weights = (np.concatenate(part) for part in zip(*parts, strict=True))
        return fit_logistic(names, features, wanted, weights, _WORD_RIDGE)

    def describe_pairs(day: TrainingExample, rows: Integers) -> Floats:
        usage = day.day_features.usage
        return usage.pair_features(words.score(WORD_FEATURES, usage.word_features()), rows)

    words = fit(WORD_FEATURES, 0, _WORD_STRIDE, lambda day, rows: day.day_features.usage.word_features(rows))
    return {"word": words, "word_pair": fit(PAIR_FEATURES, 1, _PAIR_STRIDE, describe_pairs)}


def _shares_using(day: TrainingExample) -> tuple[Floats, Floats]:
    words, pairs = day.day_features.usage.phrases.find(day.summaries)
    return words.mean(axis=0), pairs.mean(axis=0)
