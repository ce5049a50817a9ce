"""The importance of sentences: on arrival, from the article alone, and again with the day as context."""

from typing import NamedTuple

import numpy as np

from socialtl.scoring.evidence import CONTEXT_DAYS
from socialtl.scoring.model import Model
from socialtl.scoring.sentence_context import POOL_FEATURES, PoolReading, SentencePool
from socialtl.scoring.sentence_features import ARRIVAL_SCORER, ARTICLE_FEATURES, article_features
from socialtl.text.analysis import AnalysedArticle
from socialtl.text.matrix import Floats

__all__ = ["CONTEXT_DAYS", "PoolScores", "SentencePool", "score_article", "score_pool"]

POOL_SCORER = "sentence"
_USUAL_MERIT = 0.2  # of a day's average sentence, on the scale of the training labels
_LEAST_MERIT = 0.01


class PoolScores(NamedTuple):
    importances: Floats  # in [0, 1]
    names: tuple[str, ...]
    features: Floats  # a row for each sentence, a column for each name
    contributions: Floats  # how far each feature moves each sentence from the day's average


def score_article(article: AnalysedArticle, model: Model) -> Floats:
    """A score between 0 and 1 for each sentence."""
    features = article_features(article.sentences, {article.article.id: article}, model.idf)
    scores = model.scorer(ARRIVAL_SCORER).score(ARTICLE_FEATURES, features)
    squashed: Floats = (1 + np.tanh(2 * scores)) / 2
    return squashed


def score_pool(pool: SentencePool, model: Model) -> PoolScores:
    """The best sentence that may be shown has an importance of 1."""
    if not pool.sentences:
        return PoolScores(np.empty(0), POOL_FEATURES, *[np.empty((0, len(POOL_FEATURES)))] * 2)
    features = PoolReading(pool, model.idf).features(model)
    showable = np.array([sentence.standalone for sentence in pool.sentences])
    rivals = showable if showable.any() else ~showable
    contributions = model.scorer(POOL_SCORER).contributions(POOL_FEATURES, features)
    contributions -= contributions[rivals].mean(axis=0)
    merits = np.maximum(contributions.sum(axis=1) + _USUAL_MERIT, _LEAST_MERIT)
    return PoolScores(np.minimum(merits / merits[rivals].max(), 1), POOL_FEATURES, features, contributions)
