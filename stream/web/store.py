"""The current documents of every event, in memory. Use it from one thread, the event loop's."""

import asyncio
import time
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import reduce
from hashlib import blake2b
from operator import xor
from typing import Any

import orjson

from socialtl.formats.write import Timeline
from socialtl.records import DayNotes, Entry, Overview
from socialtl.text import clear_caches
from stream.storage.interface import STALE_SECONDS
from stream.web.fragments import Fragments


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
    fragments: Fragments = field(default_factory=Fragments)


class TimelineStore:
    """Every event's documents. Until `ready` is set they may be old revisions, with text that is since taken down."""

    def __init__(self) -> None:
        self.ready, self._heard = False, 0.0
        self._events: dict[str, _EventDocuments] = defaultdict(_EventDocuments)
        self.news = asyncio.Event()  # set by the next change

    def put(self, key: str, document: Entry | DayNotes | Overview, at: datetime | None = None) -> None:
        """Keep a document, which was published `at` that time."""
        self._set({Entry: "entry", DayNotes: "notes", Overview: "overview"}[type(document)], key, document, at)

    def remove(self, kind: str, key: str) -> None:
        self._set(kind, key, None, None)

    def set_ready(self, ready: bool) -> None:
        self._heard = time.monotonic()
        if ready != self.ready:
            self.ready = ready
            self.announce()

    @property
    def is_current(self) -> bool:
        """Whether the storage has lately said that nothing is missing."""
        return self.ready and time.monotonic() - self._heard < STALE_SECONDS

    def fragments(self, event: str) -> Fragments:
        return self._documents_of(event).fragments

    def events(self) -> list[str]:
        return sorted(self._events)

    def timeline(self, event: str) -> Timeline:
        """Return an event's timeline: the same object until something public changes. An unknown one has no entries."""
        held = self._documents_of(event)
        if held.timeline is None:
            entries = tuple(held.entries[day] for day in sorted(held.entries))
            overview = held.overview or Overview(event=event, title=event)
            held.timeline = Timeline(overview, entries, dict(held.revised))
        return held.timeline

    def notes(self, event: str) -> dict[date, DayNotes]:
        return self._documents_of(event).notes

    def version(self, event: str | None, with_notes: bool = False) -> str:
        """Return a hash of the event's documents, or of all events'. Servers that hold the same agree on it."""
        documents = self._events.values() if event is None else [self._documents_of(event)]
        return f"{reduce(xor, (held.public_hash ^ (held.notes_hash if with_notes else 0) for held in documents), 0):x}"

    def _documents_of(self, event: str) -> _EventDocuments:
        return self._events.get(event) or _EventDocuments()

    def _set(self, kind: str, key: str, document: Any, at: datetime | None) -> None:
        event, _, day = key.partition("/")
        held = self._events[event]
        if kind == "overview":
            old, held.overview = held.overview, document
        else:
            old = _exchange(held.entries if kind == "entry" else held.notes, date.fromisoformat(day), document)
        if old == document:
            return
        if kind == "entry":
            _exchange(held.revised, date.fromisoformat(day), at)
        if kind == "notes":
            held.notes_hash ^= _hash(old) ^ _hash(document)
        else:
            held.public_hash ^= _hash(old) ^ _hash(document)
            held.timeline = None
            held.fragments.expire()
            clear_caches()  # rendered pages may hold text that has just come down
        self.announce()

    def announce(self) -> None:
        """Wake the live streams."""
        self.news.set()
        self.news = asyncio.Event()


def _exchange(values: dict[date, Any], day: date, value: object) -> Any:
    """Set the day's value, or remove it for None, and give the old one."""
    old = values.pop(day, None)
    if value is not None:
        values[day] = value
    return old


def _hash(document: object) -> int:
    return int.from_bytes(blake2b(orjson.dumps(document), digest_size=8).digest()) if document else 0
