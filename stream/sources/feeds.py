"""A news feed, asked for again and again."""

import asyncio
import io
from contextlib import suppress
from dataclasses import replace

from yarl import URL

from socialtl.formats.linking import linked
from socialtl.formats.reader import read_records
from socialtl.formats.reading import DateOrder, Reading
from socialtl.records import Article, Notice, Record
from stream.cli.console import say
from stream.cli.findings import Findings
from stream.sources.http import Client, Reply, SourceError, shown
from stream.sources.rounds import Deliver

_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_ACCEPT = "application/rss+xml, application/atom+xml, application/feed+json, application/json, */*;q=0.5"


class FeedSource:
    def __init__(self, url: URL, client: Client, tags: tuple[str, ...] = (), date_order: DateOrder | None = None):
        self.name = shown(url)
        self._url = url
        self._client = client
        self._tags = tags
        self._date_order = date_order
        self._conditions: dict[str, str] = {}
        self._body: bytes | None = None
        self._sent: set[Record] = set()

    async def round(self, deliver: Deliver) -> bool:
        reply = await self._client.request(self._url, {"Accept": _ACCEPT} | self._conditions)
        if reply.status == 304 or reply.body == self._body:
            return True
        findings = Findings()
        records = await asyncio.to_thread(self._articles, reply, findings)
        if findings.bad and not records:
            raise SourceError("nothing in the answer could be read")
        if fresh := [record for record in records if record not in self._sent]:
            await deliver(fresh)
            say(f"{self.name}: sent {len(fresh):,} new or changed, of {len(records):,}")
        # Only now, so that a failed delivery is fetched again.
        self._body, self._sent = reply.body, set(records)
        self._conditions = {asked: reply.headers[told] for told, asked in _CONDITIONS.items() if told in reply.headers}
        return not findings.bad

    def _articles(self, reply: Reply, findings: Findings) -> list[Record]:
        """Another site's server gives articles alone: no decisions, no definitions, and no tags of its own."""
        if reply.body.startswith(b"\x1f\x8b"):
            raise SourceError("the answer is a gzip file, whose size cannot be checked")
        reading = Reading(name=self.name, date_order=self._date_order, encoding=_stated_encoding(reply))
        found = list(linked(findings.sift(self.name, read_records(io.BytesIO(reply.body), reading))))
        records: list[Record] = [
            replace(item, events=self._tags) if isinstance(item, Article) else item
            for item in found
            if isinstance(item, Article | Notice) and item.type == "article"
        ]
        if len(records) < len(found):
            say(f"{self.name}: skipped what is not an article")
        return records


def _stated_encoding(reply: Reply) -> str | None:
    """The header's, for XML that declares none. Servers often put a wrong default there."""
    if reply.charset and reply.body.startswith(b"<") and b"encoding=" not in reply.body[:100]:
        with suppress(LookupError, ValueError):
            "".encode(reply.charset)
            return reply.charset
    return None
