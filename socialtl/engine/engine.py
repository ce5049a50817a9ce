"""The whole pipeline in one process: records in, entries out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, date, datetime
from itertools import chain, count, islice

from socialtl.engine.event.days import ParallelMap
from socialtl.engine.event.state import EventState
from socialtl.engine.event.states import EventStates
from socialtl.engine.impact import Audit, audit
from socialtl.engine.routing.backfill import Backfill, TimeSpan
from socialtl.engine.routing.router import Deliveries, Router
from socialtl.engine.routing.tables import EVERYWHERE, locations_of
from socialtl.engine.store import Journal, erases, split_control
from socialtl.model import Model
from socialtl.model_file import load_model
from socialtl.records import Article, Change, Decision, Entry, Item, Overview, Position, Record, RunnerUp, Seal, Version
from socialtl.records.times import instant_of
from socialtl.records.versions import time_of
from socialtl.settings import Settings

Progress = Callable[[int, int], None]
Reread = Callable[[TimeSpan], Iterable[Version[Item]]]
_BATCH = 2_000


class Engine:
    """Timelines as a function of the records, the settings, the model and the clock.

    The engine keeps the items that it is given, in case an event wants them later. Given `reread`, which reads the
    input again, it keeps only those that reach an event. Given `only`, it makes that event's timeline alone.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        model: Model | None = None,
        *,
        reread: Reread | None = None,
        only: str | None = None,
    ) -> None:
        self.settings, self.model = settings or Settings(), model or load_model(None)
        journal = Journal(kept=False)
        self._router = Router(self.model, journal)
        self._states = EventStates(self.settings, self.model, journal)
        self._reread, self._only = reread, only
        self._log: list[Version[Item]] = []
        self._has_erased_text = False
        self._count = count(1)

    def add(self, records: Iterable[Record]) -> None:
        """Upsert records, in order of arrival."""
        self.add_versions(Version(record, Position(next(self._count)).arrival()) for record in records)

    def add_versions(self, versions: Iterable[Version[Record]]) -> None:
        """Upsert records that carry their arrival, in any order."""
        remaining = iter(versions)
        while batch := list(islice(remaining, _BATCH)):
            control, items = split_control(batch)
            self._states.learn(control)
            self._router.learn(control)
            self._router.locate(locations_of(items))
            self._deliver(self._router.route(items))
            if not self._reread:
                self._log += items
            self._has_erased_text |= any(erases(record) for record, _ in control)

    def _deliver(self, deliveries: Deliveries) -> None:
        for address, versions in deliveries.items():
            if address == EVERYWHERE or self._only in (None, address):
                self._states.deliver(address, versions)

    def _read_log(self, window: TimeSpan) -> Iterable[Version[Item]]:
        return (version for version in self._log if window.since <= time_of(version.arrival))

    def set_clock(self, now: datetime) -> None:
        """Bring the events up to date with the records and the clock, but compute no entry."""
        if self._router.requests.open:
            backfill = Backfill(self._router)
            self._deliver(backfill.run(self._reread or self._read_log))
            backfill.complete()
        if self._has_erased_text:
            self._log, self._has_erased_text = list(filter(None, map(self._what_remains, self._log))), False
        for state in self.states():
            state.set_clock(instant_of(now, UTC))
            state.scrub_seals()

    def _what_remains(self, version: Version[Item]) -> Version[Item] | None:
        remains = self._router.what_remains(version.record)
        if remains is not version.record and isinstance(version.record, Article):
            self._states.fingerprint(version.record)
        return Version(remains, version.arrival) if remains else None

    def advance(self, now: datetime, progress: Progress | None = None, spread: ParallelMap = map) -> list[Change]:
        """Move the clock. Gives each entry, and each day's notes, that differs from the last call's."""
        self.set_clock(now)
        changes = [change for state in self.states() for change in _settle(state, progress, spread)]
        self._states.forget_erased()
        return changes

    def tidy(self, days_kept: int) -> None:
        """Move all but the latest days' items to disk, and empty the caches of erased text. No result changes."""
        for state in self.states():
            for day in sorted(state.day_index.in_memory)[:-days_kept]:
                state.day_index.page_out(day)
        self._states.forget_erased()

    def states(self) -> list[EventState]:
        return [state for state in self._states if self._only in (None, state.event.id)]

    def audit(self, decisions: Sequence[Decision]) -> Iterator[Audit]:
        return audit(decisions, self.states(), self._states.control.decisions)

    def seals(self) -> list[Seal]:
        return [seal for state in self.states() for seal in state.seals]

    def entries(self) -> list[Entry]:
        """Return the entries as of the last `advance`, by event and day."""
        return [entry for state in self.states() for entry in state.entries()]

    def drafts(self) -> list[Entry]:
        """Return the drafts that wait for approval, by event and day. A blank one would withdraw its day."""
        return [one.draft for state in self.states() for _, one in sorted(state.published.notes.items()) if one.draft]

    def held(self) -> dict[tuple[str, date], tuple[RunnerUp, ...]]:
        """Return the comments that wait for an editor, by event and day."""
        notes = (one for state in self.states() for _, one in sorted(state.published.notes.items()))
        return {(one.event, one.day): one.held for one in notes if one.held}

    def overviews(self) -> Iterator[Overview]:
        return (state.overview() for state in self.states())

    def titles(self) -> dict[str, str]:
        return {state.event.id: state.title() for state in self.states()}

    def waiting(self) -> int:
        """Return how many comments are on articles that have not come."""
        return self._router.waiting_comments()


def _settle(state: EventState, progress: Progress | None, spread: ParallelMap) -> Iterator[Change]:
    """Compute the event's stale days in date order, so that none is computed twice."""
    state.track()
    fold, total = state.days.fold, len(state.days.fold.stale)
    for ready in chain(state.days.prepare_ahead(spread), [date.max]):
        while fold.stale and min(fold.stale) <= ready:
            with fold.working_on() as taken:
                changes = state.compose(*taken) if taken else []
            yield from changes
        if progress:
            progress(max(total - len(fold.stale), 0), total)
    while (presented := state.present_next()) is not None:
        yield from presented
