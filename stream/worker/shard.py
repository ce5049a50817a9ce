"""The events of one partition, as the workshop's process keeps them."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from socialtl.engine import Change, Story
from socialtl.engine.changes import DocumentKind
from socialtl.engine.copies import Copy
from socialtl.engine.journal import Journal, read_copies
from socialtl.engine.notices import Notices
from socialtl.engine.routes import EVERYWHERE
from socialtl.engine.sealing import Sealer
from socialtl.engine.storage import ARCHIVED, adopt, restore
from socialtl.engine.stories import Stories
from socialtl.records import Article, Comment, Decision, Fingerprint, Record
from socialtl.scoring.model import Model
from stream.kafka.tables import Edits
from stream.worker import pacing
from stream.worker.logs import fields, log
from stream.worker.options import WorkerOptions
from stream.worker.pacing import Resting, rest_after


@dataclass
class Outcome:
    """What the worker must write and know after a call."""

    changes: list[Change] = field(default_factory=list)
    edits: Edits = field(default_factory=dict)
    fingerprints: list[Copy[Fingerprint]] = field(default_factory=list)  # for the other partitions
    unsettled_from: int | None = None  # the offset of the first message that the entries may not reflect
    hold: int | None = None  # the number of the newest hold, if any event is waiting to be caught up
    busy: bool = False
    day_seconds: list[float] = field(default_factory=list)
    failures: int = 0
    failing: bool = False  # some day is waiting to be tried again


class Shard:
    """An event is held after a take-over or a new definition: until it is released it only takes text down."""

    def __init__(self, options: WorkerOptions, model: Model, notices: Notices) -> None:
        self._options, self._journal = options, Journal()
        self._stories = Stories(options.settings, model, self._journal, notices)
        self._sealers: dict[str, Sealer] = {}
        self._now: datetime = options.now()
        self._holds: dict[str | None, int] = {None: 0}  # None holds every event
        self._held_comments: dict[tuple[str, str], tuple[int, int]] = {}  # by event and id: the hold and its cause
        self._last_hold = 0
        self._resting: defaultdict[str, Resting] = defaultdict(Resting)
        self._overviews: dict[str, int] = {}  # the stale ones, each with its cause
        self._overview_due: defaultdict[str, float] = defaultdict(float)
        self._tidying_due: defaultdict[str, float] = defaultdict(float)
        self._archived_by_table: set[str] = set()
        self._turn = 0

    def _sealer(self, story: Story) -> Sealer:
        return self._sealers.get(story.event.id) or self._sealers.setdefault(story.event.id, Sealer(story))

    def adopt(self, published: Sequence[Change]) -> None:
        adopt(self._stories, published)
        for change in published:
            self._sealer(self._stories[change.event]).note([change])

    def load(self, chunks: Sequence[tuple[str, bytes]]) -> None:
        flags = {group for group, _ in chunks if group.endswith(f"/{ARCHIVED}")}
        for group in flags:
            self._archived_by_table.add(group.rpartition("/")[0])
            self._journal.drop(group, 0)
        restore(self._stories, self._journal, (chunk for chunk in chunks if chunk[0] not in flags))

    def take_over(
        self, unconfirmed: Iterable[tuple[DocumentKind, str]], made_otherwise: bool, lacks_input: bool
    ) -> Outcome:
        """`unconfirmed` documents are written again. Closed days that would now come out otherwise are sealed."""
        for story in self._stories:
            story.take_over()
            story.set_clock(self._now)
            sealer = self._sealer(story)
            if lacks_input:
                sealer.seal_without_input()
            elif made_otherwise:
                sealer.seal_closed_days()
            if story.event.id in self._archived_by_table:
                sealer.set_archived(story.event.archived)
        self._overviews = {story.event.id: 0 for story in self._stories}
        outcome = self._redact(Outcome())
        for kind, key in sorted(unconfirmed):
            outcome.changes.append(Change(kind, key, self._stories[key.partition("/")[0]].edition.document(kind, key)))
        return self._report(outcome)

    def ingest(self, messages: Sequence[tuple[bytes | None, bytes]], offset: int) -> Outcome:
        self._stories.begin_batch(offset)
        for address, payload in messages:
            copies = read_copies(payload)
            if address:
                self._deliver(address.decode(), copies, offset)
                continue
            control = (Copy(one, arrival) for one, arrival in copies if not isinstance(one, Article | Comment))
            for story in self._stories if any(isinstance(one, Decision) for one, _ in copies) else ():
                self._overviews.setdefault(story.event.id, offset)  # a decision can change a title or the recap alone
            for event_id in self._stories.learn(control):
                if not (story := self._stories[event_id]).event.archived:
                    self._sealer(story).set_archived(False)
                self._last_hold += 1
                self._holds[event_id] = self._last_hold
                self._overviews.setdefault(event_id, offset)
                self._resting.pop(event_id, None)
        return self._report(self._redact(Outcome()))

    def _deliver(self, address: str, copies: Sequence[Copy[Record]], offset: int) -> None:
        for comment_id in self._stories[address].keep_down(copies) if address != EVERYWHERE else ():
            self._last_hold += 1
            _, cause = self._held_comments.get((address, comment_id), (0, offset))
            self._held_comments[address, comment_id] = self._last_hold, cause
        self._stories.deliver(address, copies)

    def release(self, up_to: int) -> None:
        for (event_id, comment_id), (hold, cause) in list(self._held_comments.items()):
            if hold <= up_to:
                del self._held_comments[event_id, comment_id]
                self._stories.begin_batch(cause)
                self._stories[event_id].confirm(comment_id)
        for story in self._stories if None in self._holds else ():
            self._sealer(story).seal_lacking_days()
        self._holds = {event: number for event, number in self._holds.items() if number > up_to}

    def work(self, seconds: float, position: int) -> Outcome:
        """Give the events turns, one piece of work each, until the time is up or nothing is due."""
        self._stories.begin_batch(position)
        outcome, deadline = self._redact(Outcome()), time.monotonic() + seconds
        free = [] if None in self._holds else [story for story in self._stories if story.event.id not in self._holds]
        while free and time.monotonic() < deadline:
            self._turn = (self._turn + 1) % len(free)
            story = free[self._turn]
            try:
                worked = self._step(story, outcome)
            except Exception:  # one day that cannot be computed must not stop the others, or the takedowns
                log.exception(
                    "a day could not be computed, and will be tried again", extra=fields(event=story.event.id)
                )
                outcome.failures, worked = outcome.failures + 1, False
                for day in story.days.failed():
                    if day not in self._resting[story.event.id]:
                        self._resting[story.event.id].rest(day, pacing.RETRY_SECONDS)
            if not worked:
                del free[self._turn]
        outcome.busy = bool(free)
        return self._report(outcome)

    def _step(self, story: Story, outcome: Outcome) -> bool:
        event_id, started, cause = story.event.id, time.monotonic(), story.oldest_cause()
        done = None if cause is None else story.step(self._resting[event_id])
        if cause is None or done is None:
            return self._conclude(story, outcome)
        self._overviews.setdefault(event_id, cause)
        day, changes = done
        if day:
            seconds = time.monotonic() - started
            is_news = day == story.today and any(change.kind == "entry" for change in changes)
            self._resting[event_id].rest(day, self._options.refresh_seconds if is_news else rest_after(seconds))
            outcome.day_seconds.append(seconds)
        self._sealer(story).note(changes)
        self._sealer(story).page_out()
        outcome.changes += changes
        return True

    def _conclude(self, story: Story, outcome: Outcome) -> bool:
        """With no day due: archiving, the overview, and then sealing. Says whether there may be more to do."""
        event_id, started, sealer = story.event.id, time.monotonic(), self._sealer(story)
        if (
            story.event.archived
            and not story.days.archived
            and story.oldest_cause() is None
            and story.today not in story.edition.entries
        ):
            sealer.set_archived(True)
            return True
        if event_id in self._overviews and started >= self._overview_due[event_id] and not story.days.failed():
            self._overview_due[event_id] = started + pacing.RETRY_SECONDS
            outcome.changes += story.edition.set_overview(story.overview())
            del self._overviews[event_id]
            self._overview_due[event_id] = time.monotonic() + rest_after(time.monotonic() - started)
        if started >= self._tidying_due[event_id]:
            if sealer.seal_a_settled_day():
                return True
            sealer.page_out(idle=True)
            self._tidying_due[event_id] = started + pacing.TIDYING_SECONDS
        return False

    def _redact(self, outcome: Outcome) -> Outcome:
        self._now = max(self._now, self._options.now())
        for story in self._stories:
            story.set_clock(self._now)
            changes = story.redact()
            self._sealer(story).note(changes)
            outcome.changes += changes
        return outcome

    def _report(self, outcome: Outcome) -> Outcome:
        stories = list(self._stories)
        causes = [cause for story in stories for cause in (story.oldest_cause(), self._overviews.get(story.event.id))]
        causes += [cause for _, cause in self._held_comments.values()]
        outcome.unsettled_from = min((cause for cause in causes if cause is not None), default=None)
        outcome.failing = any(story.days.failed() for story in stories)
        self._stories.forget_erased(None if outcome.failing else outcome.unsettled_from)
        outcome.hold = max([*self._holds.values(), *(hold for hold, _ in self._held_comments.values())], default=None)
        outcome.changes += [change for story in stories for change in story.seals.take_changes()]
        outcome.edits = self._journal.take()
        outcome.fingerprints, self._stories.found = self._stories.found, []
        return outcome
