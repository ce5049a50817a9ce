"""Articles grouped into stories. Each round joins every group to the most alike larger one of about the same time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import connected_components

from socialtl.text.matrix import vocabulary_of
from socialtl.tracking.sketch import Sketch

Numbers = NDArray[np.int64]

ROUNDS = (0.6, 0.5, 0.5, 0.45, 0.45, 0.45, 0.45, 0.45)  # the least cosine in each
LARGE, PULL = 12, 0.55  # a large group is a running story: it takes in groups a third of its size at this share of that
LONGEST_GAP = 30  # days
GROUP_TERMS = 30
_BLOCK = 500


def sketch_matrix(sketches: Sequence[Sketch]) -> tuple[csr_array, list[str]]:
    """A row for each sketch, and the term of each column."""
    vocabulary = vocabulary_of([sketch.terms for sketch in sketches])
    columns = [vocabulary[term] for sketch in sketches for term in sketch.terms]
    ends = np.cumsum([0, *(len(sketch.terms) for sketch in sketches)])
    weights = np.concatenate([sketch.topic for sketch in sketches]).astype(float)
    return csr_array((weights, columns, ends), shape=(len(sketches), len(vocabulary))), list(vocabulary)


def group_articles(matrix: csr_array, days: Numbers) -> Numbers:
    """The number of each row's group. The rows are in order of time, and so the groups are in order of first day."""
    groups = np.arange(len(days))
    for least in ROUNDS:
        count = groups.max() + 1
        membership = csr_array((np.ones(len(days)), (groups, np.arange(len(days)))))
        first, last = np.full(count, days.max()), np.full(count, days.min())
        np.minimum.at(first, groups, days)
        np.maximum.at(last, groups, days)
        targets = _targets(_heaviest(membership @ matrix), np.bincount(groups), first, last, least)
        links = csr_array((np.ones(count), (np.arange(count), targets)), shape=(count, count))
        groups = connected_components(links, directed=False)[1][groups]
    return groups


def _heaviest(sums: csr_array) -> csr_array:
    """Each row's heaviest terms, at unit length. A whole centroid would be mostly the words of its genre."""
    rows = np.repeat(np.arange(sums.shape[0]), np.diff(sums.indptr))
    ranks = np.arange(sums.nnz) - sums.indptr[rows]
    sums.data[np.lexsort((-sums.data, rows))[ranks >= GROUP_TERMS]] = 0
    sums.eliminate_zeros()
    return csr_array(diags_array(1 / np.sqrt(sums.power(2).sum(axis=1))) @ sums)


def _targets(vectors: csr_array, sizes: Numbers, first: Numbers, last: Numbers, least: float) -> Numbers:
    targets = np.arange(len(sizes))
    standing = sizes * len(sizes) - targets  # the larger group, and then the earlier
    for start in range(0, len(sizes), _BLOCK):
        block = slice(start, start + _BLOCK)
        near = np.flatnonzero((first <= last[block].max() + LONGEST_GAP) & (last >= first[block].min() - LONGEST_GAP))
        pairs = (vectors[block] @ vectors[near].T).tocoo()
        own, other = sizes[pairs.row + start], sizes[near[pairs.col]]
        alike = np.flatnonzero(pairs.data >= least * np.where(other >= np.maximum(LARGE, 3 * own), PULL, 1))
        alike = alike[np.argsort(pairs.data[alike], kind="stable")]
        for row, column in zip((pairs.row[alike] + start).tolist(), near[pairs.col[alike]].tolist(), strict=True):
            gap = max(first[row] - last[column], first[column] - last[row])
            if standing[column] > standing[row] and gap <= LONGEST_GAP:
                targets[row] = column
    return targets
