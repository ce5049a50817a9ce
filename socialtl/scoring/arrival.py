"""Scores items on arrival. One that cannot be analysed is set aside, and its neighbours go on."""

from collections.abc import Iterator, Sequence
from datetime import UTC

from socialtl.analysis import Sentence, SetAside, try_article
from socialtl.model import Model
from socialtl.records import Article, Comment
from socialtl.scoring.comments.scorer import analyse_comments
from socialtl.scoring.comments.text_features import AnalysedComment
from socialtl.scoring.sentences.scorer import score_article

_DECIMALS = 4


def try_comments(comments: Sequence[Comment], model: Model) -> Sequence[AnalysedComment | SetAside]:
    try:
        return analyse_comments(comments, model)
    except Exception as error:
        if len(comments) <= 1:
            return [SetAside.after(error)] * len(comments)
    half = len(comments) // 2
    return [*try_comments(comments[:half], model), *try_comments(comments[half:], model)]


def score_sentences(article: Article, model: Model) -> list[tuple[Sentence, float]] | SetAside:
    analysed = try_article(article, UTC)
    if isinstance(analysed, SetAside):
        return analysed
    try:
        scores = score_article(analysed, model)
    except Exception as error:
        return SetAside.after(error)
    return [(one, round(float(score), _DECIMALS)) for one, score in zip(analysed.sentences, scores, strict=True)]


def score_comments(comments: Sequence[Comment], model: Model) -> Iterator[float | SetAside]:
    for analysed in try_comments(comments, model):
        yield analysed if isinstance(analysed, SetAside) else round(float(analysed.score), _DECIMALS)
