"""The newest version of each of the editors' edits. An older one leaves the tables, with its words."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from socialtl.engine.store.journal import Journal
from socialtl.records import Edit, Version
from socialtl.records.versions import rank

_GROUP = "edits"


class Edits:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._by_event: defaultdict[str, dict[tuple[str, str], Version[Edit]]] = defaultdict(dict)

    def add(self, version: Version[Edit]) -> bool:
        current = self._by_event[version.record.event].get(version.record.target)
        if is_newest := not current or rank(current) < rank(version):
            self._put(version)
        return is_newest

    def _put(self, version: Version[Edit]) -> None:
        edit, own = version.record, self._by_event[version.record.event]
        if current := own.get(edit.target):
            self._journal.drop(_GROUP, current.arrival)
        own[edit.target] = version
        self._journal.add(_GROUP, version.arrival, edit)

    def get(self, event: str, part: str, name: object) -> Edit | None:
        """Return the edit of a part, given its day or id."""
        version = self._by_event.get(event, {}).get((part, str(name)))
        return version.record if version else None

    def of(self, event: str, part: str | None = None) -> list[Edit]:
        """Return an event's edits, withdrawals among them, the oldest first."""
        return [edit for edit, _ in self.versions(event) if part in (None, edit.part)]

    def versions(self, event: str) -> list[Version[Edit]]:
        return sorted(self._by_event.get(event, {}).values(), key=rank)

    def events(self) -> list[str]:
        return sorted(self._by_event)

    def scrub(self, event: str, is_erased: Callable[[Edit], bool]) -> None:
        """Drop the words of the edits that are erased. Each keeps its rank, or an older version could come back."""
        for edit, arrival in list(self._by_event.get(event, {}).values()):
            if edit.text and is_erased(edit):
                self._put(Version(replace(edit, text=None), arrival))
