"""An article taken apart into dated sentences. The result depends on the record and its day alone."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import chain
from typing import NamedTuple

from socialtl.records.items import Article
from socialtl.text.dating import Mention, day_of_news, find_mentions
from socialtl.text.furniture import holds_headline, is_caption, is_furniture, without_dateline
from socialtl.text.headlines import is_news, states_something
from socialtl.text.paragraphs import split_paragraphs
from socialtl.text.quotations import is_closed_later, mark_quoted
from socialtl.text.splitting import split_sentences
from socialtl.text.standalone import Fitness, fitness_of
from socialtl.text.terms import Terms, terms_of, terms_of_tokens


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
