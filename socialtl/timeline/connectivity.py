"""conn(s, c) of Section 4.3: how closely a comment speaks to a sentence, from 0 to 1."""

from collections.abc import Sequence

import numpy as np

from socialtl.settings import Settings
from socialtl.text.matrix import Floats, tfidf_matrix, vocabulary_of
from socialtl.text.parsing import parse
from socialtl.text.terms import Idf, Terms
from socialtl.timeline.similarity import Similarity, word_similarity

LEAST_LINK = 0.08  # below this cosine, what two texts share is chance
_CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ"})

Relations = dict[str, list[tuple[str, str]]]


def lexical_connectivity(sentences: Sequence[Terms], comments: Sequence[Terms], idf: Idf) -> Floats:
    """TF-IDF cosines, sentences x comments."""
    documents = [*sentences, *comments]
    vectors = tfidf_matrix(documents, idf, vocabulary_of(documents))
    cosines = (vectors[: len(sentences)] @ vectors[len(sentences) :].T).toarray()
    return np.where(cosines >= LEAST_LINK, cosines, 0.0)


def semantic_connectivity(sentences: Sequence[str], comments: Sequence[str], settings: Settings) -> Floats:
    """For each of a sentence's dependency relations the comment's most similar one of that kind, averaged."""
    links = np.zeros((len(sentences), len(comments)))
    if links.size:
        similarity = word_similarity(settings)
        theirs = [_relations(comment, settings) for comment in comments]
        for row, sentence in enumerate(sentences):
            own = _relations(sentence, settings)
            links[row] = [_connectivity(own, other, similarity) for other in theirs]
    return links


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
