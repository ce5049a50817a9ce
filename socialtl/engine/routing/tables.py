"""A router's four tables: routes, comments' locations, backfill requests, and comments that wait for their article."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Set
from hashlib import blake2b
from typing import Any, NamedTuple
from zlib import crc32

from socialtl.engine.store import DiskStore, Journal, PagedDict
from socialtl.records import Article, Comment, Item, Version
from socialtl.records.versions import time_of

ROUTES_GROUP = "routes"
EVERYWHERE = "/all"  # in place of an event: every partition of the events. No event can have this id
_NOWHERE: frozenset[str] = frozenset()

LOCATIONS_GROUP = "sightings"
_SEVERAL = 2**32  # in place of an article's hash

REQUESTS_GROUP = "debts"
FINGERPRINTS = "/fingerprints"  # in place of an event: the route's article is banned, and every version is wanted

WAITING_GROUP = "waiting"
MOST_WAITING = 100_000
MOST_CHARACTERS = 50_000_000


def article_route(article_id: str) -> int:
    return _hash(article_id, b"article")


def comment_route(comment_id: str) -> int:
    return _hash(comment_id, b"comment")


def route_of(item: Item) -> int:
    """Return an item's route. An article and its comments share one, and a comment on no article has its own."""
    if isinstance(item, Article):
        return article_route(item.id)
    return article_route(item.article_id) if item.article_id else comment_route(item.id)


def routes_of(item: Item) -> tuple[int, ...]:
    """Return an item's own route and, for a post, its blog's too."""
    return (
        (route_of(item), article_route(item.part_of))
        if isinstance(item, Article) and item.part_of
        else (route_of(item),)
    )


def _hash(name: str, kind: bytes) -> int:
    return int.from_bytes(blake2b(name.encode(), digest_size=11, person=kind).digest())


