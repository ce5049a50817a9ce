"""Which articles a polled feed may write, and under which ids.

An id proves nothing, since a feed can write any. So a feed's right to one comes from the address that it is fetched
from, or from having sent that article first.
"""

import asyncio
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from yarl import URL

from socialtl.formats.read import DatedCopies, address_key, derived_id
from socialtl.records import Article, Notice, Record, limits
from socialtl.records.items import HIDING, POST_MARK
from socialtl.records.times import Moment
from stream.sources.takedowns import Takedowns, digest_of
from stream.storage.interface import NEWSROOM, Sent

_SCOPE = "polled:"
_SECRET = re.compile(r"key$|token|secret|signature|^sig$|^auth$|password", re.I)
_FEED_HOST = re.compile(r"^(?:www|feeds?|rss)\.(?=.+\.)")
_SITE_IN_ID = re.compile(r"(?:https?://(?:www\.)?|tag:(?:www\.)?)?([a-z\d.-]+)(?:[/:,?#]|$)", re.I)


class Origin:
    """A feed, as its operator names it."""

    def __init__(self, url: URL, trusted: bool = False) -> None:
        self.trusted = trusted
        # A hash, as ids are public and an address may not be. A new key or scheme makes no new feed.
        lasting = url.with_query([pair for pair in url.query.items() if not _SECRET.search(pair[0])])
        self.sender = _SCOPE + derived_id(address_key(str(lasting)))
        host = url.raw_host or ""
        self._sites = {host, _FEED_HOST.sub("", host)} if "." in host else set()

    def is_site_of(self, item_id: str) -> bool:
        return bool((found := _SITE_IN_ID.match(item_id)) and found[0] != found[1] and found[1].lower() in self._sites)

    def scoped(self, item_id: str) -> str:
        whole = f"{self.sender}:{item_id}"
        return whole if len(whole) <= limits.ID_CHARACTERS else f"{self.sender}:{derived_id(item_id)}"


@dataclass
class SortedItems:
    own: list[Record] = field(default_factory=list)
    repeated: list[Record] = field(default_factory=list)  # exact copies of what another has sent
    foreign: list[str] = field(default_factory=list)  # the ids of others' articles that the feed would have changed


class Owners:
    """Who sent each article, for all the feeds of a process. Hold `turn` from `catch_up` until `sort` is stored."""

    def __init__(self, history: Callable[[], Iterable[Sent]]) -> None:
        self.turn = asyncio.Lock()
        self._history = history
        self._copies: dict[str, dict[str, tuple[int, bytes]]] = {}  # by id and sender: the last arrival and digest
        self._senders: set[str] = set()
        self._takedowns, self._dated = Takedowns(), DatedCopies()

    def catch_up(self) -> None:
        for sent in self._history():
            item, sender, arrival = sent
            if item.type == "article":
                self._senders.add(sender)
                self._takedowns.add(sent)
            if isinstance(item, Article):
                self._dated.add(item)
                known = self._copies.setdefault(item.id, {})
                known[sender] = max(known.get(sender, (-1, b"")), (arrival, _content(item)))

    def sort(self, items: Iterable[Article | Notice], origin: Origin, syndicated: bool) -> SortedItems:
        """Sort items by owner. The ids of `syndicated` feeds (RSS, Atom, JSON Feed) are taken to be unique."""
        result, claimed = SortedItems(), set()
        names: dict[str, str | None] = {}  # the id under which each item is sent, if it is
        for item in items:
            given = item.id
            names[given] = None
            blog = item.part_of if isinstance(item, Article) else given.rpartition(POST_MARK)[0]
            if blog in names and not names[blog]:
                continue
            if blog and isinstance(item, Article):  # or a feed could add posts to another's blog
                is_own = self._owns(origin, blog)
                item = replace(item, part_of=names.get(blog) or (blog if is_own else origin.scoped(blog)))
            if item.id in claimed or self._owns(origin, item.id) or (syndicated and self._may_claim(origin, item)):
                claimed.add(item.id)
            elif origin.scoped(item.id) in self._copies:
                item = replace(item, id=origin.scoped(item.id))
            elif self._repeats(item):
                if item.status not in HIDING and not self._takedowns.on(item.id):
                    result.repeated.append(item)
                continue
            else:
                if syndicated or item.id in self._copies:
                    result.foreign.append(item.id)
                if syndicated or (isinstance(item, Article) and self._takedowns.on(item.id)):
                    continue  # under a new id, an article that was taken down would be back
                item = replace(item, id=origin.scoped(item.id))
            names[given] = item.id
            if spared := self._takedowns.spared(item, origin.sender):
                result.own.append(spared)
        return result

    def ranked(self, record: Record, built: Mapping[str, Moment]) -> Record:
        """Return a feed's copy so that it replaces an older one from an export. `built` has the feed's time by id."""
        if isinstance(record, Article) and record.id in built:
            return self._dated.overtaken_by(record, built[record.id])
        return record

    def _owns(self, origin: Origin, item_id: str) -> bool:
        if origin.trusted or origin.is_site_of(item_id):
            return True
        known = self._copies.get(item_id, {})
        if origin.sender not in known:
            return False
        own, newsrooms = known[origin.sender], known.get(NEWSROOM)
        return newsrooms is None or newsrooms[0] < own[0] or newsrooms[1] == own[1]

    def _may_claim(self, origin: Origin, item: Article | Notice) -> bool:
        if isinstance(item, Notice) or item.status in HIDING or item.embargoed or item.id.startswith(_SCOPE):
            return False
        if item.id not in self._copies:
            return True
        # At its first round, a feed takes over what was loaded from it with no sender's name.
        return origin.sender not in self._senders and self._copies[item.id].keys() == {NEWSROOM} and self._repeats(item)

    def _repeats(self, item: Article | Notice) -> bool:
        known = self._copies.get(item.id)
        return isinstance(item, Article) and known is not None and max(known.values())[1] == _content(item)


def _content(article: Article) -> bytes:
    return digest_of(replace(article, events=()))
