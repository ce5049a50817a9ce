"""Algorithm 1 of Wang et al.: a greedy start, then hill climbing in turn with the choice of comments."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from socialtl.timeline.objective.connectivity import best_comments
from socialtl.timeline.objective.objective import Objective, Picks

EPSILON = 0.01
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Limits:
    costs: NDArray[np.int64]  # each sentence's words, or 1 under a limit on sentences
    budget: int
    allowed: NDArray[np.bool_]
    same_news: float  # two sentences with this cosine are never chosen together
    authors: tuple[int, ...] = ()  # one number for each comment
    featured: int = 0
    comment_words: tuple[int, ...] = ()
    comment_budget: int = 0  # pins, and a comment that stands alone, may exceed it
    pinned_sentences: tuple[int, ...] = ()  # these fit the budget
    pinned_comments: tuple[int, ...] = ()


@dataclass(frozen=True)
class Choice:
    sentences: tuple[int, ...]
    comments: tuple[int, ...]
    value: float


def optimise(objective: Objective, limits: Limits) -> Choice:
    *_, last = improvements(objective, limits)
    return last


def improvements(objective: Objective, limits: Limits) -> Iterator[Choice]:
    """Yield the choice after the greedy start and after each round. Its value never falls."""
    choice = with_comments(objective, limits, _greedy_start(objective, limits))
    yield choice
    while True:
        before, rows = choice.value, tuple(sorted(_climb(objective, limits, choice.sentences, choice.comments)))
        kept = Choice(rows, choice.comments, objective.value(rows, choice.comments))
        is_same = rows == choice.sentences
        choice = kept if is_same else max(with_comments(objective, limits, rows), kept, key=lambda one: one.value)
        yield choice
        if choice.value - before <= EPSILON:
            return


def with_comments(objective: Objective, limits: Limits, sentences: Picks, among: Picks | None = None) -> Choice:
    """Return the sentences and the best comments for them, of all or `among` some."""
    rows, columns = sorted(sentences), list(range(len(limits.authors)) if among is None else among)
    best = best_comments(
        objective.comment_importance[columns],
        objective.weights.connectivity * objective.connectivity[rows][:, columns],
        [limits.authors[column] for column in columns],
        limits.featured,
        [columns.index(pinned) for pinned in limits.pinned_comments],
    )
    comments = tuple(sorted(_varied(objective, limits, rows, [columns[place] for place in best], columns)))
    return Choice(tuple(rows), comments, objective.value(rows, comments))


def _varied(objective: Objective, limits: Limits, rows: Picks, chosen: list[int], among: Picks) -> list[int]:
    """Climb from the exact assignment, which knows nothing of repetition or of the limit on words."""

    def value(comments: list[int]) -> float:
        return sum(objective.comment_terms(rows, comments).values())

    def fits(comments: list[int]) -> bool:
        is_brief = sum(limits.comment_words[one] for one in comments) <= limits.comment_budget
        is_excused = len(comments) == 1 or set(comments) <= set(limits.pinned_comments)
        return (is_brief or is_excused) and len({limits.authors[one] for one in comments}) == len(comments)

    def smaller(comments: list[int]) -> list[list[int]]:
        return [[one for one in comments if one != out] for out in comments if out not in limits.pinned_comments]

    if fits(chosen) and not objective.comment_overlap[chosen][:, chosen].any():
        return chosen
    while not fits(chosen):
        chosen = max(smaller(chosen), key=value)
    while True:
        bases = [*smaller(chosen), *[chosen] * (len(chosen) < limits.featured)]
        steps = [*bases, *([*base, one] for base in bases for one in among if one not in chosen)]
        best = max(filter(fits, steps), key=value, default=chosen)
        if value(best) <= value(chosen) + _ROUNDING:
            return chosen
        chosen = best


def _greedy_start(objective: Objective, limits: Limits) -> Picks:
    """Fill the summary by gain for each word, or take the best single sentence, which that ranking can miss."""
    pinned = limits.pinned_sentences
    thrifty = fill(objective, limits, pinned, (), objective.weights.length_exponent)
    fits = fitting(objective, limits, pinned)
    if not fits.any():
        return thrifty
    single = [*pinned, int(np.where(fits, objective.gains(pinned), -np.inf).argmax())]
    return max(thrifty or single, single, key=objective.value)


def _climb(objective: Objective, limits: Limits, sentences: Picks, comments: Picks) -> Picks:
    """Climb until no step gains. A step adds sentences, or takes one out and fills its room with others."""
    value = objective.value(sentences, comments)
    while True:
        steps = [fill(objective, limits, sentences, comments)]
        for out in sentences:
            if out not in limits.pinned_sentences:
                steps.append(fill(objective, limits, [row for row in sentences if row != out], comments, barred=out))
        values = [objective.value(step, comments) if step else -np.inf for step in steps]
        if max(values) <= value + _ROUNDING:
            return sentences
        value = max(values)
        sentences = steps[values.index(value)]


def fill(
    objective: Objective, limits: Limits, start: Picks, comments: Picks, exponent: float = 0, barred: int | None = None
) -> list[int]:
    chosen = list(start)
    while True:
        fits = fitting(objective, limits, chosen)
        if barred is not None:
            fits[barred] = False
        if not fits.any():
            return chosen
        rates = np.where(fits, objective.gains(chosen, comments), 0) / limits.costs**exponent
        if rates.max() <= 0:
            return chosen
        chosen.append(int(rates.argmax()))


def fitting(objective: Objective, limits: Limits, chosen: Picks) -> NDArray[np.bool_]:
    fits: NDArray[np.bool_] = limits.allowed & (limits.costs <= limits.budget - limits.costs[list(chosen)].sum())
    for row in chosen:
        fits &= objective.likeness(row) < limits.same_news
        fits[row] = False
    return fits
