"""Every record that a deployment still has: its input, what its workers kept of expired input, and its seals."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime

from socialtl.engine.seals import time_after
from socialtl.engine.store import key_of, read_versions
from socialtl.records import Comment, DayNotes, Entry, Item, Kind, Notice, Overview, Position, Record, Seal, Version
from socialtl.records.items import FINAL
from socialtl.records.outputs import entry_key, unedited_entry
from stream.storage.interface import ALL_KINDS, Storage

_KINDS: tuple[Kind, ...] = ("control", "article", "comment")


class RecordHistory:
    def __init__(self, storage: Storage, only: str | None = None) -> None:
        self._storage, self._now = storage, datetime.now(UTC)
        # What is published, and the seals, as they are at this moment.
        self.documents = [change for change in storage.current(ALL_KINDS) if only in (None, change.event)]
        self.entries = [change.document for change in self.documents if isinstance(change.document, Entry)]
        self.notes = {one.key: one.document for one in self.documents if isinstance(one.document, DayNotes)}
        self.seals = [change.document for change in self.documents if isinstance(change.document, Seal)]
        self._unseen: set[tuple[str, str]] = set()
        self._has_tables = False
        self.expired = storage.expired()

    def shown_and_drafted(self) -> list[Entry]:
        return [*self.entries, *(one.draft for one in self.notes.values() if one.draft)]

    def versions(self) -> Iterator[Version[Record]]:
        """Yield the input, definitions first, and then each stored record that is no longer in it."""
        self._unseen = {item for entry in self.entries for item in entry.sources()}
        for version in self._versions():
            item = version.record
            if isinstance(item, Item) or (isinstance(item, Notice) and item.status in FINAL):
                self._unseen.discard((item.type, item.id))
            yield version

    def records(self, kinds: tuple[Kind, ...] = _KINDS) -> list[Record]:
        """Return the records of these kinds, from the input and the tables, in order of arrival."""
        return [version.record for version in sorted(self._versions(kinds), key=lambda version: version.arrival)]

    def _versions(self, kinds: tuple[Kind, ...] = _KINDS) -> Iterator[Version[Record]]:
        in_input, yielded, is_cut = dict[int, int](), set(), bool(self.expired)
        for version in self._storage.versions(kinds):
            in_input[version.arrival] = _inheritance(version.record) if is_cut else 0
            yield version
        for line in self._storage.stored_lines():
            self._has_tables, known = True, in_input.get(key_of(line))
            is_wanted = "comment" in kinds or b'{"type":"comment"' not in line
            if is_wanted and (is_cut or known is None) and hash(line) not in yielded:
                yielded.add(hash(line))
                [version] = read_versions(line)
                if known is None or _inheritance(version.record) not in (known, 0):
                    yield version

    def lacking(self) -> list[Entry]:
        """Return the entries that show an item of which no record is left. Call it after reading `versions`."""
        return [entry for entry in self.entries if not self._unseen.isdisjoint(entry.sources())]

    @property
    def has_lost_input(self) -> bool:
        """Whether input has expired that no table holds. Call it after reading `versions`."""
        return bool(self.expired) and not self._has_tables

    def seals_for(self, entries: list[Entry]) -> list[Seal]:
        """Return a seal for each entry: the one that it has, or else one that keeps it as it is published."""
        stored = {(seal.event, seal.day): seal for seal in self.safe_seals() if seal.entry}
        return [stored.get((one.event, one.day)) or self._new_seal(one.event, one.day, one) for one in entries]

    def seals_to_export(self) -> list[Seal]:
        """Return seals that keep every closed day, whatever release, model or settings the records are given to."""
        lacking = self.lacking()
        seals = {(one.event, one.day): one for one in (*self.safe_seals(), *self.seals_for(lacking))}
        for shown in (one for one in self.entries if one.status == "closed" and (one.event, one.day) not in seals):
            notes = self.notes.get(entry_key(shown.event, shown.day))
            entry = shown if self.has_lost_input else unedited_entry(shown, notes)  # edits go on applying over it
            seal = self._new_seal(shown.event, shown.day, entry)
            seals[shown.event, shown.day] = replace(seal, chosen=notes.chosen if notes else None)
        return list(seals.values())

    def safe_seals(self) -> list[Seal]:
        """Return the seals. If a takedown may have been lost, one that shows more than is published is replaced."""
        published = {(entry.event, entry.day): entry for entry in self.entries}
        seals = list(self.seals)
        for place, seal in enumerate(seals if self.has_lost_input else ()):
            if seal.entry and (shown := published.get((seal.event, seal.entry.day))) != seal.entry:
                seals[place] = self._new_seal(seal.event, seal.entry.day, shown)
        return seals

    def _new_seal(self, event: str, day: date, entry: Entry | None) -> Seal:
        stored = next((seal for seal in self.seals if (seal.event, seal.day) == (event, day)), None)
        own = (one.document for one in self.documents if one.event == event)
        overviews = (document for document in own if isinstance(document, Overview))
        volume = next((one for overview in overviews for one in overview.volumes if one.day == day), None)
        return Seal(event=event, day=day, updated=time_after(stored, self._now), entry=entry, volume=volume)


def _inheritance(record: Record) -> int:
    """Return a hash of what a stored item can have from an older version that has expired. 0 for other records."""
    if not isinstance(record, Item):
        return 0
    return hash((record.events, record.keyed, record.article_id if isinstance(record, Comment) else None))


def as_versions(seals: list[Seal]) -> list[Version[Record]]:
    """Give the seals an arrival after all input. They rank by their own times, so any will do."""
    return [Version(seal, Position(2**62).arrival()) for seal in seals]
