"""The connectivity term of Section 4.3: the best matching of sentences with comments, and the choice of comments."""

from collections.abc import Collection, Sequence

import numpy as np

from socialtl.text.vectors import Floats


def best_matching(weights: Floats) -> list[tuple[int, int]]:
    """Return the (row, column) pairs of greatest total weight, with no row or column used twice."""
    if not weights.size:
        return []
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(weights, maximize=True)
    return list(zip(rows.tolist(), columns.tolist(), strict=True))


def matching_weight(weights: Floats) -> float:
    return float(sum(weights[pair] for pair in best_matching(weights)))


def matching_gains(weights: Floats, rows: Sequence[int]) -> Floats:
    """Return what each row would add to the best matching of `rows`, by taking one column from them."""
    held = weights[list(rows)]
    columns = np.arange(weights.shape[1])
    losses = matching_weight(held) - np.array([matching_weight(held[:, columns != column]) for column in columns])
    gains: Floats = (weights - losses).max(axis=1, initial=0.0)
    return gains


def best_comments(
    importance: Floats, links: Floats, authors: Sequence[int], limit: int, pinned: Collection[int] = ()
) -> list[int]:
    """Return the comments, one for each author, that maximise their importance plus their matching with the sentences.

    `links` is sentences x comments. One assignment solves it: each row is a place in the entry, either beside a
    sentence or on its own, and each column an author, whose cell holds their best comment for that place.
    """
    by_author: dict[int, list[int]] = {}
    for comment, author in enumerate(authors):
        by_author.setdefault(author, []).append(comment)
    places = min(limit, len(by_author))
    if not places:
        return []
    values = importance + np.vstack([links, np.zeros((max(places - len(links), 0), len(importance)))])
    compulsory = 1 + 2 * len(values) * np.abs(values).max()
    values[:, list(pinned)] += compulsory
    best = np.array([np.array(own)[values[:, own].argmax(axis=1)] for own in by_author.values()]).T
    surplus = np.full((len(values), len(values) - places), 3 * compulsory)  # takes the sentences left with no comment
    pairs = best_matching(np.hstack([np.take_along_axis(values, best, axis=1), surplus]))
    return sorted(int(best[pair]) for pair in pairs if pair[1] < len(by_author))
