"""Keeps some events, and computes their days, the most urgent first."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from socialtl.engine.event import ARCHIVED, EventState, EventStates, Sealer, adopt, restore
from socialtl.engine.routing import EVERYWHERE
from socialtl.engine.store import Journal, Notices, read_versions
from socialtl.model import Model
from socialtl.records import Change, DayNotes, Decision, Edit, Fingerprint, Item, Record, Version
from socialtl.records.changes import DocumentKind
from socialtl.settings import Settings
from stream.logs import fields, log
from stream.tables import Edits

_LEAST_REST_SECONDS = 1
_REST_PER_SECOND_OF_WORK = 3
SLICE_SECONDS = 0.25  # a takedown waits for at most this, and the day that is being computed
RETRY_SECONDS = 10  # after a day has raised an error
TIDYING_SECONDS = 2  # between looks for days to seal or to move to disk


@dataclass(frozen=True)
class ShardOptions:
    settings: Settings
    model_file: Path | None
    refresh_seconds: float
    clock_offset: timedelta

    def now(self) -> datetime:
        return datetime.now(UTC) + self.clock_offset


@dataclass
class ShardResult:
    """What the worker must write and know after a call."""

    changes: list[Change] = field(default_factory=list)
    edits: Edits = field(default_factory=dict)
    fingerprints: list[Version[Fingerprint]] = field(default_factory=list)  # for the other partitions
    unsettled_from: int | None = None  # the offset of the first message that the entries may not reflect
    hold: int | None = None  # the number of the newest hold, if any event is waiting to be caught up
    busy: bool = False
    day_seconds: list[float] = field(default_factory=list)
    failures: int = 0
    failing: bool = False  # some day is waiting to be tried again


class Shard:
    """A partition's or a folder's events. One that is new, taken over or redefined is held: it only takes text down."""

    def __init__(self, options: ShardOptions, model: Model, notices: Notices | None = None) -> None:
        self._options, self._journal = options, Journal()
        self._states = EventStates(options.settings, model, self._journal, notices)
        self._sealers: dict[str, Sealer] = {}
        self._now: datetime = options.now()
        self._holds: dict[str | None, int] = {None: 0}  # None holds every event
        self._held_comments: dict[tuple[str, str], tuple[int, int]] = {}  # by event and id: the hold and its cause
        self._last_hold = 0
        self._resting: defaultdict[str, Cooldown] = defaultdict(Cooldown)
        self._overviews: dict[str, int] = {}  # the stale ones, each with its cause
        self._overview_due: defaultdict[str, float] = defaultdict(float)
        self._tidying_due: defaultdict[str, float] = defaultdict(float)
        self._archived_by_table: set[str] = set()
        self._turn = 0

    def _sealer(self, state: EventState) -> Sealer:
        return self._sealers.get(state.event.id) or self._sealers.setdefault(state.event.id, Sealer(state))

    def adopt(self, published: Sequence[Change]) -> None:
        adopt(self._states, published)
        for change in published:
            self._sealer(self._states[change.event]).note([change])

    def load(self, chunks: Sequence[tuple[str, bytes]]) -> None:
        flags = {group for group, _ in chunks if group.endswith(f"/{ARCHIVED}")}
        for group in flags:
            self._archived_by_table.add(group.rpartition("/")[0])
            self._journal.drop(group, 0)
        restore(self._states, self._journal, (chunk for chunk in chunks if chunk[0] not in flags))

    def take_over(
        self, unconfirmed: Iterable[tuple[DocumentKind, str]], made_otherwise: bool, lacks_input: bool
    ) -> ShardResult:
        """Restart the events, write `unconfirmed` documents again, and seal closed days that would now differ."""
        for state in self._states:
            state.take_over()
            state.set_clock(self._now)
            sealer = self._sealer(state)
            if lacks_input:
                sealer.seal_without_input()
            elif made_otherwise:
                sealer.seal_closed_days()
            if state.event.id in self._archived_by_table:
                sealer.set_archived(state.event.archived)
        self._overviews = {state.event.id: 0 for state in self._states}
        result = self._redact(ShardResult())
        current = {name: document for state in self._states for name, document in state.documents().items()}
        result.changes += [Change(*name, current.get(name)) for name in sorted(unconfirmed)]
        return self._report(result)

    def ingest(self, deliveries: Iterable[tuple[str | None, Sequence[Version[Record]]]], offset: int) -> ShardResult:
        """Take records by their router's address. Control records have none."""
        self._states.begin_batch(offset)
        for address, versions in deliveries:
            if address:
                self._deliver(address, versions, offset)
                continue
            control = (Version(one, arrival) for one, arrival in versions if not isinstance(one, Item))
            for state in self._states if any(isinstance(one, Decision | Edit) for one, _ in versions) else ():
                self._overviews.setdefault(state.event.id, offset)  # a decision can change a title or the recap alone
            for event_id in self._states.learn(control):
                if not (state := self._states[event_id]).event.archived:
                    self._sealer(state).set_archived(False)
                self._hold(event_id)
                self._overviews.setdefault(event_id, offset)
                self._resting.pop(event_id, None)
        return self._report(self._redact(ShardResult()))

    def ingest_messages(self, messages: Iterable[tuple[bytes | None, bytes]], offset: int) -> ShardResult:
        return self.ingest(((key.decode() if key else None, read_versions(value)) for key, value in messages), offset)

    def set_aside(self) -> dict[str, str]:
        """Return why articles cannot be used, by id."""
        return {name: reason for state in self._states for name, reason in state.set_aside().items()}

    def _hold(self, event_id: str) -> None:
        self._last_hold += 1
        self._holds[event_id] = self._last_hold

    def _deliver(self, address: str, versions: Sequence[Version[Record]], offset: int) -> None:
        if address != EVERYWHERE and address not in self._states:  # a definition that asks for review may be on its way
            self._hold(address)
        for comment_id in self._states[address].keep_down(versions) if address != EVERYWHERE else ():
            self._last_hold += 1
            _, cause = self._held_comments.get((address, comment_id), (0, offset))
            self._held_comments[address, comment_id] = self._last_hold, cause
        self._states.deliver(address, versions)

    def release(self, up_to: int | None) -> None:
        """End the holds with numbers up to this one, or all."""
        up_to = self._last_hold if up_to is None else up_to
        for (event_id, comment_id), (hold, cause) in list(self._held_comments.items()):
            if hold <= up_to:
                del self._held_comments[event_id, comment_id]
                self._states.begin_batch(cause)
                self._states[event_id].confirm(comment_id)
        for state in self._states if None in self._holds else ():
            self._sealer(state).seal_lacking_days()
        self._holds = {event: number for event, number in self._holds.items() if number > up_to}

    def work(self, seconds: float, position: int) -> ShardResult:
        """Give the events turns, one piece of work each, until the time is up or nothing is due."""
        self._states.begin_batch(position)
        result, deadline = self._redact(ShardResult()), time.monotonic() + seconds
        free = [] if None in self._holds else [state for state in self._states if state.event.id not in self._holds]
        while free and time.monotonic() < deadline:
            self._turn = (self._turn + 1) % len(free)
            state = free[self._turn]
            try:
                worked = self._step(state, result)
            except Exception:  # one day that cannot be computed must not stop the others, or the takedowns
                log.exception("a day failed, and will be tried again", extra=fields(event=state.event.id))
                result.failures, worked = result.failures + 1, False
                for day in state.failed_days():
                    if day not in self._resting[state.event.id]:
                        self._resting[state.event.id].rest(day, RETRY_SECONDS)
            if not worked:
                del free[self._turn]
        result.busy = bool(free)
        return self._report(result)

    def _step(self, state: EventState, result: ShardResult) -> bool:
        event_id, started, cause = state.event.id, time.monotonic(), state.oldest_cause()
        result.changes += [] if cause is None else state.publish_title()
        done = None if cause is None else state.step(self._resting[event_id])
        if cause is None or done is None:
            return self._conclude(state, result)
        self._overviews.setdefault(event_id, cause)
        day, changes = done
        if day:
            seconds = time.monotonic() - started
            is_news = day == state.today and any(map(_is_revision, changes))
            self._resting[event_id].rest(day, self._options.refresh_seconds if is_news else rest_after(seconds))
            result.day_seconds.append(seconds)
        self._sealer(state).note(changes)
        self._sealer(state).page_out()
        result.changes += changes
        return True

    def _conclude(self, state: EventState, result: ShardResult) -> bool:
        """Archive, publish the overview, and then seal, once no day is due. Return whether there may be more to do."""
        event_id, started, sealer = state.event.id, time.monotonic(), self._sealer(state)
        if sealer.archive_if_due():
            return True
        if event_id in self._overviews and started >= self._overview_due[event_id] and not state.failed_days():
            self._overview_due[event_id] = started + RETRY_SECONDS
            result.changes += state.publish_overview()
            del self._overviews[event_id]
            self._overview_due[event_id] = time.monotonic() + rest_after(time.monotonic() - started)
        if started >= self._tidying_due[event_id]:
            if sealer.seal_a_settled_day():
                return True
            sealer.page_out(idle=True)
            self._tidying_due[event_id] = started + TIDYING_SECONDS
        return False

    def _redact(self, result: ShardResult) -> ShardResult:
        self._now = max(self._now, self._options.now())
        for state in self._states:
            state.set_clock(self._now)
            changes = state.redact()
            self._sealer(state).note(changes)
            result.changes += changes
        return result

    def _report(self, result: ShardResult) -> ShardResult:
        states = list(self._states)
        causes = [cause for state in states for cause in (state.oldest_cause(), self._overviews.get(state.event.id))]
        causes += [cause for _, cause in self._held_comments.values()]
        result.unsettled_from = min((cause for cause in causes if cause is not None), default=None)
        result.failing = any(state.failed_days() for state in states)
        self._states.forget_erased(None if result.failing else result.unsettled_from)
        result.hold = max([*self._holds.values(), *(hold for hold, _ in self._held_comments.values())], default=None)
        result.changes += [change for state in states for change in state.take_seal_changes()]
        result.edits = self._journal.take()
        result.fingerprints = self._states.take_fingerprints()
        return result


def _is_revision(change: Change) -> bool:
    return change.kind == "entry" or (isinstance(change.document, DayNotes) and change.document.draft is not None)


def rest_after(work_seconds: float) -> float:
    return max(_LEAST_REST_SECONDS, _REST_PER_SECOND_OF_WORK * work_seconds)


class Cooldown:
    """The days of one event that were computed too lately."""

    def __init__(self) -> None:
        self._until: dict[date, float] = {}

    def rest(self, day: date, seconds: float) -> None:
        self._until[day] = time.monotonic() + seconds

    def __contains__(self, day: object) -> bool:
        return isinstance(day, date) and self._until.get(day, 0) > time.monotonic()
