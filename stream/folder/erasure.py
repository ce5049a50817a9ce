"""Removes erased text from a folder's records. The engine itself scrubs its tables, documents and seals."""

import sqlite3
import time
from collections.abc import Iterable

import orjson

from socialtl.engine import purged_versions
from socialtl.engine.routing import Router
from socialtl.engine.store import erases, split_control
from socialtl.records import Article, Decision, Edit, Event, Fingerprint, Notice, Record, Seal, Version
from socialtl.records.versions import only
from stream.folder.database import Database
from stream.logs import fields, log
from stream.storage.interface import NEWSROOM
from stream.storage.records import newest

_REST_PER_SECOND_OF_VACUUM = 60
_RETRY_SECONDS = 600
_NAMED_BY = ("id", "blog", "writer")


def erased_names(versions: list[Version[Record]], router: Router) -> set[str]:
    """Return the ids and authors that these records erase, and those among them that were erased before they came."""
    control, items = split_control(versions)
    names = {one.target[1] for one, _ in control if isinstance(one, Decision) and erases(one)}
    names |= {one.id for one, _ in control if isinstance(one, Notice) and erases(one)}
    gone = (item for item, _ in items if router.what_remains(item) is not item)
    return names.union(*(one.names if isinstance(one, Article) else [one.id] for one in gone))


def may_repeat_erased_text(versions: Iterable[Version[Record]]) -> bool:
    return any(isinstance(record, Event | Edit | Seal) for record, _ in versions)


def erase(database: Database, names: set[str]) -> None:
    """Purge the items with these ids, blogs or authors, and the control records, as `export` would print them."""
    listed = orjson.dumps(sorted(names)).decode()
    found = (database.rows(f"{column} IN (SELECT value FROM json_each(?))", listed) for column in _NAMED_BY)
    rows = {row for some in (database.rows("kind = 'control'"), *found) for row in some}
    stored = {row.number: version for row in rows if not isinstance((version := row.version()).record, Seal)}
    left = list(purged_versions(stored.values()))
    # The definition in force keeps its seeds, since the timeline depends on them. `decide erase` tells the editor.
    in_force = newest(only(stored.values(), Event))
    remains = {arrival: record for record, arrival in left}
    for number, (record, arrival) in stored.items():
        is_kept = isinstance(record, Fingerprint) or (isinstance(record, Event) and in_force[record.id] is record)
        if not is_kept and remains.get(arrival) != record:
            database.replace(number, remains.get(arrival))
    known = {record for record, _ in only(stored.values(), Fingerprint)}
    database.append((one for one, _ in only(left, Fingerprint) if one not in known), NEWSROOM)


class Vacuum:
    """Rewrites the file after an erasure. SQLite zeroes what it deletes, but not the copies left by moving a row."""

    def __init__(self) -> None:
        self._due = 0.0

    def run_if_due(self, database: Database) -> bool:
        started = time.monotonic()
        if started < self._due:
            return False
        try:
            database.vacuum()
        except sqlite3.OperationalError as error:  # it needs room for a copy
            log.error("the file could not be rewritten after an erasure", extra=fields(cause=str(error)))
            self._due = time.monotonic() + _RETRY_SECONDS
            return False
        self._due = started + (time.monotonic() - started) * _REST_PER_SECOND_OF_VACUUM
        return True
