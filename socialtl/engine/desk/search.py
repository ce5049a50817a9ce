"""Finds an event's articles, sentences and comments. It keeps no index, so it can find nothing that has come down."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from heapq import nlargest
from itertools import islice
from typing import Literal

from socialtl.analysis import Sentence, text_of, title_of
from socialtl.editorial import sentence_id
from socialtl.engine.event.state import EventState
from socialtl.engine.policy.policy import Policy
from socialtl.formats.read.linking import address_key
from socialtl.records import Article, Comment
from socialtl.records.versions import updated_key
from socialtl.text.phrases import folded, holds_phrase
from socialtl.timeline.select.ranking import may_quote

MOST_FOUND = 30  # articles, and comments
_SENTENCES_AN_ARTICLE = 3
_UNREACHED = "the definition does not reach it"
_PHRASE = re.compile(r'["“]([^"”]+)["”]|(\w\S*)')
_MAY_FOLD = re.compile(rb"[\xc2-\xf4](?!\x80[\x93\x94\x98\x99\x9c\x9d\xa6])")  # in UTF-8: not ASCII, a quote or a dash
_BARE_ADDRESS = re.compile(r"[\w-]+(\.[\w-]+)+/\S*")


@dataclass(frozen=True, kw_only=True)
class Found:
    """An article with some of its sentences, or a comment. It has no text that may not be shown."""

    type: Literal["article", "sentence", "comment"]
    id: str
    day: date
    text: str | None = None  # an article's title
    article_id: str | None = None
    credit: str | None = None
    url: str | None = None
    obstacle: str | None = None  # why an article gives the event nothing
    is_outside: bool = False  # a pin would bring the article in
    sentences: tuple["Found", ...] = ()


class Query:
    """An address, an id, or words and quoted phrases that must all be in one text."""

    def __init__(self, text: str) -> None:
        self.text = text = text.strip().strip("<>")
        self.address = address_key(f"https://{text}" if _BARE_ADDRESS.fullmatch(text) else text)
        self._phrases = [] if self.address else [quoted or word for quoted, word in _PHRASE.findall(text)]
        self._clue = max(re.findall("[a-z0-9]+", folded(text)), key=len, default="").encode()

    def may_be_in(self, stored: bytes) -> bool:
        """Return whether a record's JSON could match, which is far quicker to tell than to decode it."""
        if self.address or self._clue in stored.lower():
            return True
        return not stored.isascii() and bool(_MAY_FOLD.search(stored))

    def names(self, article: Article) -> bool:
        return article.id == self.text or bool(self.address and self.address == address_key(article.url))

    def count_in(self, text: str) -> int:
        plain = folded(text)
        return sum(holds_phrase(plain, phrase) for phrase in self._phrases)

    def is_in(self, text: str) -> bool:
        plain = folded(text) if self._phrases else ""
        return bool(plain) and all(holds_phrase(plain, phrase) for phrase in self._phrases)


