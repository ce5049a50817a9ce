"""What kind of words a comment uses, by word vectors, so that picks on one subject can teach about another."""

from collections.abc import Iterable
from functools import cache
from itertools import repeat

import numpy as np
from scipy.sparse import csr_array

from socialtl.lexicons import MEANING_AXES, meanings
from socialtl.text.matrix import Floats

MEANING_FEATURES = tuple(f"word_meaning_{axis + 1}" for axis in range(MEANING_AXES))
_ORDINARY_TERMS = 10  # imagined in every comment, so that a few odd words do not put it at an extreme


def meaning_features(counts: csr_array, vocabulary: Iterable[str]) -> Floats:
    """The mean place of each row's terms. A term counts once, so repeating one that scores well does not pay."""
    rows, places = _table()
    used = counts.sign()
    sums = used @ places[list(map(rows.get, vocabulary, repeat(-1)))]
    means: Floats = sums / (used.sum(axis=1)[:, None] + _ORDINARY_TERMS)
    return means


@cache
def _table() -> tuple[dict[str, int], Floats]:
    """Each term's row, and the rows. The last is for unlisted terms, which lie in the middle."""
    packed = np.frombuffer(bytes.fromhex("".join([*meanings().values(), "8" * MEANING_AXES])), np.uint8)
    digits = np.column_stack(np.divmod(packed, 16)).reshape(-1, MEANING_AXES)
    return {term: row for row, term in enumerate(meanings())}, digits - 8.0
