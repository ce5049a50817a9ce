"""The newest copy of every item that has reached one event, and whether it is taken down."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from datetime import UTC
from typing import Any, TypeVar

import orjson

from socialtl.engine.copies import Copy, is_dated, rank
from socialtl.engine.journal import Journal, read_copies, to_bytes
from socialtl.engine.ledger import Item, Ledger
from socialtl.engine.notices import Notices, implies, is_hidden, notice_of
from socialtl.engine.paging import DiskStore, PagedDict
from socialtl.records import Article, Comment
from socialtl.records.items import HIDING, author_key
from socialtl.records.times import Moment, day_of

Held = TypeVar("Held", Article, Comment)
STATUSES = "statuses"


class Holdings:
    def __init__(self, event_id: str, ledger: Ledger, journal: Journal) -> None:
        self._event_id, self.ledger, self._journal = event_id, ledger, journal
        self.articles: PagedDict[str, Copy[Article]] = _paged_copies(ledger.store)
        self.comments: PagedDict[str, Copy[Comment]] = _paged_copies(ledger.store)
        self._threads = PagedDict[str, set[str]](
            ledger.store, lambda ids: orjson.dumps(list(ids)), lambda data: set(orjson.loads(data))
        )
        self.statuses = Notices(journal, f"{event_id}/{STATUSES}", ledger.store)  # what superseded copies said
        self.unconfirmed: set[str] = set()  # comments that stay down until the routers have found all their copies

    def copy(self, kind: str, item_id: str) -> Copy[Item] | None:
        found: Copy[Item] | None = (self.articles if kind == "article" else self.comments).get(item_id)
        return found

    def get(self, kind: str, item_id: str) -> Item | None:
        copy = self.copy(kind, item_id)
        return copy.record if copy else None

    def article(self, article_id: str | None) -> Article | None:
        copy = self.articles.get(article_id) if article_id else None
        return copy.record if copy else None

    def comment(self, comment_id: str) -> Comment | None:
        copy = self.comments.get(comment_id)
        return copy.record if copy else None

    def thread(self, article_id: str) -> Set[str]:
        """Return the ids of the comments on an article."""
        ids: Set[str] = self._threads.get(article_id, frozenset())
        return ids

    def written_by(self, author: str) -> list[Comment]:
        return [copy.record for copy in self.comments.tagged(author_key(author))]

    def __iter__(self) -> Iterator[Copy[Item]]:
        yield from self.articles.scan()
        yield from self.comments.scan()

    def put(self, copy: Copy[Item]) -> None:
        item = copy.record
        if isinstance(item, Article):
            self._put(self.articles, Copy(item, copy.arrival))
        elif (moved := self.ledger.moved(item.id)) or not item.article_id:
            self._put_moved([Copy(item, copy.arrival), *moved])
        else:
            self._put(self.comments, Copy(item, copy.arrival))

    def _put_moved(self, copies: list[Copy[Comment]]) -> None:
        """A copy that names no article stays with the article that the newest of the others names."""
        named = [copy for copy in copies if copy.record.article_id]
        home = max(named, key=rank).record if named else self.comment(copies[0].record.id)
        for comment, arrival in copies:
            placed = comment if comment.article_id or not home else replace(comment, article_id=home.article_id)
            self._put(self.comments, Copy(placed, arrival))

    def _put(self, shelf: PagedDict[str, Copy[Held]], copy: Copy[Held]) -> None:
        remains: Any = self.ledger.what_remains(self._event_id, copy.record)
        if remains is None:
            return
        copy = copy if remains is copy.record else Copy(remains, copy.arrival)
        if current := shelf.get(remains.id):
            copy = self._merge(current, copy)
            if copy == current:
                return
            self._discard(current)
        item = copy.record
        shelf[item.id] = copy
        self._journal.add(self.group_of(item), copy.arrival, item)
        if isinstance(item, Comment) and item.article_id:
            self._edit_thread(item.article_id).add(item.id)

    def _merge(self, current: Copy[Held], incoming: Copy[Held]) -> Copy[Held]:
        winner, loser = (incoming, current) if rank(incoming) >= rank(current) else (current, incoming)
        if loser.arrival != winner.arrival:
            self._note_status(winner, loser)
        record = winner.record
        if self._event_id in loser.record.events and self._event_id not in record.events:
            record = replace(record, events=(self._event_id,))  # tags accumulate
        if loser.record.keyed and not record.keyed:
            record = replace(record, keyed=True)
        return Copy(record, winner.arrival)

    def _note_status(self, winner: Copy[Held], loser: Copy[Held]) -> None:
        """Keep what the losing copy said, if it removes, lifts, or could lift were it delivered again."""
        if loser.record.status or (is_dated(loser.record) and rank(loser)[:2] == rank(winner)[:2]):
            said = Copy(notice_of(loser.record), loser.arrival)
            if not implies(Copy(notice_of(winner.record), winner.arrival), said):
                self.statuses.add(said)

    def _discard(self, copy: Copy[Item]) -> None:
        item = copy.record
        del (self.articles if isinstance(item, Article) else self.comments)[item.id]
        self._journal.drop(self.group_of(item), copy.arrival)
        if isinstance(item, Comment) and item.article_id:
            self._edit_thread(item.article_id).discard(item.id)

    def _edit_thread(self, article_id: str) -> set[str]:
        ids: set[str] = self._threads.get(article_id) or set()
        self._threads[article_id] = ids
        return ids

    def scrub(self, item: Item) -> None:
        """Apply the erasures to an item that is held."""
        if self.ledger.what_remains(self._event_id, item) is not item and (copy := self.copy(item.type, item.id)):
            self._discard(copy)
            self.put(copy)

    def page_out(self, kind: str, ids: Sequence[str]) -> None:
        self.statuses.page_out(kind, ids)
        for shelf in (self.articles, self._threads) if kind == "article" else (self.comments,):
            shelf.page_out(ids)

    def is_down(self, kind: str, item_id: str) -> bool:
        """Whether a removal holds. That can be known of an item that is not here."""
        if kind == "comment" and item_id in self.unconfirmed:
            return True
        notices = self.ledger.notices.on(kind, item_id) + self.statuses.on(kind, item_id)
        copy = self.copy(kind, item_id)
        if not copy:
            return is_hidden(None, notices) or self.ledger.decisions.erases(self._event_id, kind, item_id)
        return is_hidden(copy, notices) if notices else copy.record.status in HIDING

    def embargoes(self, article_id: str) -> list[Moment]:
        article = self.article(article_id)
        return [moment for moment in (article and article.embargoed, self.ledger.notices.embargo(article_id)) if moment]

    def group_of(self, item: Item) -> str:
        return f"{self._event_id}/{day_of(item.published, UTC)}"


def _paged_copies(store: DiskStore) -> PagedDict[str, Any]:
    def writer_of(copy: Copy[Item]) -> str | None:
        return author_key(copy.record.writer) if isinstance(copy.record, Comment) and copy.record.writer else None

    return PagedDict(store, lambda copy: to_bytes([copy]), lambda line: read_copies(line)[0], writer_of)
