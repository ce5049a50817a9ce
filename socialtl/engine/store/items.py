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
from socialtl.records.items import HIDING, POST_MARK, author_key
from socialtl.records.times import Moment, day_of
from socialtl.records.versions import Rank, is_dated, rank

Held = TypeVar("Held", Article, Comment)
STATUSES = "statuses"


class ItemStore:
    def __init__(self, event_id: str, control: ControlState, journal: Journal) -> None:
        self._event_id, self.control, self._journal = event_id, control, journal
        self.articles: PagedDict[str, Version[Article]] = _paged_versions(control.disk)
        self.comments: PagedDict[str, Version[Comment]] = _paged_versions(control.disk)
        self._threads, self._posts = _paged_ids(control.disk), _paged_ids(control.disk)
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

    def posts(self, blog_id: str) -> Set[str]:
        return self._posts.get(blog_id) or frozenset()

    def is_blog(self, article_id: str | None) -> bool:
        return article_id is not None and bool(
            self.posts(article_id) or ((one := self.article(article_id)) and one.live)
        )

    def dated_by(self, comment: Comment) -> Item:
        """Return the item that gives a comment its day: its article or, on none or on a live blog, itself."""
        article = self.article(comment.article_id)
        return comment if not article or article.live or self.posts(article.id) else article

    def names(self, kind: str, item_id: str) -> tuple[str, ...]:
        """Return the ids by which a takedown covers an item. A post that is not held may show its blog's in its own."""
        if kind == "comment":
            return (item_id,)
        if article := self.article(item_id):
            return article.names
        return (item_id, blog) if (blog := item_id.rpartition(POST_MARK)[0]) else (item_id,)

    def is_erased(self, event_id: str, kind: str, item_id: str) -> bool:
        return any(self.control.is_erased(event_id, kind, name) for name in self.names(kind, item_id))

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
        self._siblings(item).add(item.id)

    def _merge(self, current: Version[Held], incoming: Version[Held]) -> Version[Held]:
        winner, loser = (incoming, current) if _precedence(incoming) >= _precedence(current) else (current, incoming)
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
        self._siblings(item).discard(item.id)

    def _siblings(self, item: Item) -> set[str]:
        """Return, for editing, the ids of the comments on the same article or of the posts of the same blog."""
        index, key = (self._threads, item.article_id) if isinstance(item, Comment) else (self._posts, item.part_of)
        ids: set[str] = (index.get(key) if key else None) or set()
        if key:
            index[key] = ids
        return ids

    def scrub(self, item: Item) -> None:
        """Apply the erasures to an item that is held."""
        is_erased = self.control.what_remains(self._event_id, item) is not item
        if is_erased and (version := self.version(item.type, item.id)):
            self._discard(version)
            self.put(version)

    def page_out(self, kind: str, ids: Sequence[str]) -> None:
        self.statuses.page_out(kind, ids)
        for versions in (self.articles, self._threads, self._posts) if kind == "article" else (self.comments,):
            versions.page_out(ids)

    def is_down(self, kind: str, item_id: str) -> bool:
        """Return whether a removal holds, of the item or its blog. That can be known of an item that is not here."""
        if kind == "comment":
            return self._is_removed(kind, item_id)
        return any(self._is_removed(kind, name) for name in self.names(kind, item_id))

    def _is_removed(self, kind: str, item_id: str) -> bool:
        if kind == "comment" and item_id in self.unconfirmed:
            return True
        notices = self.control.notices.on(kind, item_id) + self.statuses.on(kind, item_id)
        version = self.version(kind, item_id)
        if not version:
            return is_hidden(None, notices) or self.control.decisions.erases(self._event_id, kind, item_id)
        return is_hidden(version, notices) if notices else version.record.status in HIDING

    def embargoes(self, article_id: str) -> list[Moment]:
        names = self.names("article", article_id)
        own = (article.embargoed for article in map(self.article, names) if article)
        return list(filter(None, (*own, *map(self.control.notices.embargo, names))))

    def group_of(self, item: Item) -> str:
        return f"{self._event_id}/{day_of(item.published, UTC)}"


def _precedence(version: Version[Item]) -> tuple[bool, Rank]:
    """Rank a version. A blog's copy with only its latest posts leaves in place the text that it once had."""
    item = version.record
    return not (isinstance(item, Article) and item.live == "latest" and not item.text), rank(version)


def _paged_ids(disk: DiskStore) -> PagedDict[str, set[str]]:
    return PagedDict(disk, lambda ids: orjson.dumps(list(ids)), lambda data: set(orjson.loads(data)))


def _paged_versions(disk: DiskStore) -> PagedDict[str, Any]:
    def writer_of(version: Version[Item]) -> str | None:
        item = version.record
        return author_key(item.writer) if isinstance(item, Comment) and item.writer else None

    return PagedDict(disk, lambda version: to_bytes([version]), lambda line: read_versions(line)[0], writer_of)
