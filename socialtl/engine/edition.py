"""What has been published of one event. Only a difference from it is a change."""

from collections.abc import Iterable, Iterator
from datetime import date

from socialtl.engine.changes import Change
from socialtl.records import DayNotes, Entry, Overview
from socialtl.records.entries import entry_key


class Edition:
    def __init__(self, event_id: str) -> None:
        self._event_id = event_id
        self.entries: dict[date, Entry] = {}
        self.notes: dict[date, DayNotes] = {}
        self.overview: Overview | None = None
        self._days_showing: dict[tuple[str, str | None], set[date]] = {}  # of the adopted entries

    def days(self) -> set[date]:
        return {*self.entries, *self.notes}

    def adopt(self, changes: Iterable[Change]) -> None:
        """Take up what an earlier run published."""
        for change in changes:
            match change.document:
                case Entry() as entry:
                    self.entries[entry.day] = entry
                    for item in _items_of(entry):
                        self._days_showing.setdefault(item, set()).add(entry.day)
                case DayNotes() as notes:
                    self.notes[notes.day] = notes
                case Overview() as overview:
                    self.overview = overview

    def set_day(self, day: date, entry: Entry | None, notes: DayNotes | None) -> list[Change]:
        key, changes = entry_key(self._event_id, day), []
        if self.entries.pop(day, None) != entry:
            changes.append(Change("entry", key, entry))
        if self.notes.pop(day, None) != notes:
            changes.append(Change("notes", key, notes))
        self.entries |= {day: entry} if entry else {}
        self.notes |= {day: notes} if notes else {}
        return changes

    def set_overview(self, overview: Overview | None) -> list[Change]:
        before, self.overview = self.overview, overview
        return [Change("overview", self._event_id, overview)] if overview != before else []

    def days_showing(self, kind: str, item_id: str) -> set[date]:
        return self._days_showing.get((kind, item_id), set())

    def shown_items(self) -> set[tuple[str, str | None]]:
        return {item for entry in self.entries.values() for item in _items_of(entry)}


def _items_of(entry: Entry) -> Iterator[tuple[str, str | None]]:
    """The type and id of each item that an entry shows or leans on."""
    yield from (("article", one.article_id) for one in entry.sentences)
    yield from (("article", one.article_id) for one in entry.comments)
    yield from (("comment", one.id) for one in entry.comments)