class Routes:
    """Rows only grow, so stored ones can be merged in any order and are never rewritten."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._reached: dict[int, frozenset[str]] = {}
        self._since: dict[int, int] = {}
        self._awaited: set[int] = set()  # comments have passed, and the article has not
        self._shared: dict[frozenset[str], frozenset[str]] = {}

    def reached(self, route: int) -> frozenset[str]:
        return self._reached.get(route, _NOWHERE)

    def since(self, route: int) -> int | None:
        """Return the earliest arrival time of a record that passed on this route and was not kept here."""
        return self._since.get(route)

    def has_article(self, route: int) -> bool:
        return route in self._since and route not in self._awaited

    def extend(self, route: int, events: Set[str], since: int | None = None, *, awaited: bool = False) -> None:
        before = self._row(route)
        if not events <= self.reached(route):
            reached = self.reached(route) | events
            self._reached[route] = self._shared.setdefault(reached, reached)
        if since is not None:
            if not awaited:
                self._awaited.discard(route)
            elif route not in self._since:
                self._awaited.add(route)
            self._since[route] = min(since, self._since.get(route, since))
        if (row := self._row(route)) != before:
            self._journal.add(ROUTES_GROUP, route, [sorted(row[0]), *row[1:]])

    def load(self, route: int, row: list[Any]) -> None:
        self.extend(route, set(row[0]), row[1], awaited=row[2])

    def _row(self, route: int) -> tuple[frozenset[str], int | None, bool]:
        return self.reached(route), self._since.get(route), route in self._awaited


class CommentLocation(NamedTuple):
    route: int  # the comment's own
    article: int  # a hash of the id that this version names
    time: int


def locations_of(items: Iterable[Version[Item]]) -> Iterator[CommentLocation]:
    for item, arrival in items:
        if isinstance(item, Comment):
            yield CommentLocation(comment_route(item.id), crc32((item.article_id or "").encode()), time_of(arrival))


class CommentLocations:
    """The article that each comment names. Stored rows can be merged in any order, and are never rewritten."""

    def __init__(self, journal: Journal, most_in_memory: int | None) -> None:
        self._journal = journal
        self._rows = PagedDict[bytes, int](DiskStore(), b"%x".__mod__, lambda row: int(row, 16), most=most_in_memory)

    def add(self, location: CommentLocation) -> int | None:
        """Note a location. If the comment has moved, return the time since which events may have missed a version."""
        route, article, time = location
        known = self._rows.get(key := route.to_bytes(11))
        first, home = (time, article) if known is None else divmod(known, 2 * _SEVERAL)
        merged = min(first, time), home if home == article else _SEVERAL
        if (row := merged[0] * 2 * _SEVERAL + merged[1]) != known:
            self._rows[key] = row
            self._journal.add(LOCATIONS_GROUP, route, [merged[1], merged[0]])
        if merged[1] != _SEVERAL:
            return None
        return time if home == _SEVERAL else merged[0]

    def has_moved(self, route: int) -> bool:
        return bool((self._rows.get(route.to_bytes(11)) or 0) & _SEVERAL)


class BackfillRequest(NamedTuple):
    """A request to send `events` the records of one route since a time or, with no route, all that they match."""

    events: frozenset[str]
    route: int | None = None
    since: int = 0


class BackfillRequests:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._next_number = 0
        self.open: dict[int, BackfillRequest] = {}

    def request(self, events: Set[str], route: int | None = None, since: int = 0) -> None:
        if not events:
            return
        row = [sorted(events), None if route is None else f"{route:x}", since]
        self._journal.add(REQUESTS_GROUP, self._next_number, row)
        self.open[self._next_number] = BackfillRequest(frozenset(events), route, since)
        self._next_number += 1

    def load(self, number: int, row: list[Any]) -> None:
        self.open[number] = BackfillRequest(frozenset(row[0]), None if row[1] is None else int(row[1], 16), row[2])
        self._next_number = max(self._next_number, number + 1)

    def complete(self, number: int) -> None:
        del self.open[number]
        self._journal.drop(REQUESTS_GROUP, number)


class WaitingComments:
    def __init__(self, journal: Journal, most: int) -> None:
        self._journal, self._most = journal, most
        self._comments: OrderedDict[int, Comment] = OrderedDict()
        self._by_article: defaultdict[str | None, set[int]] = defaultdict(set)
        self._characters = 0

    def __len__(self) -> int:
        return len(self._comments)

    def add(self, version: Version[Comment]) -> None:
        comment, arrival = version
        if arrival not in self._comments:
            self._comments[arrival] = comment
            self._by_article[comment.article_id].add(arrival)
            self._characters += len(comment.text)
            self._journal.add(WAITING_GROUP, arrival, comment)

    def overflow(self) -> Iterator[Version[Comment]]:
        """Remove the comments that have waited longest, until the rest are within the limits."""
        while len(self._comments) > self._most or self._characters > MOST_CHARACTERS:
            yield self._remove(next(iter(self._comments)))

    def of(self, article_id: str) -> list[Version[Comment]]:
        return [Version(self._comments[arrival], arrival) for arrival in sorted(self._by_article.get(article_id, ()))]

    def release(self, article_id: str) -> list[Version[Comment]]:
        return [self._remove(version.arrival) for version in self.of(article_id)]

    def scrub(self, what_remains: Callable[[Comment], object], ids: Container[str] | None = None) -> None:
        """Apply the erasures to the comments with these ids, or to all."""
        for arrival, comment in [pair for pair in self._comments.items() if ids is None or pair[1].id in ids]:
            if (remains := what_remains(comment)) is not comment:
                self._remove(arrival)
                if isinstance(remains, Comment):
                    self.add(Version(remains, arrival))

    def _remove(self, arrival: int) -> Version[Comment]:
        comment = self._comments.pop(arrival)
        self._characters -= len(comment.text)
        siblings = self._by_article[comment.article_id]
        siblings.remove(arrival)
        if not siblings:
            del self._by_article[comment.article_id]
        self._journal.drop(WAITING_GROUP, arrival)
        return Version(comment, arrival)
