"""What the address of an event's page asks for, and which days answer it."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from operator import attrgetter
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import quote, urlencode

from aiohttp import web
from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError

from socialtl.formats.write import ThreadSpan, Timeline, along
from socialtl.records import Entry
from socialtl.text import cached

Query = TypeVar("Query")
_DAY = attrgetter("day")
_MOST_KEPT = 40


def read_query(shape: TypeAdapter[Query], query: Mapping[str, str]) -> Query:
    try:
        return shape.validate_python({name: value for name, value in query.items() if value})
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        if problem["type"].startswith("date"):
            wanted = "a day, written year first, such as 2024-03-13"
        else:
            wanted = problem.get("ctx", {}).get(
                "expected", "1 or 0" if problem["type"].startswith("bool") else "shorter"
            )
        wanted = "a whole number" if problem["type"].startswith("int") else wanted.replace("'", "")
        raise web.HTTPBadRequest(text=f"The address is wrong. {problem['loc'][0]}: must be {wanted}.") from None


@dataclass(frozen=True)
class Look:
    """How any page is dressed, an error's too. A value that makes no sense is ignored."""

    embed: bool = False
    theme: str | None = None

    @classmethod
    def of(cls, query: Mapping[str, str]) -> "Look":
        theme = query.get("theme")
        is_embedded = query.get("embed", "").lower() in ("1", "true", "yes", "on", "t", "y")
        return cls(is_embedded, theme if theme in ("light", "dark") else None)


@dataclass(frozen=True)
class View:
    """The query of a page's address. `day` is where the page starts.

    An open page asks for itself again with the days that it shows, to `keep`, and the latest that it has `seen`.
    """

    view: Literal["latest", "start", "recap"] = "latest"
    thread: str | None = None
    day: date | None = None
    embed: bool = False
    theme: Literal["light", "dark"] | None = None
    keep: Annotated[tuple[date, ...], BeforeValidator(lambda text: text.split("_")), Field(max_length=_MOST_KEPT)] = ()
    seen: date | None = None

    def query(self, **changes: Any) -> dict[str, str]:
        fields = vars(self) | {"keep": (), "seen": None} | changes
        return {name: "1" if value is True else str(value) for name, value in fields.items() if value != _PLAIN[name]}


_PLAIN = vars(View())
VIEW = TypeAdapter(View)


class Page:
    """One page of a view: its entries, the days at which its neighbours start, and links that keep to the view."""

    prefix, filters_by_style = "", False

    def __init__(self, timeline: Timeline, view: View, size: int) -> None:
        self.view, self._name = view, quote(timeline.event, safe="")
        self.followed = timeline.threads.get(view.thread or "")
        thread, is_recap = self.followed.id if self.followed else None, view.view == "recap"
        self._all = entries = _recap(timeline, thread, view.keep) if is_recap else _along(timeline, thread)
        self._latest = timeline.entries[-1].day if timeline.entries else None
        self._wanted = _nearest(entries, view.day) if entries and view.day and not is_recap else None
        self.lacks_day = self._wanted is not None and entries[self._wanted].day != view.day
        start, stop = self._kept() or self._bounds(size)
        is_backwards = view.view == "latest"
        self.entries = entries[start:stop][:: -1 if is_backwards else 1]
        seen = view.seen or date.max
        later = entries[stop:]
        self.newest = later[-1] if later and later[-1].day > seen else None
        if is_recap and view.keep and self._latest and self._latest > seen:
            self.newest = timeline.entries[-1]
        # The offer of a new day stands in for a link above the page, which would push it down.
        has_later = bool(later) and (not is_backwards or later[0].day <= seen)
        if is_backwards:
            self.previous = later[:size][-1].day if has_later else None
            self.next = entries[start - 1].day if start else None
        else:
            self.previous = entries[max(start - size, 0)].day if start else None
            self.next = later[0].day if has_later else None

    def _kept(self) -> tuple[int, int] | None:
        if not self.view.keep:
            return None
        start = bisect_left(self._all, min(self.view.keep), key=_DAY)
        stop = bisect_left(self._all, True, key=lambda entry: entry.day > max(self.view.keep))
        return (start, stop) if 0 < stop - start <= _MOST_KEPT else None

    def _bounds(self, size: int) -> tuple[int, int]:
        count = len(self._all)
        wanted = None if self.followed and count <= size else self._wanted  # a short thread is shown whole
        if self.view.view == "latest":
            stop = count if wanted is None else wanted + 1
            return max(stop - size, 0), stop
        return wanted or 0, min((wanted or 0) + size, count)

    @property
    def featured(self) -> Entry:
        """The day that a shared link is about."""
        return self._all[-1 if self._wanted is None else self._wanted]

    @property
    def span(self) -> tuple[date, date] | None:
        """The stretch of the story that the page shows, if that is a part of it."""
        ends = sorted([self.entries[0].day, self.entries[-1].day])
        return (ends[0], ends[1]) if self.previous or self.next else None

    def to(self, anchor: str = "days", **changes: Any) -> str:
        query = urlencode(self.view.query(**{"day": None} | changes))
        return f"./{self._name}{'?' if query else ''}{query}{'#' if anchor else ''}{anchor}"

    @property
    def again(self) -> str:
        """The address at which the open page finds the same days, as they are by then."""
        is_kept = self.view.keep and self._kept()
        keep, seen = (self.view.keep, self.view.seen) if is_kept else (map(_DAY, self.entries), self._latest)
        return self.to("", day=self.view.day, keep="_".join(map(str, keep)), seen=seen)

    @property
    def to_newest(self) -> str:
        return self.day(self._all[-1].day) if self.view.view == "start" else self.to("")

    @property
    def everything(self) -> str:
        """The whole story, at the day from which a thread was followed."""
        day = self.view.day
        return (
            self.to(f"day-{day}", view=self.order, thread=None, day=day)
            if day
            else self.to("", view="latest", thread=None)
        )

    @cached_property
    def order(self) -> str:
        """The view in which any day can be found."""
        return "start" if self.view.view == "recap" else self.view.view

    def day(self, day: date) -> str:
        thread = self.followed.id if self.followed and day in self.followed.days else None
        return self.to(f"day-{day}", view=self.order, thread=thread, day=day)

    def thread(self, span: ThreadSpan, day: date | None = None) -> str:
        """Return the way to a thread: from its start, or at the day of one of its sentences."""
        if day:
            return self.to(f"day-{day}", view=self.order, thread=span.id, day=day)
        return self.to(view="start", thread=span.id)


@cached(64)
def _along(timeline: Timeline, thread: str | None) -> Sequence[Entry]:
    return along(timeline.entries, thread) if thread else timeline.entries


def _recap(timeline: Timeline, thread: str | None, kept: tuple[date, ...]) -> Sequence[Entry]:
    """Return the leads of the key days and of the latest, or of the days that an open page has."""
    entries = _along(timeline, thread)
    days = {*kept} & {entry.day for entry in entries} or {*timeline.key_days, *map(_DAY, entries[-1:])}
    return [replace(entry, sentences=entry.sentences[:1], comments=()) for entry in entries if entry.day in days]


def _nearest(entries: Sequence[Entry], day: date) -> int:
    after = min(bisect_left(entries, day, key=_DAY), len(entries) - 1)
    return min(after, max(after - 1, 0), key=lambda place: abs(entries[place].day - day))
