"""Where a run of articles turns to a new subject: a sharp break, or a burst of new words."""

import numpy as np

from socialtl.text.matrix import Floats

COPY_LIKENESS = 0.92
LEAST_HISTORY = 2
LEAST_COHESION = 0.15  # below it, as among headlines, an article that is like no other is nothing unusual
BREAK_RATIO = 0.3
BURST_LIKENESS = 0.065
BURST_SHARE = 0.25
BURST_TERMS = 2
PENDING = 2
_WITNESSES = 3


def is_break(gram: Floats, row: int, first: int) -> bool:
    """The row is far less like the earlier rows than they are like each other, and is not a stray among later ones."""
    if row < LEAST_HISTORY:
        return False
    nearest = gram[row, :row].max()
    if nearest >= BREAK_RATIO * COPY_LIKENESS:
        return False
    later = gram[row + 1 : row + 1 + _WITNESSES]
    followers = np.count_nonzero(later[:, row] > later[:, :row].max(axis=1))
    if len(later) > 1 and 2 * followers < len(later):
        return False
    usual = np.sort(np.minimum((gram[:row, :row] - np.eye(row)).max(axis=1), COPY_LIKENESS))
    middle, low = usual[row // 2], usual[row // 8]
    if len(later) < 2 and row - first > _WITNESSES:  # a busy day has strays, and nothing after this one to tell
        nearest *= 2.5
    return bool(low >= LEAST_COHESION and nearest < min(BREAK_RATIO * middle, 2 * BREAK_RATIO * low))


def find_burst(rows: Floats, gram: Floats, first: int) -> int | None:
    """The row from `first` on whose new terms recur most in the rows around it, if they recur enough.

    The last rows before `first` count as around it, so a story with one article a day can have a burst too.
    """
    history = first - PENDING
    if history <= LEAST_HISTORY:
        return None
    counts = np.count_nonzero(rows[:history], axis=0)
    columns = np.flatnonzero((counts <= history // 8) & (np.count_nonzero(rows[history:], axis=0) > PENDING))
    fresh = rows[history:, columns]
    held = np.sign(fresh)
    alike = (gram[first:, history:] < COPY_LIKENESS) & (held[PENDING:] @ held.T >= BURST_TERMS)
    companions = (alike & (fresh[PENDING:] @ fresh.T >= BURST_LIKENESS)).sum(axis=1)
    enough = companions >= max(PENDING, BURST_SHARE * len(fresh), 0.75 * companions.max())
    return first + int(enough.argmax()) if enough.any() else None


def new_terms(rows: Floats, row: int, first: int) -> Floats:
    """Weights for a label: the row's terms that the rows around it share and the earlier ones lack."""
    history = max(first - PENDING, min(first, LEAST_HISTORY))
    shared = rows[row] * rows[history:].sum(axis=0) * np.count_nonzero(rows[history:], axis=0)
    weights: Floats = shared / (1 + np.count_nonzero(rows[:history], axis=0)) ** 2
    return weights
