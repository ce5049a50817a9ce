"""The newest copy of every item that has reached one event, and whether it is taken down."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date
from typing import TypeVar

from socialtl.engine.copies import Copy, rank
from socialtl.engine.journal import Journal
from socialtl.engine.ledger import Item, Ledger
from socialtl.engine.notices import Notices, implies, is_hidden, notice_of
from socialtl.records import Article, Comment
from socialtl.records.items import HIDING
from socialtl.records.times import Moment, day_of

Held = TypeVar("Held", Article, Comment)
STATUSES = "statuses"


class Holdings:
    def __init__(self, event_id: str, ledger: Ledger, journal: Journal) -> None:
        self._event_id, self._ledger, self._journal = event_id, ledger, journal
        self.articles: dict[str, Copy[Article]] = {}
        self.comments: dict[str, Copy[Comment]] = {}
        self.threads: defaultdict[str, set[str]] = defaultdict(set)  # the comments on each article
        self.statuses = Notices(journal, f"{event_id}/{STATUSES}")  # what superseded copies said

    def _copy(self, kind: str, item_id: str) -> Copy[Item] | None:
        return (self.articles if kind == "article" else self.comments).get(item_id)

    def get(self, kind: str, item_id: str) -> Item | None:
        copy = self._copy(kind, item_id)
        return copy.record if copy else None

    def arrival_of(self, item: Item) -> int | None:
        copy = self._copy(item.type, item.id)
        return copy.arrival if copy else None

    def __iter__(self) -> Iterator[Copy[Item]]:
        yield from self.articles.values()
        yield from self.comments.values()

    def put(self, copy: Copy[Item]) -> None:
        item = self._ledger.what_remains(self._event_id, copy.record)
        if isinstance(item, Article):
            self._put(self.articles, Copy(item, copy.arrival))
        elif item:
            self._put(self.comments, Copy(item, copy.arrival))

    def _put(self, shelf: dict[str, Copy[Held]], copy: Copy[Held]) -> None:
        current = shelf.get(copy.record.id)
        if current:
            copy = self._merge(current, copy)
            if copy is current:
                return
            self.discard(current.record)
        item = copy.record
        shelf[item.id] = copy
        self._journal.add(self.group_of(item), copy.arrival, item)
        if isinstance(item, Comment) and item.article_id:
            self.threads[item.article_id].add(item.id)

    def _merge(self, current: Copy[Held], incoming: Copy[Held]) -> Copy[Held]:
        winner, loser = (incoming, current) if rank(incoming) > rank(current) else (current, incoming)
        if loser.record.status and loser.arrival != winner.arrival and not implies(winner, loser):
            self.statuses.add(Copy(notice_of(loser.record), loser.arrival))
        if self._event_id in loser.record.events and self._event_id not in winner.record.events:
            return Copy(replace(winner.record, events=(self._event_id,)), winner.arrival)  # tags accumulate
        return winner

    def discard(self, item: Item) -> None:
        arrival = (self.articles if isinstance(item, Article) else self.comments).pop(item.id).arrival
        self._journal.drop(self.group_of(item), arrival)
        if isinstance(item, Comment) and item.article_id:
            self.threads[item.article_id].discard(item.id)

    def scrub(self, item: Item) -> None:
        """Apply the erasures to an item that is held."""
        if self._ledger.what_remains(self._event_id, item) is not item:
            copy = self.articles[item.id] if isinstance(item, Article) else self.comments[item.id]
            self.discard(item)
            self.put(copy)

    def is_down(self, kind: str, item_id: str) -> bool:
        """Whether a removal holds. That can be known of an item that is not here."""
        notices = self._ledger.notices.on(kind, item_id) + self.statuses.on(kind, item_id)
        copy = self._copy(kind, item_id)
        if not copy:
            return is_hidden(notices) or self._ledger.decisions.erases(self._event_id, kind, item_id)
        return is_hidden([copy, *notices]) if notices else copy.record.status in HIDING

    def embargoes(self, article: Article) -> list[Moment]:
        return [moment for moment in (article.embargoed, self._ledger.notices.embargo(article.id)) if moment]

    def group_of(self, item: Item) -> str:
        day: date = day_of(item.published, UTC)
        return f"{self._event_id}/{day}"
