"""ROUGE, the field's measures of a timeline, and a figure with its bootstrap interval."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from nltk.stem import PorterStemmer

from socialtl.lang import STOP_WORDS
from socialtl.text.decoding import read_text
from socialtl.text.vectors import Floats
from socialtl.training.corpus import TextsByDay

Grams = Counter[tuple[str, ...]]

_TOKEN = re.compile("[a-z0-9]+")
_LONGEST_UNSTEMMED = 3
_LONGEST_SKIP = 4

MEASURES = ("AR-1", "AR-2", "Date-F1")

_RESAMPLES = 1_000


class RougeCounts(NamedTuple):
    hits: float
    predicted: float
    wanted: float

    @classmethod
    def of(cls, predicted: Grams, wanted: Grams) -> "RougeCounts":
        return cls((predicted & wanted).total(), predicted.total(), wanted.total())

    @property
    def f1(self) -> float:
        return 2 * self.hits / (self.predicted + self.wanted) if self.hits else 0.0


class Rouge:
    """Figures compare with published ones only with ROUGE-1.5.5's own word lists, which `from_folder` reads."""

    def __init__(self, stop_words: Iterable[str] = STOP_WORDS, irregular: Mapping[str, str] | None = None) -> None:
        self._stop_words = frozenset(stop_words)
        self._stems = {word: stem for word, stem in (irregular or {}).items() if len(word) > _LONGEST_UNSTEMMED}
        self._porter = PorterStemmer(PorterStemmer.MARTIN_EXTENSIONS)

    @classmethod
    def from_folder(cls, folder: Path) -> "Rouge":
        stop_words, forms = (read_text(folder / name, "a list") for name in ("stopwords.txt", "irregular_forms.tsv"))
        return cls(stop_words.split(), dict(line.partition("\t")[::2] for line in forms.splitlines()))

    def stems(self, sentences: Iterable[str]) -> list[str]:
        words = [word for word in _TOKEN.findall(" ".join(sentences).lower()) if word not in self._stop_words]
        for word in set(words).difference(self._stems):
            self._stems[word] = self._porter.stem(word) if len(word) > _LONGEST_UNSTEMMED else word
        return [self._stems[word] for word in words]

    def unigrams(self, sentences: Iterable[str]) -> Grams:
        return Counter(zip(self.stems(sentences), strict=True))

    def bigrams(self, sentences: Iterable[str]) -> Grams:
        return Counter(pairwise(self.stems(sentences)))

    def skip_bigrams(self, sentences: Iterable[str]) -> Grams:
        """Return the units of ROUGE-SU4: single words, and pairs with at most four words between them."""
        stems = self.stems(sentences)
        grams: Grams = Counter(zip(stems, strict=True))
        for gap in range(1, _LONGEST_SKIP + 2):
            grams.update(zip(stems, stems[gap:], strict=False))
        return grams


def score_timeline(predicted: TextsByDay, reference: TextsByDay, rouge: Rouge) -> Floats:
    """Return a row for each of `MEASURES`, holding its precision and its recall."""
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
    """Return F1 of the mean precision and recall, which are the last axis, as in Ghalandari & Ifrim 2020."""
    means = tasks.mean(axis=0)
    scores: Floats = 2 * means.prod(axis=-1) / np.maximum(means.sum(axis=-1), 1e-12)
    return scores


def _distance(day: date, other: date) -> int:
    return abs((day - other).days) + 1


def _align(source: TextsByDay, target: TextsByDay) -> Iterator[tuple[date, date]]:
    """Yield each source day with the target day that is nearest in time and wording. The earliest wins a tie."""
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


@dataclass(frozen=True)
class Figure:
    """A measured value. `low` and `high` bound a 95% interval, from resampling the `cases`."""

    task: str
    data: str
    system: str
    measure: str
    value: float
    low: float
    high: float
    cases: int


def mean(cases: Floats) -> Floats:
    means: Floats = cases.mean(axis=0)
    return means


def figures(
    task: str,
    data: str,
    system: str,
    measures: Sequence[str],
    cases: Sequence[object] | Floats,
    statistic: Callable[[Floats], Floats] = mean,
) -> Iterator[Figure]:
    """Yield a figure for each measure. `statistic` turns the cases, stacked along the first axis, into their values."""
    if not len(cases):
        return
    stacked = np.array(cases, float)
    chance = np.random.default_rng(0)
    draws = (stacked[chance.integers(len(stacked), size=len(stacked))] for _ in range(_RESAMPLES))
    lows, highs = np.percentile([np.ravel(statistic(draw)) for draw in draws], [2.5, 97.5], axis=0)
    for measure, *values in zip(measures, np.ravel(statistic(stacked)), lows, highs, strict=True):
        value, low, high = (round(float(number), 4) for number in values)
        yield Figure(task, data, system, measure, value, low, high, len(stacked))


def ratio_of(statistic: Callable[[Floats], Floats]) -> Callable[[Floats], Floats]:
    """Return a statistic for cases that each hold two systems' results: the first's over the second's."""
    return lambda pairs: statistic(pairs[:, 0]) / np.maximum(statistic(pairs[:, 1]), 1e-12)
