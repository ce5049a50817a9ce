"""A measured figure, with its bootstrap interval."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from socialtl.text.matrix import Floats

_RESAMPLES = 1_000


@dataclass(frozen=True)
class Figure:
    """`low` and `high` bound a 95% interval, from resampling the `cases`."""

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
    """`statistic` turns the cases, stacked along the first axis, into one value for each measure."""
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
    """For cases that each hold two systems' results: the first's statistic over the second's."""
    return lambda pairs: statistic(pairs[:, 0]) / np.maximum(statistic(pairs[:, 1]), 1e-12)
