"""simi(a, b) of Section 4.3: the likeness of two words, by word vectors or by WordNet."""

from collections.abc import Callable
from functools import cache, lru_cache
from math import inf
from pathlib import Path

import numpy as np

from socialtl.errors import UsageError
from socialtl.settings import Settings
from socialtl.text.matrix import Floats
from socialtl.text.pipeline import ensure_pipeline, load_pipeline

Similarity = Callable[[str, str], float]

_CACHED = 100_000
_DEBIAN_WORDNET = "/usr/share/wordnet"


def word_similarity(settings: Settings) -> Similarity:
    """From 0 to 1. A word is always like itself, known or not."""
    if settings.variant == "opt-wordnet":
        return _by_wordnet(Path(settings.wordnet or _DEBIAN_WORDNET))
    return _by_vectors(ensure_pipeline(settings))


@cache
def _by_wordnet(folder: Path) -> Similarity:
    """1 / (1 + the shortest path between a sense of each word)."""
    if not (folder / "data.noun").is_file():
        raise UsageError(
            f"the variant opt-wordnet found no WordNet in {folder}: "
            "install Debian's wordnet-base, or give its folder in the setting `wordnet`"
        )
    from socialtl.timeline.wordnet import WordNet  # NLTK is slow to import

    ancestors = lru_cache(_CACHED // 20)(WordNet(folder.resolve()).ancestors)

    @lru_cache(_CACHED)
    def similarity(first: str, second: str) -> float:
        own, other = ancestors(first), ancestors(second)
        paths = [own[sense] + other[sense] for sense in own.keys() & other.keys()]
        return 1.0 if first == second else 1 / (1 + min(paths, default=inf))

    return similarity


@cache
def _by_vectors(location: str) -> Similarity:
    vectors = load_pipeline(location).vocab.vectors
    if not vectors.size:
        raise UsageError(f"the variant opt-wordvec needs a spaCy pipeline with word vectors, and {location} has none")

    @lru_cache(_CACHED // 20)
    def direction(word: str) -> Floats:
        row = vectors.find(key=word)
        vector = np.asarray(vectors.data[row], np.float64) * (row >= 0)
        return np.asarray(vector / (np.linalg.norm(vector) or 1.0))

    @lru_cache(_CACHED)
    def similarity(first: str, second: str) -> float:
        return 1.0 if first == second else max(float((direction(first) * direction(second)).sum()), 0.0)

    return similarity
