"""An article as the tracker remembers it: its heaviest terms, and the names in it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from itertools import chain, compress, islice, repeat

import numpy as np
from numpy.typing import NDArray

from socialtl.analysis import text_of
from socialtl.lang import terms_of_tokens
from socialtl.records import Article
from socialtl.text.caches import cache_dict, cached
from socialtl.text.encoder import Encoder
from socialtl.text.phrases import Terms
from socialtl.text.vectors import Floats, Idf, unit_rows, vocabulary_of

COPY_LIKENESS = 0.92  # two articles with this cosine count as one
MOST_WORDS = 1500
MOST_TERMS = 100
MOST_FULL_NAMES = 20
IDF_POWER = 1.5
NAME_WEIGHT = 1.5
_LEAST_WEIGHT = 0.003  # lighter terms are most of a signature's, and hardly move a cosine
_OPENING_WORDS, _OPENING_CHARACTERS = 60, 600
_REMEMBERED = 16_384
_EARLINESS = (1 + np.arange(MOST_WORDS) / 30) ** -0.25  # news comes first, and a page's furniture last


@dataclass(frozen=True, slots=True)
class ArticleVector:
    """Two TF-IDF vectors of unit length over the same terms, of which the first `names` are names.

    `detail` favours rare words, which tell one shooting from another. `topic` favours repeated words, which hold a
    long story together.
    """

    terms: Terms
    packed: bytes  # the weights: bytes are small, immutable and compare with ==, as an array does not
    names: int
    full_names: tuple[Terms, ...]  # pairs of names that stand side by side
    opening: str
    _meanings: dict[Encoder, NDArray[np.float32]] = field(default_factory=dict, compare=False)

    def meaning(self, encoder: Encoder) -> NDArray[np.float32]:
        """Return the encoder's vector of the opening. Few articles need it, so it is made on first use."""
        if encoder not in self._meanings:
            self._meanings[encoder] = encoder.vector(self.opening).astype(np.float32)
        return self._meanings[encoder]

    def __hash__(self) -> int:
        return self.packed.__hash__()

    def likeness(self, vector: Mapping[str, float]) -> float:
        return float(np.fromiter(map(vector.get, self.terms, repeat(0.0)), float) @ self.detail)

    @property
    def detail(self) -> NDArray[np.float32]:
        return np.frombuffer(self.packed, np.float32)[::2]

    @property
    def topic(self) -> NDArray[np.float32]:
        return np.frombuffer(self.packed, np.float32)[1::2]


def vectorise_article(article: Article, idf: Idf) -> ArticleVector:
    return vectorise_text(text_of(article), idf)


_remembered: dict[bytes, tuple[Idf, ArticleVector]] = cache_dict()


def vectorise_text(text: str, idf: Idf) -> ArticleVector:
    """Return the text's vector, which routing and every event share. It is cached by a digest of the text."""
    key = blake2b(text.encode(errors="replace"), digest_size=16).digest()
    found = _remembered.get(key)
    if not found or found[0] is not idf:
        if len(_remembered) >= _REMEMBERED:
            _remembered.clear()
        found = _remembered[key] = idf, _vectorise(text, idf)
    return found[1]


def _vectorise(text: str, idf: Idf) -> ArticleVector:
    """Weigh the text's terms. A name is a word that the text never writes in lower case."""
    words = text.split(maxsplit=MOST_WORDS)[:MOST_WORDS]
    words = [word for word in words if "/" not in word and "@" not in word]  # addresses tell the site, not the story
    counts = Counter(terms_of_tokens(words)[:MOST_WORDS])
    common = set(terms_of_tokens(filter(str.islower, words)))
    terms = list(counts)
    named = np.array([term not in common and not term[0].isdigit() for term in terms], bool)
    times, rare = np.array(list(counts.values()), float), rarity(terms, idf)
    emphasis = np.where(named, NAME_WEIGHT, 1.0) * _EARLINESS[: len(terms)]
    detail, topic = (1 + np.log(times)) * rare * emphasis, times**0.8 * rare**0.7 * emphasis
    kept = np.argsort(-(unit_rows(detail) + unit_rows(topic)), kind="stable")[:MOST_TERMS]
    kept = kept[np.argsort(~named[kept], kind="stable")]
    return ArticleVector(
        tuple(map(terms.__getitem__, kept.tolist())),
        unit_rows(np.array([detail[kept], topic[kept]])).T.astype(np.float32).tobytes(),
        int(named[kept].sum()),
        _full_names(words, common),
        " ".join(words[:_OPENING_WORDS])[:_OPENING_CHARACTERS],
    )


def _full_names(words: list[str], common: set[str]) -> tuple[Terms, ...]:
    starts = compress(range(len(words) - 1), map(str.istitle, words))
    pairs = (terms_of_tokens(words[at : at + 2]) for at in starts if words[at + 1][0].isupper() and words[at].isalpha())
    names = dict.fromkeys(pair for pair in pairs if len(pair) == 2 and common.isdisjoint(pair))
    return tuple(islice(names, MOST_FULL_NAMES))


def rarity(terms: Iterable[str], idf: Idf) -> Floats:
    """Return 1 for a word that the model has never seen, and less the more common it is."""
    result: Floats = (np.fromiter(map(idf.__getitem__, terms), float) / idf.unseen) ** IDF_POWER
    return result


def signature(rows: Floats) -> Floats:
    """Return the centroid, sharpened to the few heavy terms that the rows share."""
    return unit_rows(rows.sum(axis=0) ** 2 * np.count_nonzero(rows, axis=0))


@cached(1024)
def signature_of(vectors: tuple[ArticleVector, ...]) -> Mapping[str, float]:
    """Return the signature by term. It is cached, since a quiet story keeps the same examples day after day."""
    space = VectorSpace(vectors)
    weights = zip(space.vocabulary, signature(space.detail).tolist(), strict=False)
    return {term: weight for term, weight in weights if weight >= _LEAST_WEIGHT}


class VectorSpace:
    """A few vectors as the rows of dense matrices over their own terms. The last column stands for any other term."""

    def __init__(self, vectors: Sequence[ArticleVector]) -> None:
        self.vocabulary = vocabulary_of([vector.terms for vector in vectors])
        self._shape = len(vectors), len(self.vocabulary) + 1
        rows = np.arange(len(vectors)).repeat(np.array([len(vector.terms) for vector in vectors], int))
        self._cells = rows, self.columns(chain.from_iterable(vector.terms for vector in vectors))
        self._weights = np.frombuffer(b"".join(vector.packed for vector in vectors), np.float32)

    @cached_property
    def detail(self) -> Floats:
        return self._matrix(self._weights[::2])

    @cached_property
    def topic(self) -> Floats:
        return self._matrix(self._weights[1::2])

    def _matrix(self, weights: NDArray[np.float32]) -> Floats:
        matrix = np.zeros(self._shape)
        matrix[self._cells] = weights
        return matrix

    def columns(self, terms: Iterable[str]) -> NDArray[np.intp]:
        return np.fromiter(map(self.vocabulary.get, terms, repeat(-1)), np.intp)

    def cosines(self, vector: ArticleVector) -> Floats:
        """Return the vector's cosine with each row, in detail."""
        return self.detail[:, self.columns(vector.terms)] @ vector.detail
