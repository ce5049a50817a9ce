"""A data folder as a deployment's storage."""

import fcntl
import time
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from secrets import token_hex
from typing import IO, Any

from socialtl.engine.routing import TimeSpan
from socialtl.errors import SocialtlError
from socialtl.records import Change, Entry, Event, Kind, Record, Version, dump_record
from socialtl.records.changes import DocumentKind
from stream.folder.database import FILE_NAME, SIGN_OUT, Database, Row, open_database
from stream.storage.build_info import BuildInfo
from stream.storage.interface import HEARTBEAT_SECONDS, KINDS, PUBLISHED, InputBatch, Send, Sent, SentItem, wait_for

POLL_SECONDS = 0.03
_BATCH = 2_000
_LOCK_SECONDS = 5  # for a service that has just been killed to let go


@dataclass(frozen=True)
class FolderStorage:
    path: Path

    @property
    def name(self) -> str:
        return f"the folder {self.path}"

    def create(self) -> bool:
        """Make the folder if need be, and return whether it is new."""
        is_new = not (self.path / FILE_NAME).exists()
        with open_database(self.path, create=True):
            return is_new

    def lock(self) -> IO[bytes]:
        """Become the folder's one worker, until the file that is returned is closed or the process ends."""
        file = (self.path / "lock").open("ab")
        if not wait_for(lambda: _take(file, fcntl.LOCK_EX), _LOCK_SECONDS):
            file.close()
            raise SocialtlError(f"another `socialtl run` is using {self.name}")
        return file

    def desk_token_file(self) -> Path:
        """Return the file of the folder's own token, which is made when it is first wanted."""
        path = self.path / "desk-token"
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(f"{token_hex(24)}\n")
        return path

    def is_running(self) -> bool:
        with open_database(self.path), (self.path / "lock").open("ab") as file:
            return not _take(file, fcntl.LOCK_SH)

    @contextmanager
    def sending(self) -> Iterator[Send]:
        with open_database(self.path):
            pass
        yield self._send

    def _send(self, records: Iterable[Record], sender: str) -> int:
        remaining, sent = iter(records), 0
        while batch := list(islice(remaining, _BATCH)):
            with open_database(self.path) as database, database.transaction():
                database.append(batch, sender)
            sent += len(batch)
        return sent

    @contextmanager
    def new_since_last_start(self, records: Iterable[Record]) -> Iterator[Iterator[Record]]:
        """Give those of a start's records that the last start did not have. Sent again, they could undo a change."""
        with open_database(self.path) as database:
            before, given = set(database.get("given", ())), set[str]()

        def new() -> Iterator[Record]:
            for record in records:
                name = f"{record.id}/" if isinstance(record, Event) else ""
                given.add(mark := name + blake2b(dump_record(record), digest_size=8).hexdigest())
                if mark not in before:
                    yield record

        yield new()
        defined = {mark.rpartition("/")[0] for mark in given}
        given |= {mark for mark in before if mark.rpartition("/")[0] not in defined}  # of what this start leaves out
        if given != before:
            with open_database(self.path) as database, database.transaction():
                database.set(given=sorted(given))

    def versions(self, kinds: Iterable[Kind] = KINDS, window: TimeSpan | None = None) -> Iterator[Version[Record]]:
        with open_database(self.path) as database:
            after = database.number_before(window.since) if window else 0
            last = database.number_before(window.until + 1) if window else database.last_number()
            for kind in ["article"] if window and window.articles_only else kinds:
                yield from (row.version() for rows in _batches(database, [kind], after, last) for row in rows)

    def follow(self, kinds: tuple[Kind, ...]) -> Generator[InputBatch, None, None]:
        with open_database(self.path) as database:
            after, caught_up = 0, False
            while True:
                last = database.last_number()
                for rows in _batches(database, [*kinds, SIGN_OUT], after, last):
                    versions = [row.version() for row in rows if row.kind != SIGN_OUT]
                    yield InputBatch(versions, [row.body.decode() for row in rows if row.kind == SIGN_OUT], caught_up)
                if last == after:
                    yield InputBatch([], [], caught_up := True)
                    time.sleep(POLL_SECONDS)
                after = last

    def expired(self) -> list[str]:
        return []

    def stored_lines(self) -> Iterator[bytes]:
        return iter(())

    def newsroom(self, kinds: Iterable[Kind] = KINDS) -> "FolderNewsroom":
        return FolderNewsroom(self, [kind for kind in kinds if kind != "control"])

    def sign_out(self, session_id: str) -> None:
        with open_database(self.path) as database, database.transaction():
            database.append_sign_out(session_id)

    def current(self, kinds: tuple[DocumentKind, ...] = PUBLISHED) -> list[Change]:
        with open_database(self.path) as database:
            return _standing(database.documents(kinds)[0])

    def watch(self, kinds: tuple[DocumentKind, ...] = PUBLISHED) -> Iterator[Change | None]:
        with open_database(self.path) as database:
            changes, revision = database.documents(kinds)
            yield from _standing(changes)
            due = 0.0
            while True:
                changes, revision = database.documents(kinds, revision)
                yield from changes
                if not changes and time.monotonic() >= due:
                    due = time.monotonic() + HEARTBEAT_SECONDS
                    yield None
                time.sleep(POLL_SECONDS)

    def build_info(self) -> BuildInfo | None:
        with open_database(self.path) as database:
            return BuildInfo(**fields) if (fields := database.get("build_info")) else None

    def rewrite(self, changes: Sequence[Change], build_info: BuildInfo | None) -> None:
        with self.lock(), open_database(self.path) as database, database.transaction():
            database.publish(changes)
            if build_info:
                database.set(build_info=build_info)

    def progress(self, wait: float | None) -> tuple[bool, dict[str, Any]]:
        with open_database(self.path) as database:
            goal = database.last_number()
            in_time = wait is None or wait_for(lambda: database.get("settled", 0) >= goal, wait)
            lag, waiting = database.last_number() - max(database.get("settled", 0), 0), database.get("waiting", 0)
        return in_time, {"workers_running": self.is_running(), "lag": lag, "waiting_comments": waiting}

    def receipts(self) -> dict[str, bytes]:
        with open_database(self.path) as database:
            return dict(database.pairs("receipts"))

    def keep_receipts(self, receipts: Mapping[str, bytes | None]) -> None:
        with open_database(self.path) as database, database.transaction():
            database.write_pairs("receipts", receipts.items())


