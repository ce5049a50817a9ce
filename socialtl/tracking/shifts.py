"""Where a run of articles turns to a new subject."""

from typing import NamedTuple

import numpy as np

from socialtl.text.matrix import Floats

LEAST_HISTORY = 2
BREAK_RATIO = 0.3
BREAK_FLOOR = 0.6
BURST_LIKENESS = 0.035
BURST_SHARE = 0.25
PENDING = 2
COPY_LIKENESS = 0.7


class Shift(NamedTuple):
    row: int
    weights: Floats  # of the terms that are new


def find_break(rows: Floats, gram: Floats, first: int) -> Shift | None:
    """The first row from `first` on that is far less like the earlier ones than any of them is like the rest."""
    for row in range(max(first, LEAST_HISTORY), len(rows)):
        earlier = gram[:row, :row] - np.eye(row)
        nearest = np.where(earlier < COPY_LIKENESS, earlier, 0).max(axis=1)
        nearest = np.where(nearest > 0, nearest, earlier.max(axis=1))
        if gram[row, :row].max() < min(BREAK_RATIO * np.median(nearest), BREAK_FLOOR * nearest.min()):
            return Shift(row, rows[row] * (1 + np.count_nonzero(rows[row:], axis=0)) * _freshness(rows[:row]))
    return None


def find_burst(rows: Floats, gram: Floats, first: int) -> Shift | None:
    """The first row from `first` on whose new terms recur in the rows around it.

    The last rows before `first` count as around it, so a story with one article a day can have a burst too.
    """
    history = first - PENDING
    if history < 2 * LEAST_HISTORY:
        return None
    fresh = rows[history:] * _freshness(rows[:history])
    shared = np.where(gram[first:, history:] < COPY_LIKENESS, fresh[PENDING:] @ fresh.T, 0)
    needed = max(PENDING, round(BURST_SHARE * len(fresh)))
    for row in np.flatnonzero((shared >= BURST_LIKENESS).sum(axis=1) >= needed)[:1].tolist():
        return Shift(first + row, fresh[PENDING + row] * (shared[row] @ (fresh > 0)) ** 2)
    return None


def _freshness(rows: Floats) -> Floats:
    result: Floats = 1 / (1 + np.count_nonzero(rows, axis=0))
    return result
