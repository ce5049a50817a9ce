"""What the address of an event's page asks for, and which days answer it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from typing import Any, Literal, TypeVar
from urllib.parse import quote, urlencode

from aiohttp import web
from pydantic import TypeAdapter, ValidationError

from socialtl.formats.write import ThreadSpan, Timeline, along
from socialtl.records import Entry
from socialtl.records.codec import describe

Query = TypeVar("Query")


def read_query(shape: TypeAdapter[Query], query: Mapping[str, str]) -> Query:
    try:
        return shape.validate_python({name: value for name, value in query.items() if value})
    except ValidationError as error:
        raise web.HTTPBadRequest(text=f"The address is wrong. {describe(error)}") from None


@dataclass(frozen=True)
class View:
    """The query of a page's address. `day` is where the page starts."""

    view: Literal["latest", "start", "recap"] = "latest"
    thread: str | None = None
    day: date | None = None
    embed: bool = False
    theme: Literal["light", "dark"] | None = None

    def query(self, **changes: Any) -> dict[str, str]:
        fields = asdict(replace(self, **changes))
        return {name: "1" if value is True else str(value) for name, value in fields.items() if value != _PLAIN[name]}


_PLAIN = asdict(View())
VIEW = TypeAdapter(View)


class Page:
    """One page of a view: its entries, the days at which its neighbours start, and links that keep to the view."""

    prefix = ""

    def __init__(self, timeline: Timeline, view: View, size: int) -> None:
        self.view = view
        self.followed = timeline.threads.get(view.thread or "")
        self._name = quote(timeline.event, safe="")
        entries = _chosen(timeline, view)
        start = _place(entries, view) if len(entries) > size else 0
        self.entries = entries[start : start + size]
        self.previous = entries[max(start - size, 0)].day if start else None
        self.next = entries[start + size].day if start + size < len(entries) else None
        self.stressed = [entry.day for entry in entries] if view.thread or view.view == "recap" else None

    def to(self, anchor: str = "days", **changes: Any) -> str:
        query = urlencode(self.view.query(**{"day": None} | changes))
        return f"./{self._name}{'?' if query else ''}{query}#{anchor}"

    @property
    def order(self) -> str:
        """The view in which any day can be found."""
        return "start" if self.view.view == "recap" else self.view.view

    def day(self, day: date) -> str:
        thread = self.followed.id if self.followed and day in self.followed.days else None
        return self.to(f"day-{day}", view=self.order, thread=thread, day=day)

    def thread(self, span: ThreadSpan) -> str:
        return self.to(view="start", thread=span.id)


def _chosen(timeline: Timeline, view: View) -> Sequence[Entry]:
    entries = along(timeline.entries, view.thread) if view.thread else timeline.entries
    if view.view == "recap":
        key_entries = (entry for entry in entries if entry.day in timeline.key_days)
        return [replace(entry, sentences=entry.sentences[:1], comments=()) for entry in key_entries]
    return entries[::-1] if view.view == "latest" else entries


def _place(entries: Sequence[Entry], view: View) -> int:
    """Return where the wanted day is, or the nearest to it."""
    if (day := view.day) is None:
        return 0
    return min(range(len(entries)), key=lambda place: abs(entries[place].day - day))