class FolderNewsroom:
    def __init__(self, storage: FolderStorage, kinds: Sequence[Kind]) -> None:
        self._storage, self._kinds, self._read_to = storage, kinds, 0

    def new_items(self) -> Iterator[Sent]:
        with open_database(self._storage.path) as database:
            last = database.last_number()
            for row in (row for rows in _batches(database, self._kinds, self._read_to, last) for row in rows):
                item, arrival = row.version()
                if isinstance(item, SentItem):
                    yield Sent(item, row.sender, arrival)
        self._read_to = last

    def shown_comments(self) -> list[str]:
        entries = (one.document for one in self._storage.current(("entry",)) if isinstance(one.document, Entry))
        return [comment.id for entry in entries for comment in entry.comments]


def _batches(database: Database, kinds: Sequence[str], after: int, last: int) -> Iterator[list[Row]]:
    for kind in kinds if after < last else ():
        position = after
        while rows := database.rows("kind = ? AND number <= ?", kind, last, after=position, most=_BATCH):
            position = rows[-1].number
            yield rows


def _standing(changes: Iterable[Change]) -> list[Change]:
    return sorted((one for one in changes if one.document), key=lambda one: (one.event, one.key, one.kind))


def _take(file: IO[bytes], how: int) -> bool:
    try:
        fcntl.flock(file, how | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
