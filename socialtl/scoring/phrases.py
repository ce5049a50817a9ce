"""Which sentences hold which words and word pairs, as sparse matrices."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from socialtl.text.matrix import vocabulary_of
from socialtl.text.terms import Terms

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Phrases:
    """The terms, and the pairs of adjacent terms, of some sentences. Each has a column."""

    vocabulary: dict[str, int]
    pair_codes: Integers  # sorted; first term's column x the size of the vocabulary + second term's column

    @classmethod
    def of(cls, documents: Sequence[Terms]) -> "Phrases":
        vocabulary = vocabulary_of(documents)
        return cls(vocabulary, np.unique(_pairs(*_flatten(documents, vocabulary), len(vocabulary))[1]))

    @property
    def halves(self) -> tuple[Integers, Integers]:
        """The columns of each pair's two terms."""
        return np.divmod(self.pair_codes, max(len(self.vocabulary), 1))

    def find(self, documents: Sequence[Terms]) -> tuple[csr_array, csr_array]:
        """A row for each document, with a 1 for each term that it holds; and the same for pairs."""
        rows, columns = _flatten(documents, self.vocabulary)
        pair_rows, codes = _pairs(rows, columns, len(self.vocabulary))
        places = np.searchsorted(self.pair_codes, codes)
        places[np.append(self.pair_codes, -1)[places] != codes] = -1
        return (
            _marks(rows, columns, len(documents), len(self.vocabulary)),
            _marks(pair_rows, places, len(documents), len(self.pair_codes)),
        )


def _flatten(documents: Sequence[Terms], vocabulary: dict[str, int]) -> tuple[Integers, Integers]:
    rows = np.repeat(np.arange(len(documents)), list(map(len, documents)))
    return rows, np.fromiter(map(vocabulary.get, chain.from_iterable(documents), repeat(-1)), np.int64, len(rows))


def _pairs(rows: Integers, columns: Integers, size: int) -> tuple[Integers, Integers]:
    adjacent = (rows[:-1] == rows[1:]) & (columns[:-1] >= 0) & (columns[1:] >= 0)
    return rows[1:][adjacent], (columns[:-1] * size + columns[1:])[adjacent]


def _marks(rows: Integers, columns: Integers, height: int, width: int) -> csr_array:
    known = columns >= 0
    ends = np.searchsorted(rows[known], np.arange(height + 1))
    marks = csr_array((np.ones(ends[-1]), columns[known], ends), shape=(height, width))
    marks.sum_duplicates()
    marks.data[:] = 1
    return marks
