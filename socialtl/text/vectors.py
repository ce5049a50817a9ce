"""TF-IDF vectors and cosines. Sparse products sum in a fixed order, whatever the number of rows."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, repeat
from math import log
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
_Item = TypeVar("_Item")


class Idf(dict[str, float]):
    """Inverse document frequencies. `idf[term]` of a term that is not listed is `unseen`."""

    def __init__(self, listed: Mapping[str, float] | None = None, unseen: float = 1.0) -> None:
        super().__init__(listed or {})
        self.unseen = unseen

    def __missing__(self, term: str) -> float:
        return self.unseen

    def __eq__(self, other: object) -> bool:
        return super().__eq__(other) is True and getattr(other, "unseen", self.unseen) == self.unseen

    def __ne__(self, other: object) -> bool:
        return not self == other

    @classmethod
    def of(cls, documents: Iterable[Iterable[str]], least: int = 1) -> "Idf":
        """Learn the table. Terms in fewer than `least` documents are left out."""
        counts: Counter[str] = Counter()
        total = 0
        for document in documents:
            counts.update(set(document))
            total += 1
        listed = {term: round(1 + log(total / count), 2) for term, count in sorted(counts.items()) if count >= least}
        return cls(listed, round(1 + log((total + 1) / max(least - 1, 1)), 2))


def vocabulary_of(documents: Sequence[Sequence[str]]) -> dict[str, int]:
    """Return a column for each term, in order of first use."""
    return {term: column for column, term in enumerate(dict.fromkeys(chain.from_iterable(documents)))}


def count_matrix(documents: Sequence[Sequence[str]], vocabulary: dict[str, int]) -> csr_array:
    """Return a row of term counts for each document. Terms outside the vocabulary are dropped."""
    ends = np.cumsum([0, *map(len, documents)])
    columns = np.fromiter(map(vocabulary.get, chain.from_iterable(documents), repeat(-1)), np.int64, ends[-1])
    known = columns >= 0
    ends = np.concatenate([[0], np.cumsum(known)])[ends]
    counts = csr_array((np.ones(ends[-1]), columns[known], ends), shape=(len(documents), len(vocabulary)))
    counts.sum_duplicates()
    return counts


def idf_array(vocabulary: dict[str, int], idf: Idf) -> Floats:
    return np.fromiter(map(idf.__getitem__, vocabulary), np.float64, len(vocabulary))


def tfidf_matrix(documents: Sequence[Sequence[str]], idf: Idf) -> csr_array:
    """Return a row of unit length for each document, with damped term counts."""
    vocabulary = vocabulary_of(documents)
    matrix = count_matrix(documents, vocabulary)
    matrix.data = (1 + np.log(matrix.data)) * idf_array(vocabulary, idf)[matrix.indices]
    rows = np.repeat(np.arange(len(documents)), np.diff(matrix.indptr))
    matrix.data /= np.sqrt(np.bincount(rows, matrix.data**2))[rows]
    return matrix


def centroid_cosines(counts: csr_array, centroids: Floats, weights: Floats) -> Floats:
    """Return the cosine of each row of `counts` with each row of `centroids`, after both are weighted by term."""
    products = counts @ (unit_rows(centroids * weights) * weights).T
    cosines: Floats = products / np.maximum(np.sqrt(counts.power(2) @ weights**2), 1e-9)[:, None]
    return cosines


def unit_rows(vectors: Floats) -> Floats:
    """Return the vector, or each row, at unit length. Zero stays zero."""
    result: Floats = vectors / np.maximum(np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)), 1e-12)
    return result


def dot_rows(rows: Floats, vector: Floats) -> Floats:
    """Return each row's product with the vector. Without BLAS, none depends on the rows beside it."""
    products: Floats = np.einsum("...j,j->...", rows, vector)
    return products


def sample(items: Sequence[_Item], most: int) -> Sequence[_Item]:
    """Return up to so many of the items, evenly spaced."""
    return items[:: 1 + len(items) // most]
