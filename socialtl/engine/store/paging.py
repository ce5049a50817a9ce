"""Dictionaries whose rarely used values move to disk. Where a value lies changes no result."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, MutableMapping
from functools import cached_property
from itertools import count
from typing import TypeVar

K = TypeVar("K", bound=str | bytes)
V = TypeVar("V")

_SCHEMA = """
PRAGMA secure_delete = ON;
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE rows (dictionary INTEGER, key, tag TEXT, value BLOB, UNIQUE (dictionary, key));
"""


class DiskStore:
    """A temporary SQLite file with no name, so it ends with its process. What is deleted is overwritten."""

    def __init__(self) -> None:
        self.numbers = count()

    @cached_property
    def database(self) -> sqlite3.Connection:
        database = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        database.executescript(_SCHEMA)
        return database


class PagedDict(MutableMapping[K, V]):
    """A dictionary that keeps a value in memory until `page_out`, or until more than `most` values are there."""

    def __init__(
        self,
        disk: DiskStore,
        encode: Callable[[V], bytes],
        decode: Callable[[bytes], V],
        tag: Callable[[V], str | None] = lambda value: None,
        most: int | None = None,
    ) -> None:
        self._disk, self._number = disk, next(disk.numbers)
        self._encode, self._decode, self._tag, self._most = encode, decode, tag, most
        self._in_memory: dict[K, V] = {}
        self._on_disk = 0

    def get(self, key: K) -> V | None:  # type: ignore[override]
        value = self._in_memory.get(key)
        if value is None and self._on_disk and (row := self._run("SELECT value", "AND key = ?", key).fetchone()):
            return self._decode(row[0])
        return value

    def __getitem__(self, key: K) -> V:
        if (value := self.get(key)) is None:
            raise KeyError(key)
        return value

    def __setitem__(self, key: K, value: V) -> None:
        if self._on_disk and key not in self._in_memory:
            self._delete_from_disk(key)
        self._in_memory[key] = value
        if self._most is not None and len(self._in_memory) > self._most:
            self.page_out(list(self._in_memory))

    def __delitem__(self, key: K) -> None:
        if self._in_memory.pop(key, None) is None and not (self._on_disk and self._delete_from_disk(key)):
            raise KeyError(key)

    def __iter__(self) -> Iterator[K]:
        return iter([*self._in_memory, *(row[0] for row in (self._run("SELECT key") if self._on_disk else ()))])

    def __len__(self) -> int:
        return len(self._in_memory) + self._on_disk

    def scan(self, is_wanted: Callable[[bytes], bool] = bool) -> Iterator[V]:
        """Yield every value, without holding those on disk in memory. Of those, only the wanted ones are decoded."""
        yield from self._in_memory.values()
        rows = self._run("SELECT value") if self._on_disk else ()
        yield from (self._decode(value) for (value,) in rows if is_wanted(value))

    def tagged(self, tag: str) -> list[V]:
        rows = self._run("SELECT value", "AND tag = ?", tag) if self._on_disk else ()
        in_memory = [one for one in self._in_memory.values() if self._tag(one) == tag]
        return in_memory + [self._decode(row[0]) for row in rows]

    def page_out(self, keys: Iterable[K]) -> None:
        leaving = ((key, value) for key in keys if (value := self._in_memory.pop(key, None)) is not None)
        if rows := [(self._number, key, self._tag(value), self._encode(value)) for key, value in leaving]:
            with self._disk.database as database:
                database.execute("BEGIN")
                database.executemany("INSERT INTO rows VALUES (?, ?, ?, ?)", rows)
            self._on_disk += len(rows)
            if len(rows) > len(self._in_memory):
                self._in_memory = dict(self._in_memory)  # a dictionary never shrinks by itself

    def _delete_from_disk(self, key: K) -> int:
        deleted = self._run("DELETE", "AND key = ?", key).rowcount
        self._on_disk -= deleted
        return deleted

    def _run(self, verb: str, condition: str = "", *values: object) -> sqlite3.Cursor:
        query = f"{verb} FROM rows WHERE dictionary = ? {condition}"
        return self._disk.database.execute(query, (self._number, *values))
