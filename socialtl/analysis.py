"""Takes an article apart into dated sentences. The result depends on the record and its day alone."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, tzinfo
from itertools import chain
from typing import NamedTuple
from weakref import WeakValueDictionary

from socialtl import lang
from socialtl.lang import Fitness, Mention, terms_of
from socialtl.records import Article
from socialtl.text.phrases import Terms


@dataclass(slots=True, unsafe_hash=True)
class Sentence:
    """A sentence of an article. It never changes, and is not frozen only because that would make it slow to build."""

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
    moved_by: int | None = None  # where the date starts that took it off its day of publication
    is_title: bool = False  # the article has no text, and its title stands in


@dataclass(frozen=True, slots=True, weakref_slot=True)
class AnalysedArticle:
    article: Article
    day: date
    sentences: tuple[Sentence, ...]
    terms: Terms  # of the title and the body
    features: dict[object, bytes] = field(default_factory=dict, init=False, compare=False)  # cached, of its sentences

    @property
    def text(self) -> str:
        return text_of(self.article)


def analyse_article(article: Article, day: date, updated: date | None = None) -> AnalysedArticle:
    """Split an article into sentences, or take its title for one. The days are those of the event's zone."""
    title = title_of(article)
    pieces = list(_pieces(article.text or "", title))
    terms = tuple(chain(terms_of(title), *(piece.terms for piece in pieces)))
    if is_title := bool(title and not pieces and not article.live):
        pieces = [_Piece(0, title, terms, False, Fitness.FIT if lang.may_be_news(title) else Fitness.UNFIT)]
    best = max((piece.fitness for piece in pieces), default=Fitness.UNFIT) if is_news(article) else Fitness.UNFIT
    named = lang.find_mentions([(piece.text, piece.terms) for piece in pieces], day, updated)
    sentences = []
    for index, (paragraph, text, own, quoted, fitness) in enumerate(pieces):
        mentions = named[index]
        dating = lang.news_mention(mentions, updated or day) if mentions else None
        news_day, moved_by = (dating.day, dating.start) if dating and dating.day != day else (day, None)
        is_fit, is_articles_best = fitness != Fitness.UNFIT, fitness == best
        shown = is_fit and is_articles_best
        words = text.count(" ") + 1
        place = article, day, index, paragraph
        sentences.append(Sentence(*place, text, words, own, news_day, mentions, shown, quoted, moved_by, is_title))
    return AnalysedArticle(article, day, tuple(sentences), terms)


class _Piece(NamedTuple):
    paragraph: int
    text: str
    terms: Terms
    quoted: bool
    fitness: Fitness


def _pieces(body: str, title: str) -> Iterator[_Piece]:
    """Yield the sentences of the report itself, without the page's furniture."""
    paragraphs = lang.split_paragraphs(body)
    is_open = False
    for number, paragraph in enumerate(paragraphs):
        if not (paragraph := lang.without_dateline(paragraph)) or paragraph == title:
            continue
        texts = lang.split_sentences(paragraph)
        marks, is_open = lang.mark_quoted(texts, is_open and lang.is_closed_later(paragraphs, number))
        for text, following, quoted in zip(texts, [*texts[1:], ""], marks, strict=True):
            tokens = text.split()
            terms = lang.terms_of_tokens(tokens)
            if not quoted and lang.is_furniture(text, terms):
                continue
            fitness = lang.fitness_of(text, tokens, quoted) if terms else Fitness.UNFIT
            if lang.is_caption(text, terms, following):
                fitness = Fitness.UNFIT
            yield _Piece(number, text, terms, quoted, fitness)


def is_on_its_day(text: str, moved_by: int | None, parser: lang.Parser) -> bool:
    """Return whether the parse bears out the date that moved a sentence, if one did."""
    return moved_by is None or lang.happened_on(parser.parse(text), moved_by)


def is_news(article: Article) -> bool:
    """Trust `genre` if it is given. Otherwise the title or the address may say what the piece is."""
    if article.genre:
        return article.genre == "news"
    return lang.reads_like_news(article.title, article.url)


# An article can reach many events. They share its analysis, which goes when the last of them lets go of it.
_in_use: WeakValueDictionary[tuple[Article, date, date | None], AnalysedArticle] = WeakValueDictionary()


class SetAside(NamedTuple):
    reason: str

    @classmethod
    def after(cls, error: Exception) -> "SetAside":
        return cls(f"set aside: its analysis failed with {type(error).__name__}")  # the message could quote the text


def try_article(article: Article, zone: tzinfo) -> AnalysedArticle | SetAside:
    key = article, article.day(zone), article.later_update(zone)
    if known := _in_use.get(key):
        return known
    try:
        if not lang.is_supported(article.language, f"{article.title or ''} {article.text or ''}"):
            return SetAside(f"set aside: the model covers {lang.NAME} alone, and the article is in another language")
        return _in_use.setdefault(key, analyse_article(*key))
    except Exception as error:
        return SetAside.after(error)


def analyse_in_utc(article: Article) -> AnalysedArticle | None:
    result = try_article(article, UTC)
    return result if isinstance(result, AnalysedArticle) else None


def title_of(article: Article) -> str:
    return " ".join((article.title or "").split())


def text_of(article: Article) -> str:
    """Return the article as a seed would give it."""
    return "\n".join(filter(None, (article.title, article.text)))
