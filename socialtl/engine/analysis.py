"""Analysis and the score on arrival. An item that cannot be analysed is set aside, and its neighbours go on."""

from collections.abc import Iterator, Sequence
from datetime import UTC, date
from typing import NamedTuple
from weakref import WeakValueDictionary

from socialtl.records import Article, Comment
from socialtl.records.times import day_of
from socialtl.scoring.comments import AnalysedComment, analyse_comments
from socialtl.scoring.model import Model
from socialtl.scoring.sentences import score_article
from socialtl.text.analysis import AnalysedArticle, Sentence, analyse_article
from socialtl.text.language import is_covered

_DECIMALS = 4
# An article can reach many events. They share its analysis, which goes when the last of them lets go of it.
_in_use: WeakValueDictionary[tuple[Article, date], AnalysedArticle] = WeakValueDictionary()


class SetAside(NamedTuple):
    reason: str

    @classmethod
    def after(cls, error: Exception) -> "SetAside":
        return cls(f"set aside: its analysis failed with {type(error).__name__}")  # the message could quote the text


def try_article(article: Article, day: date) -> AnalysedArticle | SetAside:
    if known := _in_use.get((article, day)):
        return known
    try:
        if not is_covered(article):
            return SetAside("set aside: the model covers English alone, and the article is in another language")
        return _in_use.setdefault((article, day), analyse_article(article, day))
    except Exception as error:
        return SetAside.after(error)


def try_comments(comments: Sequence[Comment], model: Model) -> Sequence[AnalysedComment | SetAside]:
    try:
        return analyse_comments(comments, model)
    except Exception as error:
        if len(comments) <= 1:
            return [SetAside.after(error)] * len(comments)
    half = len(comments) // 2
    return [*try_comments(comments[:half], model), *try_comments(comments[half:], model)]


def score_sentences(article: Article, model: Model) -> list[tuple[Sentence, float]] | SetAside:
    analysed = try_article(article, day_of(article.published, UTC))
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
