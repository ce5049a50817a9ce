"""The opt-wordnet and opt-wordvec variants: conn(s, c) from dependency relations and the likeness of words."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from math import inf
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from socialtl.errors import UsageError
from socialtl.settings import Settings
from socialtl.text.parsing import ensure_pipeline, load_pipeline, parse
from socialtl.text.vectors import Floats

_FAINT = 0.001  # keeps a pair linked that shares words but no kind of relation
_CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ"})

Relations = dict[str, list[tuple[str, str]]]


WordSimilarity = Callable[[str, str], float]

_CACHED = 100_000
_DEBIAN_WORDNET = "/usr/share/wordnet"


def semantic_connectivity(
    sentences: Sequence[str], comments: Sequence[str], related: NDArray[np.bool_], settings: Settings
) -> Floats:
    """For each of a sentence's dependency relations the comment's most similar one of that kind, averaged.

    Any long comment has relations somewhat like any sentence's, so only `related` pairs are measured.
    """
    links, similarity = np.zeros(related.shape), word_similarity(settings)
    relations = cache(partial(_relations, settings=settings))
    for row, column in np.argwhere(related).tolist():
        links[row, column] = _connectivity(relations(sentences[row]), relations(comments[column]), similarity)
    return np.where(related, np.maximum(links, _FAINT), 0.0)


def _relations(text: str, settings: Settings) -> Relations:
    """The (head, dependent) pairs of content words, by kind. "Sanctions on Russia" is one pair of the kind "on"."""
    tokens = parse(text, settings)
    relations: Relations = {}
    for place, token in enumerate(tokens):
        head, kind = tokens[token.head], token.relation
        if kind == "pobj":
            head, kind = tokens[head.head], head.lemma
        if token.head != place and token.pos in _CONTENT and head.pos in _CONTENT:
            relations.setdefault(kind, []).append((head.lemma, token.lemma))
    return relations


def _connectivity(sentence: Relations, comment: Relations, similarity: WordSimilarity) -> float:
    best = [
        max((similarity(head, top) * similarity(word, below) for top, below in comment.get(kind, ())), default=0.0)
        for kind, pairs in sentence.items()
        for head, word in pairs
    ]
    return sum(best) / max(len(best), 1)


def word_similarity(settings: Settings) -> WordSimilarity:
    """From 0 to 1. A word is always like itself, known or not."""
    if settings.variant == "opt-wordnet":
        return _by_wordnet(Path(settings.wordnet or _DEBIAN_WORDNET))
    return _by_vectors(ensure_pipeline(settings))


@cache
def _by_wordnet(folder: Path) -> WordSimilarity:
    """1 / (1 + the shortest path between a sense of each word)."""
    if not (folder / "data.noun").is_file():
        raise UsageError(
            f"the variant opt-wordnet found no WordNet in {folder}: "
            "install Debian's wordnet-base, or give its folder in the setting `wordnet`"
        )
    from socialtl.timeline.paper.wordnet import WordNet

    ancestors = lru_cache(_CACHED // 20)(WordNet(folder.resolve()).ancestors)

    @lru_cache(_CACHED)
    def similarity(first: str, second: str) -> float:
        own, other = ancestors(first), ancestors(second)
        paths = [own[sense] + other[sense] for sense in own.keys() & other.keys()]
        return 1.0 if first == second else 1 / (1 + min(paths, default=inf))

    return similarity


@cache
def _by_vectors(location: str) -> WordSimilarity:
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
