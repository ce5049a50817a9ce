"""The current documents of every event, in memory. Use it from one thread, the event loop's."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import reduce
from hashlib import blake2b
from operator import xor
from typing import Any

import orjson

from socialtl.formats.write.timeline import Timeline
from socialtl.records.outputs import DayNotes, Entry, Overview
from socialtl.text.caches import clear_caches


@dataclass
class _EventDocuments:
    """One event's documents, with their hashes combined so that one can be exchanged at a time."""

    entries: dict[date, Entry] = field(default_factory=dict)
    notes: dict[date, DayNotes] = field(default_factory=dict)
    revised: dict[date, datetime] = field(default_factory=dict)
    overview: Overview | None = None
    timeline: Timeline | None = None
    public_hash: int = 0
    notes_hash: int = 0


class TimelineStore:
    """Until `ready` is set it may hold old revisions, with text that has since been taken down."""

    def __init__(self) -> None:
        self.ready = False
        self._shelves: dict[str, _EventDocuments] = defaultdict(_EventDocuments)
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
        """A hash of the event's documents, or of all events'. Servers that hold the same agree on it."""
        shelves = self._shelves.values() if event is None else [self._shelf(event)]
        return f"{reduce(xor, (shelf.public_hash ^ (shelf.notes_hash if with_notes else 0) for shelf in shelves), 0):x}"

    @property
    def news(self) -> asyncio.Event:
        """Will be set by the next change."""
        return self._news

    def _shelf(self, event: str) -> _EventDocuments:
        return self._shelves.get(event) or _EventDocuments()

    def _set(self, kind: str, key: str, document: Any, at: datetime | None) -> None:
        event, _, day = key.partition("/")
        shelf = self._shelves[event]
        if kind == "overview":
            old, shelf.overview = shelf.overview, document
        else:
            old = _exchange(shelf.entries if kind == "entry" else shelf.notes, date.fromisoformat(day), document)
        if old == document:
            return
        if kind == "entry":
            _exchange(shelf.revised, date.fromisoformat(day), at)
        if kind == "notes":
            shelf.notes_hash ^= _hash(old) ^ _hash(document)
        else:
            shelf.public_hash ^= _hash(old) ^ _hash(document)
            shelf.timeline = None
            clear_caches()  # rendered pages may hold text that has just come down
        self._announce()

    def _announce(self) -> None:
        self._news.set()
        self._news = asyncio.Event()


def _exchange(values: dict[date, Any], day: date, value: object) -> Any:
    """Set the day's value, or remove it for None, and give the old one."""
    old = values.pop(day, None)
    if value is not None:
        values[day] = value
    return old


def _hash(document: object) -> int:
    return int.from_bytes(blake2b(orjson.dumps(document), digest_size=8).digest()) if document else 0
