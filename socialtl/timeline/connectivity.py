"""conn(s, c) of Section 4.3: how closely a comment speaks to a sentence, from 0 to 1."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from socialtl.settings import Settings
from socialtl.text.matrix import Floats, tfidf_matrix
from socialtl.text.parsing import parse
from socialtl.text.terms import Idf, Terms
from socialtl.timeline.similarity import Similarity, word_similarity

LEAST_LINK = 0.08  # below this cosine, what two texts share is chance
EVIDENT_LINK = 0.15
_SHORT_TERMS = 25
_LEAST_WORDS = 1.5  # the effective number of shared words, which one dominant word brings near 1
_FAINT = 0.001  # keeps a pair linked that shares words but no kind of relation
_CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ"})

Relations = dict[str, list[tuple[str, str]]]


def lexical_connectivity(sentences: Sequence[Terms], comments: Sequence[Terms], idf: Idf) -> Floats:
    """TF-IDF cosines, sentences x comments. A long comment's link counts only if it rests on more than one word."""
    vectors = tfidf_matrix([*sentences, *comments], idf)
    own, theirs = vectors[: len(sentences)], vectors[len(sentences) :].T
    cosines, squares = (own @ theirs).toarray(), (own.power(2) @ theirs.power(2)).toarray()
    is_short = np.array([len(terms) <= _SHORT_TERMS for terms in comments], bool)
    return np.where((cosines >= LEAST_LINK) & (is_short | (cosines**2 >= _LEAST_WORDS * squares)), cosines, 0.0)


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


def _connectivity(sentence: Relations, comment: Relations, similarity: Similarity) -> float:
    best = [
        max((similarity(head, top) * similarity(word, below) for top, below in comment.get(kind, ())), default=0.0)
        for kind, pairs in sentence.items()
        for head, word in pairs
    ]
    return sum(best) / max(len(best), 1)
