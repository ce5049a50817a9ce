"""The SQLite file of a data folder. Any number of processes may use it at once."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from socialtl.errors import UsageError
from socialtl.records import Article, Change, Comment, Item, Notice, Position, Record, Version, dump_record
from socialtl.records.codec import load_record
from socialtl.records.items import HIDING, author_key
from stream.storage.documents import read_document
from stream.storage.interface import StorageError

FILE_NAME = "socialtl.db"
FORMAT = 1
SIGN_OUT = "sign-out"  # the kind of a row that holds no record, but the id of a desk's session
_BUSY_SECONDS = 120  # longer than a VACUUM of several gigabytes

# The default journal is deleted at each commit. A write-ahead log would keep erased text until its checkpoint.
_EACH_CONNECTION = "PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON;"
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS records (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    time INTEGER NOT NULL,   -- of its arrival, in milliseconds. It never falls
    kind TEXT NOT NULL,
    urgent INTEGER NOT NULL, -- all but an item that may be shown: it is read ahead of those
    sender TEXT NOT NULL,
    id TEXT, blog TEXT, writer TEXT, -- by which an erasure finds an item
    body BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS records_by_kind ON records (kind);
CREATE INDEX IF NOT EXISTS records_by_urgency ON records (urgent);
CREATE INDEX IF NOT EXISTS records_by_time ON records (time);
CREATE INDEX IF NOT EXISTS records_by_id ON records (id);
CREATE INDEX IF NOT EXISTS records_by_blog ON records (blog) WHERE blog IS NOT NULL;
CREATE INDEX IF NOT EXISTS records_by_writer ON records (writer) WHERE writer IS NOT NULL;
CREATE TABLE IF NOT EXISTS documents (
    revision INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT, key TEXT, time REAL, body BLOB, UNIQUE (kind, key)
);
CREATE TABLE IF NOT EXISTS chunks (key BLOB PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS receipts (key TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS state (key TEXT PRIMARY KEY, body BLOB NOT NULL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Row(NamedTuple):
    number: int
    time: int
    kind: str
    sender: str
    body: bytes

    def version(self) -> Version[Record]:
        return Version(load_record(orjson.loads(self.body)), Position(self.time, offset=self.number).arrival())


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """What is written within is on the disk when this ends, all of it or none."""
        self._connection.execute("BEGIN IMMEDIATE")
        with self._connection:
            yield

    def vacuum(self) -> None:
        self._connection.execute("VACUUM")

    def append(self, records: Iterable[Record], sender: str) -> None:
        self._append([(_kind(one), _is_urgent(one), sender, *_names(one), dump_record(one)) for one in records])

    def append_sign_out(self, session_id: str) -> None:
        self._append([(SIGN_OUT, True, "", None, None, None, session_id.encode())])

    def _append(self, rows: list[tuple[object, ...]]) -> None:
        now = max(self.last_time(), time.time_ns() // 10**6)
        insert = "INSERT INTO records VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)"
        self._connection.executemany(insert, ((now, *row) for row in rows))

    def replace(self, number: int, record: Record | None) -> None:
        """Change a record in its place, or delete it."""
        if record is None:
            self._connection.execute("DELETE FROM records WHERE number = ?", (number,))
        else:
            self._connection.execute("UPDATE records SET body = ? WHERE number = ?", (dump_record(record), number))

    def rows(self, condition: str, *values: object, after: int = 0, most: int = -1) -> list[Row]:
        """Return records in order of arrival. They are read at once, as an open cursor would hold up every writer."""
        query = f"SELECT number, time, kind, sender, body FROM records WHERE number > ? AND ({condition})"
        found = self._connection.execute(f"{query} ORDER BY number LIMIT ?", (after, *values, most))
        return [Row(*row) for row in found]

    def last_number(self) -> int:
        return self._number("SELECT max(seq) FROM sqlite_sequence WHERE name = 'records'")

    def last_time(self) -> int:
        return max(self._number("SELECT max(time) FROM records"), self.get("time", 0))

    def number_before(self, milliseconds: int) -> int:
        """Return the number of the last record that arrived before this time."""
        query = "SELECT number FROM records WHERE time < ? ORDER BY time DESC, number DESC LIMIT 1"
        return self._number(query, milliseconds)

    def _number(self, query: str, *values: object) -> int:
        return next((row[0] for row in self._connection.execute(query, values).fetchall()), None) or 0

    def publish(self, changes: Iterable[Change]) -> None:
        """Store documents. A withdrawn one keeps an empty row, so that those who watch hear of it."""
        rows = ((one.kind, one.key, time.time(), one.document and orjson.dumps(one.document)) for one in changes)
        self._connection.executemany("INSERT OR REPLACE INTO documents VALUES (NULL, ?, ?, ?, ?)", rows)

    def documents(self, kinds: Sequence[str], after: int = 0) -> tuple[list[Change], int]:
        """Return the documents that have changed since a revision, in order, and the revision that they reach."""
        wanted = f"revision > ? AND +kind IN ({', '.join('?' * len(kinds))})"
        query = f"SELECT revision, kind, key, time, body FROM documents WHERE {wanted} ORDER BY revision"
        rows = self._connection.execute(query, (after, *kinds)).fetchall()
        changes = [
            Change(
                kind, key, body and read_document(kind, body, f"{FILE_NAME}, {key}"), datetime.fromtimestamp(at, UTC)
            )
            for _, kind, key, at, body in rows
        ]
        return changes, rows[-1][0] if rows else after

    def pairs(self, table: str) -> Iterator[tuple[Any, bytes]]:
        """Yield the rows of `chunks` or `receipts`, a few at a time."""
        query, last = f"SELECT rowid, key, body FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT 100", 0
        while rows := self._connection.execute(query, (last,)).fetchall():
            last = rows[-1][0]
            yield from (row[1:] for row in rows)

    def write_pairs(self, table: str, pairs: Iterable[tuple[Any, bytes | None]]) -> None:
        for key, body in pairs:
            if body is None:
                self._connection.execute(f"DELETE FROM {table} WHERE key = ?", (key,))
            else:
                self._connection.execute(f"INSERT OR REPLACE INTO {table} VALUES (?, ?)", (key, body))

    def get(self, key: str, default: Any = None) -> Any:
        rows = self._connection.execute("SELECT body FROM state WHERE key = ?", (key,)).fetchall()
        return orjson.loads(rows[0][0]) if rows else default

    def set(self, **values: object) -> None:
        self.write_pairs("state", ((key, orjson.dumps(value)) for key, value in values.items()))


@contextmanager
def open_database(folder: Path, *, create: bool = False) -> Iterator[Database]:
    path = folder / FILE_NAME
    try:
        if not path.exists() and not create:
            raise UsageError(f"{folder} is not a data folder: `socialtl run --data` makes one")
        if not path.exists():  # it will hold drafts and embargoed text
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
        with closing(sqlite3.connect(path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)) as connection:
            connection.executescript(_EACH_CONNECTION)
            [(found,)] = connection.execute("PRAGMA user_version")
            if found > FORMAT:
                raise StorageError(f"{path} has format {found}: upgrade socialtl to read it")
            if not found:
                connection.executescript(_SCHEMA)
            yield Database(connection)
    except sqlite3.Error as error:
        raise StorageError(f"cannot use {path}: {error}") from None
    except OSError as error:
        if error.filename is None:  # it is the caller's, such as a closed pipe
            raise
        raise StorageError(f"cannot use {error.filename}: {error.strerror}") from None


def _kind(record: Record) -> str:
    return record.type if isinstance(record, Item | Notice) else "control"


def _is_urgent(record: Record) -> bool:
    return not isinstance(record, Item) or record.status in HIDING


def _names(record: Record) -> tuple[str | None, str | None, str | None]:
    if isinstance(record, Comment):
        return record.id, None, author_key(record.writer) if record.writer else None
    if isinstance(record, Article):
        return record.id, record.part_of, None
    return record.id if isinstance(record, Notice) else None, None, None
