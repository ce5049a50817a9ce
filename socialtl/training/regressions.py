"""Fits the small scorers that stand beside the joint learner: for days, for words and word pairs, and for parses."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from scipy.special import expit

from socialtl.model import Linear, Model
from socialtl.scoring.comments.scorer import score_comment_pool
from socialtl.scoring.days import DAY_FEATURES, DayMentions, KeywordTerms, day_features
from socialtl.scoring.sentences.scorer import PARSE_FEATURES, parse_features, score_pool
from socialtl.scoring.sentences.word_features import PAIR_FEATURES, PAIR_SCORER, WORD_FEATURES, WORD_SCORER, Integers
from socialtl.settings import Settings
from socialtl.text.vectors import Floats
from socialtl.training.corpus import Collection
from socialtl.training.examples import TrainingExample
from socialtl.training.scorers import centred

_MOST_STEPS = 30
_SETTLED = 1e-6


_DAY_RIDGE = 1.0  # the counts are much alike and the references noisy, so the weights are best kept close together
_OTHER_DAYS = 3  # their weight beside a reference's own days


_WORD_RIDGE = 3e-4
_WORD_STRIDE, _PAIR_STRIDE = 12, 40  # most go unused, so one in so many stands for the rest


_PARSED_EXAMPLES = 60  # with comments, and as many without: parsing is slow, and there are three weights
_SHORTLIST = 6
_PARSE_RIDGE = 1.0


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


def fit_days(stories: Sequence[Collection]) -> Linear | None:
    blocks = [rows for story in stories for rows in _day_rows(story)]
    if not blocks:
        return None
    features, labels, weights = (np.concatenate(part) for part in zip(*blocks, strict=True))
    return fit_logistic(DAY_FEATURES, features, labels, weights, _DAY_RIDGE)


@cache
def _day_rows(story: Collection) -> list[tuple[Floats, Floats, Floats]]:
    """For each reference, the days within its span: their features, whether it has them, and their weights."""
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
    if not any(pairs.any() for _, pairs in labels):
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
        evidence = day.reading.evidence
        return evidence.pair_features(words.score(WORD_FEATURES, evidence.word_features()), rows)

    words = fit(WORD_FEATURES, 0, _WORD_STRIDE, lambda day, rows: day.reading.evidence.word_features(rows))
    return {WORD_SCORER: words, PAIR_SCORER: fit(PAIR_FEATURES, 1, _PAIR_STRIDE, describe_pairs)}


def _shares_using(day: TrainingExample) -> tuple[Floats, Floats]:
    words, pairs = day.reading.evidence.phrases.find(day.summaries)
    return words.mean(axis=0), pairs.mean(axis=0)


def sample_examples(examples: Sequence[TrainingExample]) -> list[TrainingExample]:
    kinds = ([one for one in examples if one.summaries and bool(one.comments) == social] for social in (False, True))
    return [example for kind in kinds for example in kind[:: 1 + len(kind) // _PARSED_EXAMPLES]]


def fit_parses(examples: Sequence[TrainingExample], model: Model, settings: Settings) -> Linear:
    blocks, misses = [np.empty((0, len(PARSE_FEATURES)))], [np.empty(0)]
    for example in examples:
        importances = score_pool(example.pool, model).importances
        rows = np.argsort(-importances, kind="stable")[:_SHORTLIST]
        best = np.argsort(-score_comment_pool(example.comments, example.pool.articles, model), kind="stable")
        comments = [example.comments[row].comment.text for row in best[:_SHORTLIST]]
        blocks.append(parse_features([example.pool.sentences[row].text for row in rows], comments, settings))
        miss = example.overlaps[rows] / max(example.overlaps.max(), 1e-9) - importances[rows]
        misses.append(miss - miss.mean())
    design = np.vstack([centred(block) for block in blocks])
    matrix = design.T @ design
    kept = np.diag(matrix) > 1e-12
    weights = np.linalg.solve(
        matrix + np.diag(_PARSE_RIDGE * np.diag(matrix) + 1e-9), design.T @ np.concatenate(misses)
    )
    names = [name for name, varies in zip(PARSE_FEATURES, kept, strict=True) if varies]
    return Linear.of(names, weights[kept].astype(float), np.zeros(len(names)))
