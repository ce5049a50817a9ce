"""A published document under its key, and the differences between two sets of entries."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal, NamedTuple

from socialtl.records.control import Seal
from socialtl.records.outputs import DayNotes, Entry, Overview

DocumentKind = Literal["entry", "notes", "overview", "seal"]
Document = Entry | DayNotes | Overview | Seal


class Change(NamedTuple):
    """A document, or None for its withdrawal. The key is EVENT/DAY, or EVENT for what is about the whole event."""

    kind: DocumentKind
    key: str
    document: Document | None
    at: datetime | None = None  # when it was published, if it was read from a topic

    @property
    def event(self) -> str:
        return self.key.partition("/")[0]


@dataclass(frozen=True)
class Difference:
    """How two entries differ, in the texts `lost` and `gained`. Both are empty if only threads or credits differ."""

    event: str
    day: date
    change: Literal["added", "removed", "changed"]
    lost: list[str]
    gained: list[str]


def differences(before: Iterable[Entry], after: Iterable[Entry]) -> Iterator[Difference]:
    old, new = ({(entry.event, entry.day): entry for entry in entries} for entries in (before, after))
    for key in sorted(old.keys() | new.keys()):
        if old.get(key) != new.get(key):
            had, has = _texts(old.get(key)), _texts(new.get(key))
            lost, gained = [text for text in had if text not in has], [text for text in has if text not in had]
            yield Difference(*key, "added" if key not in old else "changed" if key in new else "removed", lost, gained)


def _texts(entry: Entry | None) -> list[str]:
    return [*(one.text for one in entry.sentences), *(one.text for one in entry.comments)] if entry else []
