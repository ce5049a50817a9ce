"""Measures how alike sentences and comments are, and decides when two say the same thing."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from math import sqrt
from typing import Annotated, Protocol

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
from scipy.sparse import csr_array

from socialtl.lang import Claim, wording_of
from socialtl.text.encoder import DIMENSIONS
from socialtl.text.phrases import Terms
from socialtl.text.vectors import Floats, Idf, count_matrix, tfidf_matrix, vocabulary_of

Share = Annotated[float, Field(ge=0, le=1)]
_LEAST_CONTAINED_TERMS, _LEAST_PARAPHRASED_TERMS = 5, 7
_SHORT_TERMS = 25
_OF_WORDS = 0.5  # the weight of a cosine of words, beside one of meaning
_TO_A_REPEAT = 0.3  # of cosine, above `same_point`
_LEAST_LINKING_WORDS = 1.5  # the effective number of shared words, which one dominant word brings near 1


class Text(Protocol):
    """A sentence or a comment."""

    @property
    def text(self) -> str: ...

    @property
    def terms(self) -> Terms: ...


@dataclass(frozen=True)
class Similarity:
    """The measures, with their thresholds, which are part of the model."""

    near: Share = 0.7  # near-duplicates have this share of all their terms in common
    contained: Share = 0.85  # or the longer has this share of the shorter's terms
    paraphrase: Share = 2 / 3  # a paraphrase has this share of the shorter's terms
    wire_copy: Share = 0.6  # an article is a copy if this share of its sentences are another's
    covered: Share = 0.8  # a text says nothing new if this share of its terms has been said
    related: Share = 0.5  # a sentence can update an earlier one that has this `overlap` with it
    same_news: Share = 0.5  # two sentences with this cosine are never shown together
    retold: Share = 0.55  # nor are two with this cosine of meaning, unless they name and count different things
    repeated: Share = 0.85  # a sentence with this cosine of meaning repeats an earlier entry's, unless it updates it
    headline: Share = 0.58  # a title with this cosine of meaning states a sentence's news
    least_meant: Share = 0.25  # below this cosine of meaning, a comment does not speak to a sentence
    on_topic: Share = 0.035  # the least cosine of a comment with its article
    least_link: Share = 0.08  # below this cosine, what a sentence and a comment share is chance
    evident_link: Share = 0.55  # a reader sees a link whose cosine of meaning, with part of that of words, reaches this
    evident_reply: Share = 0.38  # the same, for a comment on the sentence's own article
    same_point: Share = 0.42  # above the same measure, two comments begin to repeat each other

    def vectors(self, first: Sequence[Text], second: Sequence[Text], idf: Idf) -> tuple[csr_array, csr_array]:
        """Return a row of unit length for each text of two lists, with the same columns."""
        matrix = tfidf_matrix([one.terms for one in (*first, *second)], idf)
        return matrix[: len(first)], matrix[len(first) :]

    def cosines(self, first: Sequence[Text], second: Sequence[Text], idf: Idf) -> Floats:
        rows, columns = self.vectors(first, second, idf)
        return np.asarray((rows @ columns.T).toarray())

    def links(self, sentences: Sequence[Text], comments: Sequence[Text], idf: Idf) -> Floats:
        """Return the cosines of sentences with comments, or 0 for chance. A long comment must share several words."""
        rows, columns = self.vectors(sentences, comments, idf)
        cosines, squares = (rows @ columns.T).toarray(), (rows.power(2) @ columns.T.power(2)).toarray()
        is_short = np.array([len(comment.terms) <= _SHORT_TERMS for comment in comments], bool)
        is_broad = cosines**2 >= _LEAST_LINKING_WORDS * squares
        return np.where((cosines >= self.least_link) & (is_short | is_broad), cosines, 0.0)

    def meant(self, sentences: Floats, comments: Sequence[Floats]) -> Floats:
        """Return the cosines of sentences with comments, each of which has a vector and then one for each passage."""
        cosines = [np.einsum("ik,jk->ij", sentences, own) for own in comments]
        halfway = [(own[:, 0] + own[:, 1:].max(axis=1)) / 2 for own in cosines]  # from the whole to its nearest part
        return np.array(halfway).reshape(len(comments), len(sentences)).T

    def meant_links(self, meant: Floats, links: Floats, evident: NDArray[np.bool_]) -> Floats:
        """Return the links by meaning and words, or 0 if the meanings are far apart. An evident one counts double."""
        return np.where(meant >= self.least_meant, (links + meant - self.least_meant) / (4 - 2 * evident), 0.0)

    def are_evident(self, meant: Floats, links: Floats, on_article: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Return the links that a reader would see. `meant` is of sentences without their story's theme."""
        return meant + _OF_WORDS * links >= np.where(on_article, self.evident_reply, self.evident_link)

    def same_points(self, comments: Sequence[Text], meanings: Sequence[Floats], idf: Idf) -> Floats:
        """Return how far each two comments make the same point, from 0 to 1."""
        rows = np.array(meanings).reshape(len(comments), DIMENSIONS)
        alike = np.einsum("ik,jk->ij", rows, rows) + _OF_WORDS * self.cosines(comments, comments, idf)
        overlap: Floats = np.clip((alike - self.same_point) / _TO_A_REPEAT, 0, 1)
        return overlap - np.diag(overlap.diagonal())

    def overlap(self, first: Claim, second: Claim) -> float:
        """Return the cosine of two claims' wordings, with every term weighing the same."""
        return len(first.wording & second.wording) / (sqrt(len(first.wording) * len(second.wording)) or 1)

    def are_near(self, first: Set[str], second: Set[str]) -> bool:
        """Return whether two texts have mostly the same terms, or one lies inside the other."""
        shared, shorter = len(first & second), min(len(first), len(second))
        if shorter >= _LEAST_CONTAINED_TERMS and shared >= self.contained * shorter:
            return True
        return shared > 0 and shared >= self.near * (len(first) + len(second) - shared)

    def is_covered(self, terms: Set[str], said: Set[str]) -> bool:
        return len(terms & said) > self.covered * len(terms)

    def is_wire_copy(self, repeated_sentences: int, all_sentences: int) -> bool:
        return repeated_sentences > 0 and repeated_sentences >= self.wire_copy * all_sentences

    def say_the_same(self, first: Claim, second: Claim) -> bool:
        """Return whether a summary needs only one of two sentences: duplicates, paraphrases or counts of one thing."""
        shared, shorter = len(first.wording & second.wording), min(len(first.wording), len(second.wording))
        agree = first.negated == second.negated and (first.figures <= second.figures or second.figures <= first.figures)
        if agree and shared >= max(_LEAST_PARAPHRASED_TERMS, self.paraphrase * shorter):
            return True
        if first.figures and second.figures and first.figures != second.figures:
            if first.has_other_names(second):
                return False  # Italy's count and Spain's
            if first.counts_less_of_something_else(second) or second.counts_less_of_something_else(first):
                return False
            if first.counted & second.counted and first.deaths == second.deaths and shared >= max(2, shorter / 2):
                return True  # the morning's toll and the evening's
        return self.are_near(first.wording, second.wording)


# What a ban covers must not move with the model, so bans keep to these thresholds.
FOR_BANS = Similarity(near=0.7, contained=0.85, wire_copy=0.6)


class Overlaps:
    """Finds, among many texts, the few that could repeat a given one."""

    def __init__(self, documents: Sequence[Terms]) -> None:
        words: dict[str, int] = {}
        used = ((term, word) for term in vocabulary_of(documents) for word in wording_of([term]))
        self._terms = count_matrix(documents, {term: words.setdefault(word, len(words)) for term, word in used})
        self._holders = self._terms.tocsc()
        self._sizes = np.diff(self._terms.indptr)

    def around(self, row: int) -> list[int]:
        """Return the texts, itself among them, that share with it half the terms of the shorter."""
        terms, holders = self._terms, self._holders
        columns = terms.indices[terms.indptr[row] : terms.indptr[row + 1]]
        rows = [holders.indices[holders.indptr[column] : holders.indptr[column + 1]] for column in columns]
        shared = np.bincount(np.concatenate([[row], *rows]), minlength=len(self._sizes))
        return np.flatnonzero(2 * shared >= np.clip(self._sizes, 1, max(len(columns), 1))).tolist()
