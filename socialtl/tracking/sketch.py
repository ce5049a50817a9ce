"""An article as the tracker remembers it: its heaviest terms, and which of them are names."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from socialtl.records.items import Article
from socialtl.text.matrix import Floats, vocabulary_of
from socialtl.text.terms import Idf, Terms, terms_of_tokens

MOST_TERMS = 120
MOST_WORDS = 1500
LEAD_WORDS = 80
NAME_WEIGHT = 1.5


@dataclass(frozen=True, slots=True)
class Sketch:
    """A TF-IDF vector of unit length. The first `names` of its terms are names."""

    terms: Terms
    packed: bytes  # bytes are small, immutable and compare with ==, as an array does not
    names: int

    @property
    def weights(self) -> NDArray[np.float32]:
        return np.frombuffer(self.packed, np.float32)


def sketch_article(article: Article, idf: Idf) -> Sketch:
    return sketch_text(text_of(article), idf)


def text_of(article: Article) -> str:
    """The article as a seed would give it."""
    return "\n".join(filter(None, (article.title, article.text)))


def sketch_text(text: str, idf: Idf) -> Sketch:
    """Words of the lead count twice. A name is a term that the text never writes in lower case."""
    words = text.split(maxsplit=MOST_WORDS)[:MOST_WORDS]
    counts = Counter(terms_of_tokens(words + words[:LEAD_WORDS]))
    common = set(terms_of_tokens(filter(str.islower, words)))
    terms = list(counts)
    named = np.array([term not in common and not term[0].isdigit() for term in terms], bool)
    weights = (1 + np.log(list(counts.values()))) * list(map(idf.__getitem__, terms))
    weights *= np.where(named, NAME_WEIGHT, 1.0)
    kept = np.argsort(-weights, kind="stable")[:MOST_TERMS]
    kept = kept[np.argsort(~named[kept], kind="stable")]
    return Sketch(
        tuple(map(terms.__getitem__, kept.tolist())),
        normalised(weights[kept]).astype(np.float32).tobytes(),
        int(named[kept].sum()),
    )


def normalised(vectors: Floats) -> Floats:
    """The vector, or each row, at unit length. Zero stays zero."""
    result: Floats = vectors / np.maximum(np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)), 1e-12)
    return result


class Space:
    """A few sketches as the rows of a dense matrix over their own terms. The last column stands for any other term."""

    def __init__(self, sketches: Sequence[Sketch]) -> None:
        self.vocabulary = vocabulary_of([sketch.terms for sketch in sketches])
        self.rows = np.zeros((len(sketches), len(self.vocabulary) + 1))
        owners = np.repeat(np.arange(len(sketches)), [len(sketch.terms) for sketch in sketches])
        columns = self.columns(chain.from_iterable(sketch.terms for sketch in sketches))
        self.rows[owners, columns] = np.frombuffer(b"".join(sketch.packed for sketch in sketches), np.float32)

    def columns(self, terms: Iterable[str]) -> NDArray[np.intp]:
        return np.fromiter(map(self.vocabulary.get, terms, repeat(-1)), np.intp)

    def cosines(self, sketch: Sketch) -> Floats:
        result: Floats = self.rows[:, self.columns(sketch.terms)] @ sketch.weights
        return result
