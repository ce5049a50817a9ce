"""The importance of sentences: on arrival, from the article alone, and again with the day as context."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np

from socialtl.scoring.model import Model
from socialtl.text.analysis import AnalysedArticle, Sentence
from socialtl.text.matrix import Floats, tfidf_matrix, vocabulary_of
from socialtl.text.terms import Idf, Terms

CONTEXT_DAYS = 3
FEATURES = ("words", "position", "first", "centrality", "lead_centrality", "dated")


@dataclass(frozen=True)
class SentencePool:
    day: date
    sentences: Sequence[Sentence]
    articles: Sequence[AnalysedArticle]
    keywords: Sequence[str] = ()
    comment_terms: Sequence[Terms] = ()  # the terms of each of the day's comments
    key_paragraphs: Collection[tuple[str, int]] = frozenset()


class PoolScores(NamedTuple):
    importances: Floats  # in [0, 1]
    names: tuple[str, ...]
    features: Floats  # a row for each sentence, a column for each name
    contributions: Floats  # each feature's share of the score


def sentence_features(sentences: Sequence[Sentence], idf: Idf) -> Floats:
    documents = [sentence.terms for sentence in sentences]
    vectors = tfidf_matrix(documents, idf, vocabulary_of(documents))
    index = np.array([sentence.index for sentence in sentences], float)
    likeness = [vectors @ (vectors.T @ weights) for weights in (np.ones(len(index)), 1 / (1 + index))]
    return np.column_stack(
        [
            np.log([sentence.words for sentence in sentences]),
            np.log1p(index),
            index == 0,
            *(column / (column.max(initial=0) or 1) for column in likeness),
            [bool(sentence.mentions) for sentence in sentences],
        ]
    )


def score_article(article: AnalysedArticle, model: Model) -> Floats:
    return np.clip(model.scorer("sentence").score(FEATURES, sentence_features(article.sentences, model.idf)), 0, 1)


def score_pool(pool: SentencePool, model: Model) -> PoolScores:
    features = sentence_features(pool.sentences, model.idf)
    scorer = model.scorer("sentence")
    scores = np.maximum(scorer.score(FEATURES, features), 0.001)
    return PoolScores(scores / scores.max(initial=0.001), FEATURES, features, scorer.contributions(FEATURES, features))
