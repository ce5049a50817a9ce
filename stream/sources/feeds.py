"""A news feed, asked for again and again."""

import asyncio
import io
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from yarl import URL

from socialtl.formats.read import DateOrder, Hint, Listed, ReadOptions, read_records
from socialtl.formats.read.importers import is_json_feed
from socialtl.records import Article, Notice
from socialtl.records.codec import parse_json
from socialtl.records.times import Moment
from socialtl.text import decode
from stream.console import say
from stream.http_client import Client, Reply, RequestError, shown
from stream.input_report import InputReport
from stream.sources.ownership import Origin, Owners
from stream.sources.polling import Deliver

_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_ACCEPT = "application/rss+xml, application/atom+xml, application/feed+json, application/json, */*;q=0.5"
_COMMENT_OR_ELEMENT = re.compile(r"<!--.*?(?:-->|\Z)|<(?:[\w.-]+:)?(\w+)", re.S)
_TAGGER = "poll"  # the sender of a copy that only adds the operator's tags, and so gives no feed a right to it


@dataclass
class FeedSource:
    url: URL
    client: Client
    owners: Owners
    tags: Callable[[], tuple[str, ...]] = tuple  # asked for each answer, since a definition can change them
    date_order: DateOrder | None = None
    trusted: bool = False

    def __post_init__(self) -> None:
        self.name, self._origin = shown(self.url), Origin(self.url, self.trusted)
        self._conditions: dict[str, str] = {}
        self._body: bytes | None = None
        self._seen: set[Article | Notice] = set()
        self._built: dict[str, Moment] = {}  # for each whole item, when the answer was made

    async def round(self, deliver: Deliver) -> bool:
        reply = await self.client.request(self.url, {"Accept": _ACCEPT} | self._conditions)
        conditions = {asked: reply.headers[told] for told, asked in _CONDITIONS.items() if told in reply.headers}
        if reply.status == 304:
            self._conditions |= conditions
            return True
        report = InputReport()
        if reply.body != self._body:
            items = await asyncio.to_thread(self._articles, reply, report)
            if report.bad and not items:
                raise RequestError("nothing in the answer could be read")
            if fresh := self._fresh(items):
                await self._send(fresh, len(items), _is_syndicated(reply), deliver)
            self._seen = set(map(_without_blogs_time, items))
        self._body, self._conditions = reply.body, conditions  # only now, so that a failed delivery is fetched again
        return not report.bad

    def _fresh(self, items: list[Article | Notice]) -> list[Article | Notice]:
        """Return what has changed. A post comes with its blog, whose owner is its own."""
        fresh = {item for item in items if _without_blogs_time(item) not in self._seen}
        blogs = {item.part_of for item in fresh if isinstance(item, Article)}
        return [item for item in items if item in fresh or item.id in blogs]

    async def _send(self, fresh: list[Article | Notice], total: int, syndicated: bool, deliver: Deliver) -> None:
        async with self.owners.turn:
            await asyncio.to_thread(self.owners.catch_up)
            found = self.owners.sort(fresh, self._origin, syndicated)
            await deliver([self.owners.ranked(one, self._built) for one in found.own], self._origin.sender)
            await deliver([one for one in found.repeated if isinstance(one, Article) and one.events], _TAGGER)
        say(f"{self.name}: sent {len(found.own):,} new or changed, of {total:,}")
        if found.foreign:
            say(
                f"{self.name}: did not change articles that this feed is not known to have sent"
                f" ({len(found.foreign):,}, such as {found.foreign[0]:.200}). If they are its own, poll it with --trust"
            )

    def _articles(self, reply: Reply, report: InputReport) -> list[Article | Notice]:
        """Read the answer. Another site may send articles alone: no other type of record, and no tags of its own."""
        if reply.body.startswith(b"\x1f\x8b"):
            raise RequestError("the answer is a gzip file, whose size cannot be checked")
        options = ReadOptions(name=self.name, date_order=self.date_order, encoding=_stated_encoding(reply))
        results = list(report.sift(self.name, read_records(io.BytesIO(reply.body), options)))
        self._built = {one.id: one.built for one in results if isinstance(one, Listed)}
        found = [result for result in results if not isinstance(result, Hint)]
        tags = self.tags()
        items = [
            replace(item, events=tags) if isinstance(item, Article) else item
            for item in found
            if isinstance(item, Article | Notice) and item.type == "article"
        ]
        if len(items) < len(found):
            say(f"{self.name}: skipped what is not an article")
        return items


def _without_blogs_time(item: Article | Notice) -> Article | Notice:
    return replace(item, version=None) if isinstance(item, Article) and item.part_of else item


def _is_syndicated(reply: Reply) -> bool:
    """Return whether the answer is RSS, Atom or JSON Feed."""
    text = decode(reply.body).lstrip()
    if text.startswith("<"):
        root = next((found[1] for found in _COMMENT_OR_ELEMENT.finditer(text) if found[1]), None)
        return root in ("rss", "RDF", "feed", "entry")
    return isinstance(value := parse_json(text), dict) and "published" not in value and is_json_feed(value)


def _stated_encoding(reply: Reply) -> str | None:
    """Return the header's encoding, only for XML that declares none. Servers often put a wrong default there."""
    if reply.charset and reply.body.startswith(b"<") and b"encoding=" not in reply.body[:100]:
        with suppress(LookupError, ValueError):
            "".encode(reply.charset)
            return reply.charset
    return None
