"""The connectivity term of Section 4.3: links between sentences and comments, and their best matching."""

from collections.abc import Collection, Sequence

import numpy as np

from socialtl.text.phrases import Terms
from socialtl.text.vectors import Floats, Idf, tfidf_matrix

LEAST_LINK = 0.08  # below this cosine, what two texts share is chance
EVIDENT_LINK = 0.15
_SHORT_TERMS = 25
_LEAST_WORDS = 1.5  # the effective number of shared words, which one dominant word brings near 1


def lexical_connectivity(sentences: Sequence[Terms], comments: Sequence[Terms], idf: Idf) -> Floats:
    """TF-IDF cosines, sentences x comments. A long comment's link counts only if it rests on more than one word."""
    vectors = tfidf_matrix([*sentences, *comments], idf)
    own, theirs = vectors[: len(sentences)], vectors[len(sentences) :].T
    cosines, squares = (own @ theirs).toarray(), (own.power(2) @ theirs.power(2)).toarray()
    is_short = np.array([len(terms) <= _SHORT_TERMS for terms in comments], bool)
    return np.where((cosines >= LEAST_LINK) & (is_short | (cosines**2 >= _LEAST_WORDS * squares)), cosines, 0.0)


def best_matching(weights: Floats) -> list[tuple[int, int]]:
    """The (row, column) pairs of greatest total weight, with no row or column used twice."""
    if not weights.size:
        return []
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(weights, maximize=True)
    return list(zip(rows.tolist(), columns.tolist(), strict=True))


def matching_weight(weights: Floats) -> float:
    return float(sum(weights[pair] for pair in best_matching(weights)))


def matching_gains(weights: Floats, rows: Sequence[int]) -> Floats:
    """What each row would add to the best matching of `rows`: it takes one column, and the rest match without it."""
    held = weights[list(rows)]
    columns = np.arange(weights.shape[1])
    losses = matching_weight(held) - np.array([matching_weight(held[:, columns != column]) for column in columns])
    gains: Floats = (weights - losses).max(axis=1, initial=0.0)
    return gains


def best_comments(
    importance: Floats, links: Floats, authors: Sequence[int], limit: int, pinned: Collection[int] = ()
) -> list[int]:
    """The comments, one for each author, that maximise their importance plus their matching with the sentences.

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
