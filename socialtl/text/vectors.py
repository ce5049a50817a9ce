"""TF-IDF vectors and cosines. Sparse products sum in a fixed order, whatever the number of rows."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, repeat
from math import log, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Vector = dict[str, float]


Floats = NDArray[np.float64]


class Idf(dict[str, float]):
    """Inverse document frequencies. `idf[term]` of a term that is not listed is `unseen`."""

    def __init__(self, listed: Mapping[str, float] | None = None, unseen: float = 1.0) -> None:
        super().__init__(listed or {})
        self.unseen = unseen

    def __missing__(self, term: str) -> float:
        return self.unseen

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


def unit(vector: Mapping[str, float]) -> Vector:
    length = sqrt(sum(weight * weight for weight in vector.values()))
    return {term: weight / length for term, weight in vector.items()} if length else {}


def tfidf(terms: Iterable[str], idf: Idf) -> Vector:
    """A vector of unit length, with damped term counts."""
    return unit({term: (1 + log(count)) * idf[term] for term, count in Counter(terms).items()})


def cosine(first: Mapping[str, float], second: Mapping[str, float]) -> float:
    """The cosine of two unit vectors."""
    if len(first) > len(second):
        first, second = second, first
    return sum([weight * second[term] for term, weight in first.items() if term in second], 0.0)


def centroid(vectors: Sequence[Mapping[str, float]]) -> Vector:
    """The unit vector along the sum."""
    total: Vector = {}
    for vector in vectors:
        for term, weight in vector.items():
            total[term] = total.get(term, 0.0) + weight
    return unit(total)


def vocabulary_of(documents: Sequence[Sequence[str]]) -> dict[str, int]:
    """A column for each term, in order of first use."""
    return {term: column for column, term in enumerate(dict.fromkeys(chain.from_iterable(documents)))}


def count_matrix(documents: Sequence[Sequence[str]], vocabulary: dict[str, int]) -> csr_array:
    """Term counts, a row for each document. Terms outside the vocabulary are dropped."""
    ends = np.cumsum([0, *map(len, documents)])
    columns = np.fromiter(map(vocabulary.get, chain.from_iterable(documents), repeat(-1)), np.int64, ends[-1])
    known = columns >= 0
    ends = np.concatenate([[0], np.cumsum(known)])[ends]
    counts = csr_array((np.ones(ends[-1]), columns[known], ends), shape=(len(documents), len(vocabulary)))
    counts.sum_duplicates()
    return counts


def idf_array(vocabulary: dict[str, int], idf: Idf) -> Floats:
    return np.fromiter(map(idf.__getitem__, vocabulary), np.float64, len(vocabulary))


def tfidf_matrix(documents: Sequence[Sequence[str]], idf: Idf, vocabulary: dict[str, int] | None = None) -> csr_array:
    """Rows as `terms.tfidf` gives them. The vocabulary defaults to that of the documents."""
    vocabulary = vocabulary_of(documents) if vocabulary is None else vocabulary
    matrix = count_matrix(documents, vocabulary)
    matrix.data = (1 + np.log(matrix.data)) * idf_array(vocabulary, idf)[matrix.indices]
    rows = np.repeat(np.arange(len(documents)), np.diff(matrix.indptr))
    matrix.data /= np.sqrt(np.bincount(rows, matrix.data**2))[rows]
    return matrix


def unit_rows(vectors: Floats) -> Floats:
    """The vector, or each row, at unit length. Zero stays zero."""
    result: Floats = vectors / np.maximum(np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)), 1e-12)
    return result
