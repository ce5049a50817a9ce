"""Score comments: each one as it arrives, and again with its day as context."""

from collections.abc import Sequence
from functools import cache
from itertools import compress

import numpy as np

from socialtl.analysis import AnalysedArticle
from socialtl.lang import StyleCounter, leans_on_its_page, terms_of_tokens
from socialtl.model import Model, WordLists
from socialtl.records import Comment
from socialtl.scoring.comments.day_features import COMMENT_FEATURES, MEANING_FEATURES, pool_features
from socialtl.scoring.comments.text_features import ARRIVAL_FEATURES, AnalysedComment, arrival_features
from socialtl.text.vectors import Floats, Idf

_CHUNK = 2_000  # keeps the matrix of features small, however many comments come at once

# Weights are in standard deviations of the day's scores, and were set by reading entries.
_FITTING_CHARACTERS = (200, 600)
_FOR_EACH_DOUBLING = -1.5  # or halving, outside those lengths
_LEANING = -2.0
_ON_TOPIC = 0.5


def analyse_comments(comments: Sequence[Comment], model: Model) -> list[AnalysedComment]:
    """Return each comment's terms, counts and score, from its own record alone."""
    counter = _counter(model.lists)
    analysed = [_analyse(comment, model.idf, counter) for comment in comments]
    for start in range(0, len(analysed), _CHUNK):
        chunk = analysed[start : start + _CHUNK]
        scores = model.scorers["comment_arrival"].score(ARRIVAL_FEATURES, arrival_features(chunk))
        for item, score in zip(chunk, scores.tolist(), strict=True):
            item.score = score
    return analysed


def score_comment_day(comments: Sequence[AnalysedComment], articles: Sequence[AnalysedArticle], model: Model) -> Floats:
    """Return importances between 0 and 1: the learned score with the day as context, adjusted for use in an entry."""
    if not comments:
        return np.empty(0)
    merit = comment_contributions(comments, articles, model)[1].sum(axis=1)
    importances: Floats = (1 + merit / np.hypot(merit, 2)) / 2
    return importances


def comment_contributions(
    comments: Sequence[AnalysedComment], articles: Sequence[AnalysedArticle], model: Model
) -> tuple[Sequence[str], Floats]:
    """Return the features' names, and how many standard deviations each moves each comment from the day's average."""
    features = pool_features(comments, articles, model)
    shares = model.scorers["comment"].contributions(COMMENT_FEATURES, features)
    shares -= shares.mean(axis=0)
    shares /= shares.sum(axis=1).std() + 1e-9
    is_axis = np.isin(COMMENT_FEATURES, MEANING_FEATURES)  # one axis alone would tell an editor nothing
    columns = [shares[:, ~is_axis], shares[:, is_axis].sum(axis=1), page_fit(comments, features)]
    return (*compress(COMMENT_FEATURES, ~is_axis), "kinds_of_words", "fit_for_an_entry"), np.column_stack(columns)


@cache
def _counter(lists: WordLists) -> StyleCounter:
    return StyleCounter(lists.words)


def _analyse(comment: Comment, idf: Idf, counter: StyleCounter) -> AnalysedComment:
    tokens = comment.text.split()
    terms = terms_of_tokens(tokens)
    variety = (len(set(terms)) + 1) / (len(terms) + 1)
    counts = counter.count(comment.text, tokens)
    return AnalysedComment(comment, terms, counts, sum(map(idf.__getitem__, terms)), variety)


def page_fit(comments: Sequence[AnalysedComment], features: Floats) -> Floats:
    """Return what to add to each comment's standardised score. `features` are their `COMMENT_FEATURES`."""
    leaning = np.array([leans_on_its_page(item.comment.text) for item in comments])
    likeness = np.sqrt(np.nan_to_num(features[:, COMMENT_FEATURES.index("articles_tfidf_cosine")]))
    # Capped, so that a comment gains little by reciting the news.
    on_topic = np.minimum((likeness - likeness.mean()) / (likeness.std() + 1e-9), 1.5)
    fit: Floats = _length_fit(comments) + _LEANING * leaning + _ON_TOPIC * on_topic
    return fit


def promise_on_arrival(comments: Sequence[AnalysedComment]) -> Floats:
    """Return a cheap guess at the order of `score_comment_day`."""
    scores = np.array([item.score for item in comments])
    promise: Floats = scores / (scores.std() + 1e-9) + _length_fit(comments)
    return promise


def _length_fit(comments: Sequence[AnalysedComment]) -> Floats:
    characters = np.array([len(item.comment.text) + 1 for item in comments])
    fit: Floats = _FOR_EACH_DOUBLING * abs(np.log2(characters / np.clip(characters, *_FITTING_CHARACTERS)))
    return fit
