"""The events of one partition, as the workshop's process keeps them."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from socialtl.engine import Change, Story
from socialtl.engine.copies import Copy
from socialtl.engine.journal import Journal, read_copies
from socialtl.engine.storage import archive, reopen, restore, take_over
from socialtl.engine.stories import Stories
from socialtl.records import Article, Comment
from socialtl.scoring.model import Model
from stream.worker.chunks import Edits
from stream.worker.logs import fields, log
from stream.worker.options import WorkerOptions
from stream.worker.pacing import Resting, rest_after


@dataclass
class Outcome:
    """What the worker must write and know after a call."""

    changes: list[Change] = field(default_factory=list)
    edits: Edits = field(default_factory=dict)
    unsettled_from: int | None = None  # the offset of the first message that the entries may not reflect
    hold: int | None = None  # the number of the newest hold, if any event is waiting to be caught up
    busy: bool = False
    day_seconds: list[float] = field(default_factory=list)
    failures: int = 0


class Shard:
    """An event is held after a take-over or a new definition: until it is released it only takes text down."""

    def __init__(self, options: WorkerOptions, model: Model) -> None:
        self._options, self._journal = options, Journal()
        self._stories = Stories(options.settings, model, self._journal)
        self._now: datetime = options.now()
        self._holds: dict[str | None, int] = {None: 0}  # None holds every event
        self._last_hold = 0
        self._resting: defaultdict[str, Resting] = defaultdict(Resting)
        self._overviews: dict[str, int] = {}  # the stale ones, each with its cause
        self._overview_due: defaultdict[str, float] = defaultdict(float)
        self._turn = 0

    def load(self, chunks: Iterable[tuple[str, bytes]]) -> None:
        restore(self._stories, self._journal, chunks)

    def take_over(self, published: Sequence[Change]) -> Outcome:
        take_over(self._stories, self._journal, published)
        self._overviews = {story.event.id: 0 for story in self._stories}
        return self._redact(Outcome())

    def ingest(self, messages: Sequence[tuple[bytes | None, bytes]], offset: int) -> Outcome:
        self._stories.begin_batch(offset)
        for event, payload in messages:
            copies = read_copies(payload)
            if event:
                items = (Copy(one, arrival) for one, arrival in copies if isinstance(one, Article | Comment))
                self._stories[event.decode()].add(items)
                continue
            control = (Copy(one, arrival) for one, arrival in copies if not isinstance(one, Article | Comment))
            for event_id in self._stories.learn(control):
                reopen(self._stories[event_id], self._journal)
                self._last_hold += 1
                self._holds[event_id] = self._last_hold
                self._overviews.setdefault(event_id, offset)
                self._resting.pop(event_id, None)
        return self._redact(Outcome())

    def release(self, up_to: int) -> None:
        self._holds = {event: number for event, number in self._holds.items() if number > up_to}

    def work(self, seconds: float, position: int) -> Outcome:
        """Give the events turns, one piece of work each, until the time is up or nothing is due."""
        self._stories.begin_batch(position)
        outcome, deadline = self._redact(Outcome()), time.monotonic() + seconds
        free = [] if None in self._holds else [story for story in self._stories if story.event.id not in self._holds]
        while free and time.monotonic() < deadline:
            self._turn = (self._turn + 1) % len(free)
            try:
                worked = self._step(free[self._turn], outcome)
            except Exception:  # one day that cannot be computed must not stop the others, or the takedowns
                log.exception("a day could not be computed", extra=fields(event=free[self._turn].event.id))
                outcome.failures, worked = outcome.failures + 1, True
            if not worked:
                del free[self._turn]
        outcome.busy = bool(free)
        return self._report(outcome)

    def _step(self, story: Story, outcome: Outcome) -> bool:
        if story.archived:
            return False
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
        outcome.changes += changes
        return True

    def _conclude(self, story: Story, outcome: Outcome) -> bool:
        """With no day due: the overview, and then archiving."""
        event_id, started = story.event.id, time.monotonic()
        if event_id in self._overviews and started >= self._overview_due[event_id]:
            del self._overviews[event_id]
            outcome.changes += story.edition.set_overview(story.overview())
            self._overview_due[event_id] = time.monotonic() + rest_after(time.monotonic() - started)
        is_final = story.oldest_cause() is None and story.today not in story.edition.entries
        if story.event.archived and is_final and event_id not in self._overviews:
            outcome.changes += archive(story, self._journal)
        return False

    def _redact(self, outcome: Outcome) -> Outcome:
        self._now = max(self._now, self._options.now())
        for story in self._stories:
            story.set_clock(self._now)
            outcome.changes += story.redact()
        return self._report(outcome)

    def _report(self, outcome: Outcome) -> Outcome:
        live = [story for story in self._stories if not story.archived]
        causes = [cause for story in live for cause in (story.oldest_cause(), self._overviews.get(story.event.id))]
        outcome.unsettled_from = min((cause for cause in causes if cause is not None), default=None)
        outcome.hold = max(self._holds.values(), default=None)
        outcome.edits = {**outcome.edits, **self._journal.take()}
        return outcome
