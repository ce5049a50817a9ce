"""An article taken apart into dated sentences. The result depends on the record and its day alone."""

from dataclasses import dataclass, field
from datetime import date
from itertools import chain

from socialtl.records.items import Article
from socialtl.text.dating import Mention, day_of_news, find_mentions
from socialtl.text.furniture import is_furniture, without_dateline
from socialtl.text.paragraphs import split_paragraphs
from socialtl.text.quotations import mark_quoted
from socialtl.text.splitting import split_sentences
from socialtl.text.standalone import stands_alone, title_states_something
from socialtl.text.terms import Terms, terms_of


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


@dataclass(frozen=True, slots=True)
class AnalysedArticle:
    article: Article
    day: date
    sentences: tuple[Sentence, ...]
    terms: Terms  # of the title and the body


def analyse_article(article: Article, day: date) -> AnalysedArticle:
    """`day` is the day of publication in the event's zone. An article with no text has its title as its sentence."""
    title = " ".join((article.title or "").split())
    is_news = article.genre in (None, "news")
    sentences: list[Sentence] = []

    def add(text: str, paragraph: int, standalone: bool, quoted: bool) -> None:
        terms = terms_of(text)
        mentions = find_mentions(text, terms, day)
        news_day = day_of_news(mentions, day) if mentions else day
        shown = standalone and is_news and bool(terms)
        words = text.count(" ") + 1
        sentences.append(
            Sentence(article, day, len(sentences), paragraph, text, words, terms, news_day, mentions, shown, quoted)
        )

    for number, paragraph in enumerate(split_paragraphs(article.text or "")):
        texts = split_sentences(without_dateline(paragraph))
        for text, quoted in zip(texts, mark_quoted(texts), strict=True):
            add(text, number, not quoted and stands_alone(text) and not is_furniture(text), quoted)
    body = tuple(chain.from_iterable(sentence.terms for sentence in sentences))
    if title and not sentences:
        add(title, 0, title_states_something(title), False)
    return AnalysedArticle(article, day, tuple(sentences), terms_of(title) + body)
