"""Takes an article apart into dated sentences. The result depends on the record and its day alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, date
from itertools import chain
from typing import NamedTuple
from weakref import WeakValueDictionary

from socialtl.lang.en.dating import Mention, day_of_news, find_mentions
from socialtl.lang.en.furniture import holds_headline, is_caption, is_furniture, without_dateline
from socialtl.lang.en.headlines import _NOT_NEWS_ADDRESS, _NOT_NEWS_TITLE, states_something
from socialtl.lang.en.quotations import is_closed_later, mark_quoted
from socialtl.lang.en.splitting import split_paragraphs, split_sentences
from socialtl.lang.en.standalone import Fitness, fitness_of
from socialtl.lang.en.terms import _SAMPLE_CHARACTERS, is_english, terms_of, terms_of_tokens
from socialtl.records import Article
from socialtl.records.times import day_of
from socialtl.text.phrases import Terms


@dataclass(slots=True, unsafe_hash=True)
class Sentence:
    """Never changed once made. It is not frozen only because that makes building one several times slower."""

    article: Article = field(repr=False, hash=False)
    published: date
    index: int
    paragraph: int
    text: str
    words: int
    terms: Terms = field(hash=False)
    day: date  # the day of its news
    mentions: tuple[Mention, ...]
    standalone: bool  # it may be shown
    quoted: bool  # it lies inside a longer quotation


@dataclass(frozen=True, slots=True, weakref_slot=True)
class AnalysedArticle:
    article: Article
    day: date
    sentences: tuple[Sentence, ...]
    terms: Terms  # of the title and the body


def analyse_article(article: Article, day: date) -> AnalysedArticle:
    """`day` is the day of publication in the event's zone. An article with no text has its title as its sentence."""
    title = " ".join((article.title or "").split())
    pieces = list(_pieces(article.text or "", title))
    terms = tuple(chain(terms_of(title), *(piece.terms for piece in pieces)))
    if title and not pieces:
        pieces = [_Piece(0, title, terms, False, Fitness.FIT if states_something(title) else Fitness.UNFIT)]
    best = max((piece.fitness for piece in pieces), default=Fitness.UNFIT) if is_news(article) else Fitness.UNFIT
    sentences = []
    for index, (paragraph, text, own_terms, quoted, fitness) in enumerate(pieces):
        mentions = find_mentions(text, own_terms, day)
        news_day = day_of_news(mentions, day) if mentions else day
        shown = fitness == best != Fitness.UNFIT
        words = text.count(" ") + 1
        sentences.append(
            Sentence(article, day, index, paragraph, text, words, own_terms, news_day, mentions, shown, quoted)
        )
    return AnalysedArticle(article, day, tuple(sentences), terms)


class _Piece(NamedTuple):
    paragraph: int
    text: str
    terms: Terms
    quoted: bool
    fitness: Fitness


def _pieces(body: str, title: str) -> Iterator[_Piece]:
    """The sentences of the report itself, without the page's furniture."""
    paragraphs = split_paragraphs(body)
    is_open = False
    for number, paragraph in enumerate(paragraphs):
        if not (paragraph := without_dateline(paragraph)) or paragraph == title:
            continue
        texts = split_sentences(paragraph)
        marks, is_open = mark_quoted(texts, is_open and is_closed_later(paragraphs, number))
        for text, following, quoted in zip(texts, [*texts[1:], ""], marks, strict=True):
            tokens = text.split()
            terms = terms_of_tokens(tokens)
            if not quoted and is_furniture(text, terms):
                continue
            fitness = fitness_of(text, tokens, quoted) if terms else Fitness.UNFIT
            if is_caption(text, terms, following):
                fitness = Fitness.UNFIT
            elif not (number or title) and holds_headline(text, terms):
                fitness = min(fitness, Fitness.DOUBTFUL)
            yield _Piece(number, text, terms, quoted, fitness)


def is_covered(article: Article) -> bool:
    """Trust `language` if it is given. Otherwise, English until the text shows that it is not."""
    if article.language and (code := re.split("[-_ ]", article.language.strip().lower())[0]) not in ("", "und"):
        return code in ("en", "eng", "english")
    return is_english(f"{article.title or ''} {(article.text or '')[:_SAMPLE_CHARACTERS]}")


def is_news(article: Article) -> bool:
    """Trust `genre` if it is given. Otherwise the title or the address may say what the piece is."""
    if article.genre:
        return article.genre == "news"
    return not (_NOT_NEWS_TITLE.match(article.title or "") or _NOT_NEWS_ADDRESS.search(article.url or ""))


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


def analyse_in_utc(article: Article) -> AnalysedArticle | None:
    result = try_article(article, day_of(article.published, UTC))
    return result if isinstance(result, AnalysedArticle) else None
