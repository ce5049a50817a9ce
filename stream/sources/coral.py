"""A Coral installation's comments, and every later change to them.

Coral's webhooks announce new comments but no moderation, so this asks its GraphQL API. Each round reads the last hour,
and the comments that timelines now show, at any age. Now and then a sweep reads the last days.
"""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from hashlib import blake2b
from typing import Protocol

from socialtl.formats.importers.coral import ID_SCOPE, read_coral
from socialtl.formats.linking import Directory
from socialtl.formats.reader import result_of
from socialtl.formats.reading import Alias, Fields, Reading
from socialtl.records import Article, Comment, Notice, Record, dump_record
from socialtl.records.items import HIDING
from stream.cli.console import say
from stream.cli.findings import Findings
from stream.sources.coral_api import CoralApi
from stream.sources.http import shown
from stream.sources.rounds import Deliver

RECENT = timedelta(hours=1)


class Newsroom(Protocol):
    """What the topics say."""

    def new_articles(self) -> Iterable[Article]:
        """Those that have arrived since the last call."""

    def shown_comments(self) -> Iterable[str]:
        """The ids of the comments in current entries."""


class CoralSource:
    def __init__(
        self,
        api: CoralApi,
        newsroom: Newsroom,
        window: timedelta,
        sweep_every: timedelta,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        self.name = shown(api.url)
        self._api = api
        self._newsroom = newsroom
        self._window = window
        self._sweep_every = sweep_every
        self._clock = clock
        self._directory = Directory()
        self._sent: dict[str, bytes] = {}
        self._swept: datetime | None = None

    async def round(self, deliver: Deliver) -> bool:
        now = self._clock()
        last = self._swept or now
        sweeping = self._swept is None or now - last >= self._sweep_every
        since = last - (self._window if sweeping else min(RECENT, self._window))  # so an outage leaves no gap
        ids = await asyncio.to_thread(self._catch_up)
        findings, seen, homeless, count = Findings(), set(), set(), 0
        for pages in (self._api.pages_of(ids), self._api.pages_since(since)):
            async for nodes in pages:
                digests = {}
                fresh: list[Record] = []
                for record in self._records(nodes, findings):
                    seen.add(record.id)
                    if isinstance(record, Comment) and not self._directory.knows(record.article_id):
                        homeless.add(record.id)
                    elif (digest := _digest(record)) != self._sent.get(record.id):
                        digests[record.id] = digest
                        fresh.append(record)
                await deliver(fresh)
                self._sent |= digests
                count += len(fresh)
        if sweeping:
            self._swept = now
            self._sent = {name: digest for name, digest in self._sent.items() if name in seen}
        if count or sweeping:
            waiting = f"; {len(homeless):,} wait for their article to reach the topic" if homeless else ""
            say(f"{self.name}: sent {count:,} new or changed, of {len(seen):,}{waiting}")
        return not findings.bad

    def _catch_up(self) -> list[str]:
        """Learns of new articles, and gives Coral's own ids for the comments that are shown."""
        for article in self._newsroom.new_articles():
            self._directory.add(article)
        parts = (name.partition(":") for name in self._newsroom.shown_comments())
        return sorted({own for scope, _, own in parts if scope == ID_SCOPE})

    def _records(self, nodes: list[Fields], findings: Findings) -> Iterator[Comment | Notice]:
        """A hidden comment goes as a notice, so that its text never reaches a topic."""
        found = read_coral({"data": {"comments": {"nodes": nodes}}})
        for item in findings.sift(self.name, ((0, result_of(one, Reading())) for one in found)):
            if isinstance(item, Alias):
                self._directory.add(item)
            elif isinstance(item, Comment | Notice) and item.status in HIDING:
                yield Notice(type="comment", id=item.id, status=item.status)
            elif isinstance(item, Comment):
                yield self._directory.link(item)


def _digest(record: Record) -> bytes:
    return blake2b(dump_record(record), digest_size=12).digest()
