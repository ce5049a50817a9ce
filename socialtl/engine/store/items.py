"""The newest version of every item that has reached one event, and whether it is taken down."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from datetime import UTC
from typing import Any, TypeVar

import orjson

from socialtl.engine.store.control import ControlState
from socialtl.engine.store.journal import Journal, read_versions, to_bytes
from socialtl.engine.store.paging import DiskStore, PagedDict
from socialtl.engine.store.takedowns import Notices, implies, is_hidden, notice_of
from socialtl.records import Article, Comment, Item, Version
from socialtl.records.items import HIDING, author_key
from socialtl.records.times import Moment, day_of
from socialtl.records.versions import is_dated, rank

Held = TypeVar("Held", Article, Comment)
STATUSES = "statuses"


class ItemStore:
    def __init__(self, event_id: str, control: ControlState, journal: Journal) -> None:
        self._event_id, self.control, self._journal = event_id, control, journal
        self.articles: PagedDict[str, Version[Article]] = _paged_versions(control.disk)
        self.comments: PagedDict[str, Version[Comment]] = _paged_versions(control.disk)
        self._threads = PagedDict[str, set[str]](
            control.disk, lambda ids: orjson.dumps(list(ids)), lambda data: set(orjson.loads(data))
        )
        self.statuses = Notices(journal, f"{event_id}/{STATUSES}", control.disk)  # what superseded versions said
        self.unconfirmed: set[str] = set()  # comments that stay down until the routers have found all their versions

    @classmethod
    def temporary(cls) -> "ItemStore":
        """Return a store of no event, with a control state of its own and no table."""
        return cls("", ControlState(journal := Journal(kept=False)), journal)

    def version(self, kind: str, item_id: str) -> Version[Item] | None:
        return (self.articles if kind == "article" else self.comments).get(item_id)

    def get(self, kind: str, item_id: str) -> Item | None:
        version = self.version(kind, item_id)
        return version.record if version else None

    def article(self, article_id: str | None) -> Article | None:
        version = self.articles.get(article_id) if article_id else None
        return version.record if version else None

    def comment(self, comment_id: str) -> Comment | None:
        version = self.comments.get(comment_id)
        return version.record if version else None

    def thread(self, article_id: str) -> Set[str]:
        """Return the ids of the comments on an article."""
        return self._threads.get(article_id) or frozenset()

    def written_by(self, author: str) -> list[Comment]:
        return [version.record for version in self.comments.tagged(author_key(author))]

    def __iter__(self) -> Iterator[Version[Item]]:
        yield from self.articles.scan()
        yield from self.comments.scan()

    def put(self, version: Version[Item]) -> None:
        item = version.record
        if isinstance(item, Article):
            self._put(self.articles, Version(item, version.arrival))
        elif (moved := self.control.moved(item.id)) or not item.article_id:
            self._put_moved([Version(item, version.arrival), *moved])
        else:
            self._put(self.comments, Version(item, version.arrival))

    def _put_moved(self, versions: list[Version[Comment]]) -> None:
        """Put versions of one comment. One that names no article takes that of the newest of the others."""
        named = [version for version in versions if version.record.article_id]
        home = max(named, key=rank).record if named else self.comment(versions[0].record.id)
        for comment, arrival in versions:
            placed = comment if comment.article_id or not home else replace(comment, article_id=home.article_id)
            self._put(self.comments, Version(placed, arrival))

    def _put(self, versions: PagedDict[str, Version[Held]], version: Version[Held]) -> None:
        remains: Any = self.control.what_remains(self._event_id, version.record)
        if remains is None:
            return
        version = version if remains is version.record else Version(remains, version.arrival)
        if current := versions.get(remains.id):
            version = self._merge(current, version)
            if version == current:
                return
            self._discard(current)
        item = version.record
        versions[item.id] = version
        self._journal.add(self.group_of(item), version.arrival, item)
        if isinstance(item, Comment) and item.article_id:
            self._edit_thread(item.article_id).add(item.id)

    def _merge(self, current: Version[Held], incoming: Version[Held]) -> Version[Held]:
        winner, loser = (incoming, current) if rank(incoming) >= rank(current) else (current, incoming)
        if loser.arrival != winner.arrival:
            self._note_status(winner, loser)
        record = winner.record
        if self._event_id in loser.record.events and self._event_id not in record.events:
            record = replace(record, events=(self._event_id,))  # tags accumulate
        if loser.record.keyed and not record.keyed:
            record = replace(record, keyed=True)
        return Version(record, winner.arrival)

    def _note_status(self, winner: Version[Held], loser: Version[Held]) -> None:
        """Keep what the losing version said, if it removes, lifts, or could lift were it delivered again."""
        if loser.record.status or (is_dated(loser.record) and rank(loser)[:2] == rank(winner)[:2]):
            said = Version(notice_of(loser.record), loser.arrival)
            if not implies(Version(notice_of(winner.record), winner.arrival), said):
                self.statuses.add(said)

    def _discard(self, version: Version[Item]) -> None:
        item = version.record
        del (self.articles if isinstance(item, Article) else self.comments)[item.id]
        self._journal.drop(self.group_of(item), version.arrival)
        if isinstance(item, Comment) and item.article_id:
            self._edit_thread(item.article_id).discard(item.id)

    def _edit_thread(self, article_id: str) -> set[str]:
        ids: set[str] = self._threads.get(article_id) or set()
        self._threads[article_id] = ids
        return ids

    def scrub(self, item: Item) -> None:
        """Apply the erasures to an item that is held."""
        is_erased = self.control.what_remains(self._event_id, item) is not item
        if is_erased and (version := self.version(item.type, item.id)):
            self._discard(version)
            self.put(version)

    def page_out(self, kind: str, ids: Sequence[str]) -> None:
        self.statuses.page_out(kind, ids)
        for versions in (self.articles, self._threads) if kind == "article" else (self.comments,):
            versions.page_out(ids)

    def is_down(self, kind: str, item_id: str) -> bool:
        """Return whether a removal holds. That can be known of an item that is not here."""
        if kind == "comment" and item_id in self.unconfirmed:
            return True
        notices = self.control.notices.on(kind, item_id) + self.statuses.on(kind, item_id)
        version = self.version(kind, item_id)
        if not version:
            return is_hidden(None, notices) or self.control.decisions.erases(self._event_id, kind, item_id)
        return is_hidden(version, notices) if notices else version.record.status in HIDING

    def embargoes(self, article_id: str) -> list[Moment]:
        article = self.article(article_id)
        return list(filter(None, (article.embargoed if article else None, self.control.notices.embargo(article_id))))

    def group_of(self, item: Item) -> str:
        return f"{self._event_id}/{day_of(item.published, UTC)}"


def _paged_versions(disk: DiskStore) -> PagedDict[str, Any]:
    def writer_of(version: Version[Item]) -> str | None:
        item = version.record
        return author_key(item.writer) if isinstance(item, Comment) and item.writer else None

    return PagedDict(disk, lambda version: to_bytes([version]), lambda line: read_versions(line)[0], writer_of)
