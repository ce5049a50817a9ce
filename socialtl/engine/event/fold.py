"""A state carried over days in date order, and the days that must be computed again."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator
from contextlib import contextmanager
from datetime import date
from enum import IntEnum
from typing import Generic, NamedTuple, TypeVar

State = TypeVar("State")


class Urgency(IntEnum):
    AT_ONCE = 0  # a removal, a correction or a decision
    DIRECT = 1  # the day's own input changed
    KNOCK_ON = 2  # only what it inherits changed


class DirtyMark(NamedTuple):
    """Why a day is stale. `cause` numbers the oldest batch of input that it does not yet reflect."""

    urgency: Urgency
    cause: int


class Fold(Generic[State]):
    def __init__(self, start: State) -> None:
        self._start = start
        self._days: list[date] = []
        self._after: dict[date, State] = {}
        self.stale: dict[date, DirtyMark] = {}
        self.failed: set[date] = set()  # the stale days whose last attempt raised an error

    def __iter__(self) -> Iterator[date]:
        return iter(self._days)

    def __contains__(self, day: date) -> bool:
        return day in self._after

    def mark(self, day: date, mark: DirtyMark) -> None:
        known = self.stale.get(day, mark)
        self.stale[day] = DirtyMark(min(known.urgency, mark.urgency), min(known.cause, mark.cause))

    @contextmanager
    def working_on(
        self, urgency: Urgency = Urgency.KNOCK_ON, resting: Container[date] = ()
    ) -> Iterator[tuple[date, DirtyMark] | None]:
        """Take the earliest stale day that is at least this urgent. Only what is due at once wakes a resting day.

        If the work fails the day is put back, and is no longer due at once, so that it can rest.
        """
        urgent = (day for day, mark in self.stale.items() if mark.urgency <= urgency)
        due = (day for day in urgent if self.stale[day].urgency is Urgency.AT_ONCE or day not in resting)
        if (day := min(due, default=None)) is None:
            yield None
            return
        mark = self.stale.pop(day)
        try:
            yield day, mark
        except Exception:
            self.mark(day, mark._replace(urgency=max(mark.urgency, Urgency.DIRECT)))
            self.failed.add(day)
            raise
        self.failed.discard(day)

    def before(self, day: date) -> State:
        place = bisect_left(self._days, day)
        return self._after[self._days[place - 1]] if place else self._start

    def record(self, day: date, state: State | None, cause: int) -> None:
        """Store the state after a day, or None for an empty day. If it differs, the next day is stale."""
        inherited = self.before(day)
        old = self._after.pop(day, inherited)
        start, end = bisect_left(self._days, day), bisect_right(self._days, day)
        if end < len(self._days) and old != (inherited if state is None else state):
            self.mark(self._days[end], DirtyMark(Urgency.KNOCK_ON, cause))
        self._days[start:end] = [] if state is None else [day]
        if state is not None:
            self._after[day] = state
