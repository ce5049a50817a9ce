"""How alike two of a day's candidates are, by their words or by their meaning."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from socialtl.lang import Claim
from socialtl.similarity import Similarity
from socialtl.text.vectors import Floats, dot_rows

_UNRELATED = 0.2  # the cosine of meaning of any two sentences on one story
_STORYS_SHARE = 0.06  # the most of a cosine that may come from being on one story
_SEQUEL = 0.08  # taken off within one article, whose sentences go on from each other


@dataclass(frozen=True)
class Likeness:
    words: csr_array  # sentences x terms, of unit length
    meanings: Floats
    centred: Floats  # the same, less what all of the story's texts have in common
    claims: Sequence[Claim]
    article_ids: Sequence[str]
    similarity: Similarity
    _known: dict[int, Floats] = field(default_factory=dict)

    def __call__(self, row: int) -> Floats:
        """Return a sentence's likeness to every candidate. At `same_news` they tell one thing."""
        if row not in self._known:
            apart_from_story = dot_rows(self.centred, self.centred[row]) + _STORYS_SHARE
            cosines = np.minimum(dot_rows(self.meanings, self.meanings[row]), apart_from_story)
            cosines -= _SEQUEL * np.array([one == self.article_ids[row] for one in self.article_ids])
            by_meaning = self.similarity.same_news * (cosines - _UNRELATED) / (self.similarity.retold - _UNRELATED)
            by_meaning[[self.claims[row].is_parallel(other) for other in self.claims]] = 0
            self._known[row] = np.maximum(self.words @ self.words[[row]].toarray()[0], by_meaning)
        return self._known[row]
