"""Many texts at once, as sparse matrices. Sparse products sum in a fixed order, whatever the number of rows."""

from collections.abc import Sequence
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from socialtl.text.terms import Idf

Floats = NDArray[np.float64]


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