class Search:
    def __init__(self, state: EventState) -> None:
        self._state, self._store, self._index = state, state.store, state.day_index
        # An editor may look among the comments that are not picks, in order to pin one.
        mode = "off" if state.event.comments == "off" else "auto"
        self._policy: Policy = replace(state.policy, event=replace(state.event, comments=mode))  # type: ignore[arg-type]

    def find(self, query: Query) -> list[Found]:
        """Return the newest articles that match, each with its best sentences, and then the newest comments."""
        held = [
            one
            for one, _ in self._store.articles.scan(query.may_be_in)
            if query.names(one) or query.is_in(text_of(one))
        ]
        held.sort(key=lambda one: (query.names(one), updated_key(one.published), one.id), reverse=True)
        articles = list(islice(filter(None, (self._matching(one, query) for one in held)), MOST_FOUND))
        if query.address:
            return articles
        scanned = (one for one, _ in self._store.comments.scan(query.may_be_in))
        matches = (one for one in scanned if one.id == query.text or query.is_in(f"{one.author or ''} {one.text}"))
        newest = sorted(matches, key=lambda one: (updated_key(one.published), one.id), reverse=True)
        return [*articles, *map(self._comment, islice(filter(self._policy.allows_comment, newest), MOST_FOUND))]

    def articles_on(self, day: date) -> list[Found]:
        """Return every article of the day with its opening, those that the event uses first."""
        held = sorted(self._index.articles_on(day), key=lambda one: (updated_key(one.published), one.id), reverse=True)
        found = [self._article(one, [own for own in self._sentences(one) if own.standalone][:1]) for one in held]
        return sorted(found, key=lambda one: bool(one.obstacle))

    def whole(self, article_id: str) -> list[Found]:
        article = self._store.article(article_id)
        return [self._article(article, self._sentences(article))] if article else []

    def _matching(self, article: Article, query: Query) -> Found | None:
        sentences = self._sentences(article)
        if query.names(article):
            return self._article(article, sentences[:_SENTENCES_AN_ARTICLE])
        best = nlargest(_SENTENCES_AN_ARTICLE, sentences, lambda one: query.count_in(one.text))
        whole = [one for one in best if query.is_in(one.text)]
        found = self._article(article, whole or [one for one in best if query.count_in(one.text)])
        # Words that only vetoed text has must not give away that the article holds them.
        return found if query.is_in(" | ".join([found.text or "", *(one.text for one in sentences)])) else None

    def _sentences(self, article: Article) -> list[Sentence]:
        is_open = may_quote(article, self._state.settings) and self._policy.allows_article(article.id)
        analysed = self._index.analysed(article) if is_open else None
        return self._policy.rules.allowed(analysed.sentences) if analysed else []

    def _article(self, article: Article, sentences: list[Sentence]) -> Found:
        policy, found = self._policy, Found(type="article", id=article.id, day=self._index.day_of(article))
        if not policy.is_released("article", article.id):
            return replace(found, obstacle="It is withheld, under embargo or not yet published")
        if not policy.allows_article(article.id):
            return replace(found, obstacle="It is vetoed, or is a copy of an article that is")
        title, source, url = (
            text if text and not policy.rules.forbids_quoting(text, article) else None
            for text in (title_of(article), article.source, article.url)
        )
        found = replace(found, text=title, credit=source, url=url, sentences=tuple(map(_sentence, sentences)))
        if not may_quote(article, self._state.settings):
            return replace(found, obstacle="Its source is not to be quoted")
        if (reason := self._refusals.get(article.id, _UNREACHED)) is None:
            return found
        return replace(found, obstacle=f"It is not in the story: {reason}", is_outside=True)

    @cached_property
    def _refusals(self) -> dict[str, str | None]:
        return {one.article_id: None if one.accepted else one.reason for one in self._state.verdicts()}

    def _comment(self, comment: Comment) -> Found:
        day, article = self._index.home_of(comment), comment.article_id
        return Found(
            type="comment", id=comment.id, day=day, text=comment.text, article_id=article, credit=comment.author
        )


def _sentence(one: Sentence) -> Found:
    return Found(type="sentence", id=sentence_id(one), day=one.day, text=one.text, article_id=one.article.id)


def outside(articles: Iterable[Article], query: Query, state: EventState) -> list[Found]:
    """Return the newest matches among articles that have not reached the event. All their text may be shown."""
    matches = (one for one in articles if query.names(one) or query.is_in(text_of(one)))
    unheld = (one for one in matches if not state.store.article(one.id))
    return [
        Found(
            type="article",
            id=one.id,
            day=state.day_index.day_of(one),
            text=title_of(one),
            credit=one.source,
            url=one.url,
            obstacle=f"It is not in the story: {_UNREACHED}",
            is_outside=True,
        )
        for one in nlargest(MOST_FOUND, unheld, lambda one: updated_key(one.published))
    ]
