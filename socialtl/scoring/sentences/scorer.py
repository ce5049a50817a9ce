"""Scores sentences: on arrival, again with the day as context, and once more on the shortlist, with a parse."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from socialtl.analysis import AnalysedArticle
from socialtl.lang import STOP_WORDS, Parse, Parser
from socialtl.model import Model
from socialtl.scoring.sentences.article_features import ARTICLE_FEATURES, article_features
from socialtl.scoring.sentences.day_features import SENTENCE_FEATURES, PoolFeatures, SentencePool
from socialtl.settings import Settings
from socialtl.text.vectors import Floats

_USUAL_MERIT = 0.2  # of a day's average sentence, on the scale of the training labels
_LEAST_MERIT = 0.01

PARSE_FEATURES = ("entities", "comment_relations_mean", "comment_relations_sum")
_UNNAMED = frozenset("DATE TIME PERCENT MONEY QUANTITY ORDINAL CARDINAL".split())


class PoolScores(NamedTuple):
    importances: Floats  # in [0, 1]
    names: tuple[str, ...]
    features: Floats  # a row for each sentence, a column for each name
    contributions: Floats  # how far each feature moves each sentence from the day's average


def score_article(article: AnalysedArticle, model: Model) -> Floats:
    """Return a score between 0 and 1 for each sentence."""
    features = article_features(article.sentences, {article.article.id: article}, model)
    scores = model.scorers["sentence_arrival"].score(ARTICLE_FEATURES, features)
    squashed: Floats = (1 + np.tanh(2 * scores)) / 2
    return squashed


def score_pool(pool: SentencePool, model: Model) -> PoolScores:
    """Score a day's sentences. The best one that may be shown has an importance of 1."""
    if not pool.sentences:
        return PoolScores(np.empty(0), SENTENCE_FEATURES, *[np.empty((0, len(SENTENCE_FEATURES)))] * 2)
    features = PoolFeatures(pool, model).features(model)
    showable = np.array([sentence.standalone for sentence in pool.sentences])
    rivals = showable if showable.any() else ~showable
    contributions = model.scorers["sentence"].contributions(SENTENCE_FEATURES, features)
    contributions -= contributions[rivals].mean(axis=0)
    merits = np.maximum(contributions.sum(axis=1) + _USUAL_MERIT, _LEAST_MERIT)
    return PoolScores(np.minimum(merits / merits[rivals].max(), 1), SENTENCE_FEATURES, features, contributions)


def parse_features(sentences: Sequence[str], comments: Sequence[str], parser: Parser) -> Floats:
    """Return a row for each sentence. With no comments, the relations' columns are missing."""
    theirs = Counter(relation for comment in comments for relation in _relations(parser.parse(comment)))
    rows = []
    for sentence in sentences:
        tokens = parser.parse(sentence)
        own = _relations(tokens)
        echoes = sum(theirs[relation] for relation in own) / len(comments) if comments else np.nan
        names = sum(token.opens_entity and token.entity not in _UNNAMED for token in tokens)
        rows.append((np.log1p(names), echoes / max(len(own), 1), np.log1p(echoes)))
    return np.array(rows).reshape(-1, len(PARSE_FEATURES))


def rescore_with_parses(
    importances: Floats, sentences: Sequence[str], comments: Sequence[str], settings: Settings, model: Model
) -> Floats:
    """Correct the shortlist's importances by its parses. Their mean stays as it was."""
    if not sentences:
        return importances
    features = parse_features(sentences, comments, model.parser(settings))
    shifts = model.scorers["sentence_parse"].score(PARSE_FEATURES, features)
    revised: Floats = np.clip(importances + shifts - shifts.mean(), 0, 1)
    return revised


def _relations(tokens: Parse) -> set[tuple[str, str, str]]:
    """Return each (head, relation, dependent) between content words."""
    found = ((tokens[one.head].lemma, one.relation, one.lemma) for one in tokens if one.pos != "PUNCT")
    return {(head, kind, word) for head, kind, word in found if kind != "ROOT" and STOP_WORDS.isdisjoint((head, word))}
