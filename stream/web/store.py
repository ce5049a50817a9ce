"""The current documents of every event, in memory. Use it from one thread, the event loop's."""

import asyncio
import secrets
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from socialtl.formats.exports.timeline import Timeline
from socialtl.records.desk import DayNotes, Overview
from socialtl.records.entries import Entry


@dataclass
class _Shelf:
    """One event's documents, and the numbers of the last changes that readers and editors could see."""

    entries: dict[date, Entry] = field(default_factory=dict)
    notes: dict[date, DayNotes] = field(default_factory=dict)
    revised: dict[date, datetime] = field(default_factory=dict)
    overview: Overview | None = None
    timeline: Timeline | None = None
    public_change: int = 0
    any_change: int = 0


class TimelineStore:
    """Until `ready` is set it may hold old revisions, with text that has since been taken down."""

    def __init__(self) -> None:
        self.ready = False
        self._shelves: dict[str, _Shelf] = defaultdict(_Shelf)
        self._run = secrets.token_hex(4)  # so that no version recurs after a restart
        self._changes = 0
        self._news = asyncio.Event()

    def put(self, key: str, document: Entry | DayNotes | Overview, at: datetime | None = None) -> None:
        """`at` is when the document was published."""
        self._set({Entry: "entry", DayNotes: "notes", Overview: "overview"}[type(document)], key, document, at)

    def remove(self, kind: str, key: str) -> None:
        self._set(kind, key, None, None)

    def set_ready(self, ready: bool) -> None:
        if ready != self.ready:
            self.ready = ready
            self._announce()

    def events(self) -> list[str]:
        return sorted(self._shelves)

    def timeline(self, event: str) -> Timeline:
        """The same object until something public changes. An unknown event has no entries."""
        shelf = self._shelf(event)
        if shelf.timeline is None:
            entries = tuple(shelf.entries[day] for day in sorted(shelf.entries))
            shelf.timeline = Timeline(
                shelf.overview or Overview(event=event, title=event), entries, dict(shelf.revised)
            )
        return shelf.timeline

    def notes(self, event: str) -> dict[date, DayNotes]:
        return self._shelf(event).notes

    def version(self, event: str | None, with_notes: bool = False) -> str:
        """Differs after any change to the event, or to any event."""
        shelves = self._shelves.values() if event is None else [self._shelf(event)]
        changes = (shelf.any_change if with_notes else shelf.public_change for shelf in shelves)
        return f"{self._run}-{max(changes, default=0)}"

    @property
    def news(self) -> asyncio.Event:
        """Will be set by the next change."""
        return self._news

    def _shelf(self, event: str) -> _Shelf:
        return self._shelves.get(event) or _Shelf()

    def _set(self, kind: str, key: str, document: Any, at: datetime | None) -> None:
        event, _, day = key.partition("/")
        shelf = self._shelves[event]
        if kind == "overview":
            changed, shelf.overview = shelf.overview != document, document
        else:
            changed = _assign(shelf.entries if kind == "entry" else shelf.notes, date.fromisoformat(day), document)
        if not changed:
            return
        if kind == "entry":
            _assign(shelf.revised, date.fromisoformat(day), at)
        self._changes += 1
        shelf.any_change = self._changes
        if kind != "notes":
            shelf.public_change, shelf.timeline = self._changes, None
        self._announce()

    def _announce(self) -> None:
        self._news.set()
        self._news = asyncio.Event()


def _assign(values: dict[date, Any], day: date, value: object) -> bool:
    """Set the day's value, or remove it for None, and say whether that changed it."""
    changed: bool = values.pop(day, None) != value
    if value is not None:
        values[day] = value
    return changed
