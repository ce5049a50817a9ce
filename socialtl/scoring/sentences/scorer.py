"""Scores sentences: on arrival, and again with the day as context."""

import numpy as np

from socialtl.analysis import AnalysedArticle
from socialtl.model import Model
from socialtl.scoring.sentences.article_features import ARTICLE_FEATURES, article_features
from socialtl.scoring.sentences.day_features import SENTENCE_FEATURES, PoolFeatures, SentencePool
from socialtl.text.vectors import Floats

_USUAL_MERIT = 0.2  # of a day's average sentence, on the scale of the training labels
_LEAST_MERIT = 0.01


def score_article(article: AnalysedArticle, model: Model) -> Floats:
    """Return a score between 0 and 1 for each sentence."""
    features = article_features(article.sentences, {article.article.id: article}, model)
    scores = model.scorers["sentence_arrival"].score(ARTICLE_FEATURES, features)
    squashed: Floats = (1 + np.tanh(2 * scores)) / 2
    return squashed


def score_pool(pool: SentencePool, model: Model) -> Floats:
    """Score a day's sentences from 0 to 1, which is the score of the best one that may be shown."""
    if not pool.sentences:
        return np.empty(0)
    scores = model.scorers["sentence"].score(SENTENCE_FEATURES, PoolFeatures(pool, model).features(model))
    showable = np.array([sentence.standalone for sentence in pool.sentences])
    rivals = showable if showable.any() else ~showable
    merits = np.maximum(scores - scores[rivals].mean() + _USUAL_MERIT, _LEAST_MERIT)
    shares: Floats = np.minimum(merits / merits[rivals].max(), 1)
    return shares
