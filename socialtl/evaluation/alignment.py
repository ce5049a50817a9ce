"""The field's measures of a timeline: aligned ROUGE (Martschat & Markert 2017, "align+ m:1") and Date-F1."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date

import numpy as np

from socialtl.evaluation.corpus import Days
from socialtl.evaluation.rouge import Rouge
from socialtl.text.matrix import Floats

MEASURES = ("AR-1", "AR-2", "Date-F1")


def score_timeline(predicted: Days, reference: Days, rouge: Rouge) -> Floats:
    """A row for each of `MEASURES`, holding its precision and its recall."""
    if not predicted:
        return np.zeros((len(MEASURES), 2))
    columns = []
    for source, target in ((predicted, reference), (reference, predicted)):
        pairs = list(_align(source, target))
        column = []
        for grams_of in (rouge.unigrams, rouge.bigrams):
            own = {day: grams_of(text) for day, text in source.items()}
            hits = sum((own[day] & grams_of(target[other])).total() / _distance(day, other) for day, other in pairs)
            column.append(hits / max(sum(grams.total() for grams in own.values()), 1))
        columns.append([*column, len(source.keys() & target.keys()) / len(source)])
    return np.array(columns).T


def f1_of_means(tasks: Floats) -> Floats:
    """Precision and recall, the last axis, are averaged over the tasks first, as in Ghalandari & Ifrim 2020."""
    means = tasks.mean(axis=0)
    scores: Floats = 2 * means.prod(axis=-1) / np.maximum(means.sum(axis=-1), 1e-12)
    return scores


def _distance(day: date, other: date) -> int:
    return abs((day - other).days) + 1


def _align(source: Days, target: Days) -> Iterator[tuple[date, date]]:
    """Each source day with the target day that is nearest in time and wording. The earliest wins a tie."""
    source_words, target_words = (
        {day: Counter(re.findall(r"\w+", " ".join(days[day]))) for day in sorted(days)} for days in (source, target)
    )
    for day, own in source_words.items():
        costs = {}
        for other, words in target_words.items():
            shared = sum(min(own[word], words[word]) for word in own.keys() & words.keys())
            likeness = 2 * shared / max(own.total() + words.total(), 1)
            costs[other] = (1 - 1 / _distance(day, other)) * (1 - likeness)
        yield day, min(costs, key=costs.__getitem__)
