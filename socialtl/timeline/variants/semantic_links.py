"""The opt-wordnet and opt-wordvec variants: conn(s, c) from dependency relations and the likeness of words."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from math import inf
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from socialtl.errors import UsageError
from socialtl.lang import Parser
from socialtl.model import Model
from socialtl.settings import Settings
from socialtl.text.caches import cached
from socialtl.text.vectors import Floats

_FAINT = 0.001  # keeps a pair linked that shares words but no kind of relation
_CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ"})

Relations = dict[str, list[tuple[str, str]]]

WordSimilarity = Callable[[str, str], float]

_CACHED = 100_000
_DEBIAN_WORDNET = "/usr/share/wordnet"


def semantic_connectivity(
    sentences: Sequence[str], comments: Sequence[str], related: NDArray[np.bool_], settings: Settings, model: Model
) -> Floats:
    """Link each sentence with each comment, by the mean likeness of its relations to the comment's closest.

    Any long comment has relations somewhat like any sentence's, so only `related` pairs are measured.
    """
    links, similarity = np.zeros(related.shape), word_similarity(settings, model)
    relations = cache(partial(_relations, parser=model.parser(settings)))
    for row, column in np.argwhere(related).tolist():
        links[row, column] = _connectivity(relations(sentences[row]), relations(comments[column]), similarity)
    return np.where(related, np.maximum(links, _FAINT), 0.0)


def _relations(text: str, parser: Parser) -> Relations:
    """Return the (head, dependent) pairs of content words, by kind: "sanctions on Russia" is of the kind "on"."""
    tokens = parser.parse(text)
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


def word_similarity(settings: Settings, model: Model) -> WordSimilarity:
    """Return the variant's likeness of two words, from 0 to 1. A word is always like itself, known or not."""
    if settings.variant == "opt-wordnet":
        return _by_wordnet(Path(settings.wordnet or _DEBIAN_WORDNET))
    return _by_vectors(model.parser(settings))


@cache
def _by_wordnet(folder: Path) -> WordSimilarity:
    """Return a likeness of 1 / (1 + the shortest path between a sense of each word)."""
    if not (folder / "data.noun").is_file():
        raise UsageError(
            f"the variant opt-wordnet found no WordNet in {folder}: "
            "install Debian's wordnet-base, or give its folder in the setting `wordnet`"
        )
    from socialtl.timeline.variants.wordnet import WordNet

    ancestors = cached(_CACHED // 20)(WordNet(folder.resolve()).ancestors)

    @cached(_CACHED)
    def similarity(first: str, second: str) -> float:
        own, other = ancestors(first), ancestors(second)
        paths = [own[sense] + other[sense] for sense in own.keys() & other.keys()]
        return 1.0 if first == second else 1 / (1 + min(paths, default=inf))

    return similarity


@cache
def _by_vectors(parser: Parser) -> WordSimilarity:
    vectors = parser.load().vocab.vectors
    if not vectors.size:
        raise UsageError(f"the variant opt-wordvec needs word vectors, and the pipeline {parser.fetch()} has none")

    @cached(_CACHED // 20)
    def direction(word: str) -> Floats:
        row = vectors.find(key=word)
        vector = np.asarray(vectors.data[row], np.float64) * (row >= 0)
        return np.asarray(vector / (np.linalg.norm(vector) or 1.0))

    @cached(_CACHED)
    def similarity(first: str, second: str) -> float:
        return 1.0 if first == second else max(float((direction(first) * direction(second)).sum()), 0.0)

    return similarity
