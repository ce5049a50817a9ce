"""A Coral installation's comments, and every later change to them.

Coral's webhooks announce new comments but no moderation, so this asks its GraphQL API. Each round reads the last hour,
and, at any age, the comments that timelines show or that Coral took off them. Now and then a sweep reads the last days.
"""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from socialtl.formats.read import Alias, ArticleDirectory, ReadOptions, address_key, derived_id, results_of
from socialtl.formats.read.importers import ID_SCOPE, read_coral
from socialtl.records import Article, Comment, Notice, Record
from socialtl.records.items import HIDING
from stream.console import say
from stream.http_client import shown
from stream.input_report import InputReport
from stream.sources.coral_api import CommentPage, CoralApi
from stream.sources.polling import Deliver
from stream.sources.takedowns import Takedowns, digest_of
from stream.storage.interface import NEWSROOM, Newsroom, Sent

RECENT = timedelta(hours=1)
_PREFIX = f"{ID_SCOPE}:"
_SHOWN = "/shown"  # after the sender's name: the comment was on a timeline, so its return is watched for


@dataclass
class _Tally:
    report: InputReport = field(default_factory=InputReport)
    seen: set[str] = field(default_factory=set)
    homeless: set[str] = field(default_factory=set)
    sent: int = 0


@dataclass
class CoralSource:
    api: CoralApi
    newsroom: Newsroom
    window: timedelta
    sweep_every: timedelta
    clock: Callable[[], datetime] = lambda: datetime.now(UTC)

    def __post_init__(self) -> None:
        self.name = shown(self.api.url)
        self._sender = _PREFIX + derived_id(address_key(self.name))
        # A polled article that gives the address of one of the newsroom's must not draw its comments away.
        self._own_articles, self._all_articles = ArticleDirectory(), ArticleDirectory()
        self._takedowns = Takedowns()
        self._once_shown: set[str] = set()
        self._of_other_corals: set[str] = set()
        self._sent: dict[str, bytes] = {}
        self._swept: datetime | None = None

    async def round(self, deliver: Deliver) -> bool:
        now = self.clock()
        last = self._swept or now
        sweeping = self._swept is None or now - last >= self.sweep_every
        since = last - (self.window if sweeping else min(RECENT, self.window))  # so an outage leaves no gap
        await asyncio.to_thread(self._catch_up)
        on_show = await asyncio.to_thread(self.newsroom.shown_comments)
        watched = {*on_show, *filter(self._holds_down, self._once_shown)}
        ids = sorted(name.removeprefix(_PREFIX) for name in watched if name.startswith(_PREFIX))
        tally = _Tally()
        async for page in self.api.pages_of(ids):
            await self._forward(page, self._sender + _SHOWN, tally, deliver)
        async for page in self.api.pages_since(since):
            await self._forward(page, self._sender, tally, deliver)
        if sweeping:
            self._swept = now
            self._sent = {name: digest for name, digest in self._sent.items() if name in tally.seen}
        if tally.sent or sweeping:
            waiting = f"; {len(tally.homeless):,} wait for their article" if tally.homeless else ""
            say(f"{self.name}: sent {tally.sent:,} new or changed, of {len(tally.seen):,}{waiting}")
        return not tally.report.bad

    def _catch_up(self) -> None:
        for item, mark, arrival in self.newsroom.new_items():
            sender = mark.removesuffix(_SHOWN)
            if isinstance(item, Article):
                self._all_articles.add(item)
                if sender == NEWSROOM:
                    self._own_articles.add(item)
            elif item.type == "comment" and item.id.startswith(_PREFIX):
                self._takedowns.add(Sent(item, sender, arrival))
                if mark == self._sender + _SHOWN and item.status in HIDING:
                    self._once_shown.add(item.id)
                if isinstance(item, Comment) and sender == self._sender:
                    self._of_other_corals.discard(item.id)
                elif isinstance(item, Comment) and sender != NEWSROOM:
                    self._of_other_corals.add(item.id)

    def _holds_down(self, comment_id: str) -> bool:
        return self._takedowns.on(comment_id).get(self._sender) in ("pending", "rejected")

    async def _forward(self, page: CommentPage, sender: str, tally: _Tally, deliver: Deliver) -> None:
        if page.error:
            tally.report.fault(f"{self.name}: Coral could not answer for some comments ({page.error})")
        changed: dict[str, Comment | Notice] = {}
        for record in self._records(page, tally.report):
            tally.seen.add(record.id)
            if isinstance(record, Comment) and not self._all_articles.knows(record.article_id):
                tally.homeless.add(record.id)
            elif digest_of(record) != self._sent.get(record.id):
                changed[record.id] = record
        if any(isinstance(record, Comment) and self._holds_down(name) for name, record in changed.items()):
            await asyncio.to_thread(self._catch_up)  # an editor may have acted since the round began
        await deliver([step for record in changed.values() for step in self._steps(record)], sender)
        self._sent |= {name: digest_of(record) for name, record in changed.items()}
        tally.sent += len(changed)

    def _steps(self, record: Comment | Notice) -> list[Record]:
        """Return the records to send. A repeated version lifts no takedown, so a notice lifts Coral's own."""
        steps = [record]
        if isinstance(record, Comment) and record.status == "approved" and self._holds_down(record.id):
            steps.append(Notice(type="comment", id=record.id, status="approved"))
        return [spared for step in steps if (spared := self._takedowns.spared(step, self._sender))]

    def _records(self, page: CommentPage, report: InputReport) -> Iterator[Comment | Notice]:
        """Yield a page's records. A hidden comment goes as a notice, so that its text is never stored."""
        for name in (_PREFIX + own for own in page.missing):
            if name not in self._of_other_corals:
                yield Notice(type="comment", id=name, status="rejected")  # not `deleted`, as Coral may find it again
        found = read_coral({"data": {"comments": {"nodes": page.nodes}}})
        for item in report.sift(self.name, ((0, result) for one in found for result in results_of(one, ReadOptions()))):
            if isinstance(item, Alias):
                self._own_articles.add(item)
                self._all_articles.add(item)
            elif isinstance(item, Comment | Notice) and item.status in HIDING:
                yield Notice(type="comment", id=item.id, status=item.status)
            elif isinstance(item, Comment):
                linked = self._own_articles.link(item)
                yield linked if self._own_articles.knows(linked.article_id) else self._all_articles.link(item)
