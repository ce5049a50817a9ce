"""A record with its place in the input, and which of two versions of a record is the newer."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Generic, NamedTuple, TypeVar

from socialtl.records.codec import Record
from socialtl.records.control import Edit, Event
from socialtl.records.items import Article, Comment, Item, Notice
from socialtl.records.times import Moment, instant_of

R = TypeVar("R", bound=Record, covariant=True)
VersionKey = tuple[int, tuple[int, ...] | str]
Rank = tuple[datetime, VersionKey, int]

_NEVER = datetime.min.replace(tzinfo=UTC)
_NUMBERED = re.compile(r"[0-9]+(\.[0-9]+)*")
_BITS_BELOW_TIME = 96


class Version(NamedTuple, Generic[R]):
    record: R
    arrival: int


class Position(NamedTuple):
    """Where a record lies in the input. Records from files differ in `time` alone, which counts them."""

    time: int
    partition: int = 0
    offset: int = 0
    place: int = 0
    topic: int = 0

    def arrival(self) -> int:
        """Return the position as one number that sorts as the fields do."""
        return self.time << _BITS_BELOW_TIME | self.partition << 80 | self.offset << 28 | self.place << 4 | self.topic

    @classmethod
    def of(cls, arrival: int) -> "Position":
        partition, offset = arrival >> 80 & 0xFFFF, arrival >> 28 & 2**52 - 1
        return cls(time_of(arrival), partition, offset, arrival >> 4 & 0xFFFFFF, arrival & 0xF)


def only(versions: Iterable[Version[Record]], shape: type[R]) -> Iterator[Version[R]]:
    return (Version(record, arrival) for record, arrival in versions if isinstance(record, shape))


def items_in(versions: Iterable[Version[Record]]) -> Iterator[Version[Item]]:
    return (Version(record, arrival) for record, arrival in versions if isinstance(record, Item))


def time_of(arrival: int) -> int:
    return arrival >> _BITS_BELOW_TIME


def updated_key(updated: Moment | None) -> datetime:
    # Read in UTC where it has no offset: the winner must not depend on an event's zone, which can change.
    return instant_of(updated, UTC) if updated else _NEVER


def version_key(version: str | None) -> VersionKey:
    if version is None:
        return 0, ()
    return (1, tuple(map(int, version.split(".")))) if _NUMBERED.fullmatch(version) else (2, version)


def rank(version: Version[Article | Comment | Notice | Event | Edit]) -> Rank:
    """Return the key by which the newest version is the greatest. An absent field is lowest."""
    record = version.record
    label = None if isinstance(record, Event) else record.version
    return updated_key(record.updated), version_key(label), version.arrival


def is_dated(record: Article | Comment | Notice) -> bool:
    """Return whether the version says how new it is."""
    return record.updated is not None or record.version is not None
