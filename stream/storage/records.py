"""Picks records out of the stored input, and lays a new definition over the stored one."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import TypeVar

from socialtl.engine.desk import redefinition
from socialtl.errors import UsageError
from socialtl.records import Article, Comment, Decision, Entry, Event, Item, Record, Version
from socialtl.records.items import FINAL
from socialtl.records.versions import items_in, only, rank, updated_key
from stream.storage.interface import Storage

Found = TypeVar("Found", Article, Comment, Event)


def items_among(versions: Iterable[Version[Record]]) -> Iterator[Version[Item]]:
    """Yield the articles and comments that a router would be given, for a backfill."""
    return (version for version in items_in(versions) if version.record.status not in FINAL)


def read_decisions(storage: Storage) -> list[Decision]:
    """Return every decision, in order of arrival."""
    found = only(storage.versions(["control"]), Decision)
    return [decision for decision, _ in sorted(found, key=lambda version: version.arrival)]


def newest(versions: Iterable[Version[Found]]) -> dict[str, Found]:
    """Return the newest version of each record, by id."""
    return {version.record.id: version.record for version in sorted(versions, key=rank)}


def definitions(storage: Storage) -> dict[str, Event]:
    return newest(only(storage.versions(["control"]), Event))


def changed(stored: Event | None, given: Event, *, must_win: bool) -> Event:
    """Return the stored definition with what is given. A definition with no `updated` loses to one that has it."""
    if stored is None:
        return given
    if must_win and stored.updated:
        given = replace(given, updated=max(datetime.now(UTC), updated_key(stored.updated) + timedelta(seconds=1)))
    try:
        return given.over(stored)
    except ValueError as error:
        raise UsageError(f"wrong definition of {given.id}, with what is stored of it: {error}") from None


def redefined(storage: Storage, old: Event | None, new: Event) -> list[Decision | Event]:
    def published() -> Iterator[Entry]:  # read only if review begins, since a producer may lack the right
        yield from (one.document for one in storage.current(("entry",)) if isinstance(one.document, Entry))

    return redefinition(old, new, published(), datetime.now(UTC))


def over_stored(storage: Storage, records: Iterable[Record], from_options: Event) -> Iterator[Record]:
    """Yield the records, with each definition laid over the stored one."""
    stored = cache(lambda: definitions(storage))  # read only if there is one, since a producer may lack the right
    for record in records:
        if isinstance(record, Event):
            old = stored().get(record.id)
            yield from redefined(storage, old, changed(old, record, must_win=record is from_options))
        else:
            yield record
