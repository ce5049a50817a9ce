"""Changes to stored state, for a shell that keeps tables. State is a set of lines, each in a group and with a key."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import orjson

from socialtl.records import Record, Version, dump_record
from socialtl.records.codec import load_record


@dataclass
class _GroupChange:
    """What happened to one group. Drops apply to the lines that it held before."""

    dropped: set[int] = field(default_factory=set)
    added: dict[int, Record | list[Any]] = field(default_factory=dict)


class Journal:
    def __init__(self, *, kept: bool = True) -> None:
        self._kept = kept
        self._edits: dict[str, _GroupChange] = {}

    def add(self, group: str, key: int, value: Record | list[Any]) -> None:
        if self._kept:
            self._edit(group).added[key] = value

    def drop(self, group: str, key: int) -> None:
        if self._kept:
            edit = self._edit(group)
            edit.dropped.add(key)
            edit.added.pop(key, None)

    def already_stored(self, group: str, key: int, value: object) -> None:
        """Undo the addition that loading a stored line has caused."""
        edit = self._edits.get(group)
        if edit and key not in edit.dropped and edit.added.get(key) == value:
            del edit.added[key]

    def take(self) -> dict[str, tuple[set[int], list[bytes]]]:
        """Return the keys to drop and the lines to add, for each group that changed since the last call."""
        edits, self._edits = self._edits, {}
        return {
            group: (edit.dropped, [to_line(key, value) for key, value in edit.added.items()])
            for group, edit in edits.items()
            if edit.dropped or edit.added
        }

    def _edit(self, group: str) -> _GroupChange:
        return self._edits.get(group) or self._edits.setdefault(group, _GroupChange())


def to_line(key: int, value: Record | list[Any]) -> bytes:
    return b"%x %b\n" % (key, orjson.dumps(value) if isinstance(value, list) else dump_record(value))


def key_of(line: bytes) -> int:
    return int(line[: line.index(b" ")], 16)


def read_lines(data: bytes) -> Iterator[tuple[int, Any]]:
    for line in data.splitlines():
        key, _, value = line.partition(b" ")
        yield int(key, 16), orjson.loads(value)


def read_versions(data: bytes) -> list[Version[Record]]:
    return [Version(load_record(value), arrival) for arrival, value in read_lines(data)]


def to_bytes(versions: Iterable[Version[Record]]) -> bytes:
    return b"".join(version_lines(versions))


def version_lines(versions: Iterable[Version[Record]]) -> Iterator[bytes]:
    return (to_line(version.arrival, version.record) for version in versions)
