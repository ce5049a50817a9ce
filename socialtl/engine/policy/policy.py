"""The one answer to "may this be shown?".

Removals, embargoes, the clock, editors' vetoes and the event's definition all meet here. Days are computed from what
it lets in, and `redaction.py` puts every document to it again before it is published.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from hashlib import blake2b
from typing import Literal

from socialtl.analysis import AnalysedArticle, is_news, title_of
from socialtl.editorial import Rules
from socialtl.engine.store import ItemStore
from socialtl.records import Article, Comment, Decision, Event, ShownComment, ShownSentence
from socialtl.records.items import BLANK
from socialtl.records.times import day_of, instant_of, parse_moment


def basis_hash(kind: str, *parts: object) -> str:
    """Return a short hash for a seal's basis. Its first letter tells its kind."""
    return kind[0] + blake2b("/".join(map(str, (kind, *parts))).encode(), digest_size=6).hexdigest()


def text_hash(article: Article) -> str:
    return basis_hash("text", article.id, article.genre, article.text or article.title)


@dataclass
class Policy:
    """An item that the event does not hold is judged by what is known of it: it may be on its way, or have expired."""

    event: Event
    store: ItemStore
    analyse: Callable[[Article], AnalysedArticle | None]
    now: datetime
    rules: Rules = field(default_factory=Rules)
    _awaited: datetime | None = None

    def allows_day(self, day: date) -> bool:
        return self.event.covers(day) and day <= day_of(self.now, self.event.zone) and not self.rules.hides_day(day)

    def status_of(self, day: date) -> Literal["open", "closed"]:
        return "open" if day >= day_of(self.now, self.event.zone) else "closed"

    def is_redated(self, shown: ShownSentence) -> bool:
        """Return whether a shown sentence's article now gives another day of publication."""
        article, zone = self.store.article(shown.article_id), self.event.zone
        return article is not None and day_of(article.published, zone) != day_of(parse_moment(shown.published), zone)

    def allows_text(self, text: str) -> bool:
        """Return whether a title, label, name or note may be shown."""
        return not self.rules.forbids_text(text)

    def is_released(self, kind: str, item_id: str) -> bool:
        """Return whether its source and the clock allow an item, whatever the editors say."""
        item = self.store.get(kind, item_id)
        embargoes = self.store.embargoes(item_id) if kind == "article" else ()
        for moment in (item.published, *embargoes) if item else embargoes:
            if (time := instant_of(moment, self.event.zone)) > self.now:
                self._awaited = min(time, self._awaited or time)
                return False
        return not self.store.is_down(kind, item_id)

    @contextmanager
    def noting_due_time(self, due_at: dict[date, datetime], day: date) -> Iterator[None]:
        """Note in `due_at` when the clock will change an answer that is given meanwhile."""
        outer, self._awaited = self._awaited, None
        yield
        if self._awaited:
            due_at[day] = min(self._awaited, due_at.get(day, self._awaited))
        self._awaited = outer

    def allows_article(self, article_id: str) -> bool:
        is_vetoed = any(self.rules.vetoes("article", name) for name in self.store.names("article", article_id))
        if is_vetoed or not self.is_released("article", article_id):
            return False
        article = self.store.article(article_id) if self.rules.knows_copies else None
        return not (article and (analysed := self.analyse(article)) and self.rules.forbids_article(analysed))

    def allows_comment(self, comment: Comment) -> bool:
        rules, mode = self.rules, self.event.comments
        if mode == "off" or comment.text == BLANK or not self.is_released("comment", comment.id):
            return False
        if mode == "picked" and not (comment.editors_pick or self.is_pinned(comment.id)):
            return False
        if comment.article_id and not self.allows_article(comment.article_id):
            return False
        return not rules.forbids_comment(comment) and self.allows_text(comment.text)

    def is_pinned(self, comment_id: str, pins: Sequence[Decision] | None = None) -> bool:
        """Return whether one of these pins, or of all in force, is on the comment."""
        pins = self.rules.pins if pins is None else pins
        comment = self.store.comment(comment_id) if pins else None
        return any(Rules.matches_comment(pin, comment) if comment else pin.comment == comment_id for pin in pins)

    def allows_shown_sentence(self, text: str, article_id: str, basis: Container[str] | None = ()) -> bool:
        """Return whether a sentence that was chosen earlier may still be shown. `basis` is that of its day's seal."""
        if not text or not self.allows_article(article_id):
            return False
        article = self.store.article(article_id)
        if article and not self.is_as_sealed(article, text, basis):
            analysed = self.analyse(article)
            if not analysed or all(sentence.text != text for sentence in analysed.sentences):
                return False
        return not self.rules.forbids_quoting(text, article or Article(id=article_id, published=self.now))

    def allows_title(self, title: str, article_id: str) -> bool:
        """Return whether a title that was chosen earlier as a headline may still be shown."""
        article = self.store.article(article_id)
        if not self.allows_article(article_id) or (article and not (title_of(article) == title and is_news(article))):
            return False
        return not self.rules.forbids_quoting(title, article or Article(id=article_id, published=self.now))

    @staticmethod
    def is_as_sealed(article: Article, sentence: str, basis: Container[str] | None) -> bool:
        """Return whether the article is as its seal knew it. It is then not split again, as splitters may differ."""
        return (basis is None or (bool(basis) and text_hash(article) in basis)) and contains(article, sentence)

    def allows_shown_comment(self, shown: ShownComment, basis: Container[str] | None = ()) -> bool:
        """Return whether a comment that was chosen earlier may still be shown, as it was then."""
        if held := self.store.comment(shown.id):
            is_same = (held.text, held.author, held.article_id) == (shown.text, shown.author, shown.article_id)
            return is_same and self.allows_comment(held)
        # With its record gone, it counts as a pick unless its day is known to have featured others too.
        was_picked = not basis or basis_hash("mode", "picked") in basis
        stand_in = Comment(id=shown.id, published=self.now, text=shown.text, author=shown.author)
        stand_in = replace(stand_in, article_id=shown.article_id, editors_pick=was_picked)
        return bool(shown.text) and self.allows_comment(stand_in)


def contains(article: Article, sentence: str) -> bool:
    """Return whether the article has these characters in this order, whatever the spacing."""
    return any("".join(sentence.split()) in "".join(text.split()) for text in (article.text, article.title) if text)
