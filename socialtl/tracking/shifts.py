"""Where a run of articles turns to a new subject: a sharp break, or a burst of new words."""

import numpy as np

from socialtl.text.matrix import Floats

COPY_LIKENESS = 0.92
LEAST_HISTORY = 2
LEAST_COHESION = 0.1  # below it, as among headlines, an article that is like no other is nothing unusual
BREAK_RATIO = 0.25
PAIR_LIKENESS, PAIR_RATIO, PAIR_COHESION = 0.08, 0.4, 0.07
BURST_LIKENESS = 0.09
BURST_SHARE = 0.25
BURST_TERMS = 2
PENDING = 2
_WITNESSES, _RECENT = 3, 5


def is_break(gram: Floats, row: int, first: int) -> bool:
    """The row is far less like the earlier rows than they are like each other, and is not a stray among later ones."""
    if row < LEAST_HISTORY:
        return False
    nearest = gram[row, :row].max()
    if nearest >= BREAK_RATIO * COPY_LIKENESS:
        return False
    later = gram[row + 1 : row + 1 + _WITNESSES]
    if len(later) > 1 and not _are_followers(later, row):
        return False
    usual = np.sort(np.minimum((gram[:row, :row] - np.eye(row)).max(axis=1), COPY_LIKENESS))
    middle, low = usual[row // 2], usual[row // 8]
    if len(later) < 2 and row - first > _WITNESSES:  # a busy day has strays, and nothing after this one to tell
        nearest *= 2.5
    return bool(low >= LEAST_COHESION and nearest < min(BREAK_RATIO * middle, 2 * BREAK_RATIO * low))


def confirms_break(gram: Floats, row: int) -> bool:
    """The row and the one before it are alike, and on average unlike the few rows before them."""
    before = row - 1
    if before <= LEAST_HISTORY or not PAIR_LIKENESS <= gram[row, before] < COPY_LIKENESS:
        return False
    recent = slice(max(before - _RECENT, 0), before)
    within = gram[recent, recent]
    cohesion = (within.sum() - within.trace()) / (within.size - len(within))
    pair = gram[before : row + 1]
    return bool(
        cohesion >= PAIR_COHESION
        and pair[:, recent].mean(axis=1).max() < PAIR_RATIO * min(cohesion, gram[row, before])
        and pair[:, :before].max(axis=1).mean() < gram[row, before]
        and _are_followers(gram[row + 1 : row + 1 + _WITNESSES], before)
    )


def _are_followers(later: Floats, turn: int) -> bool:
    """At least half of the later rows are nearer to the turn than to anything before it."""
    return bool(2 * np.count_nonzero(later[:, turn] > later[:, :turn].max(axis=1)) >= len(later))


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
