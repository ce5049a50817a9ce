"""Where a deployment keeps its records and publishes its documents."""

from __future__ import annotations

import time
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from socialtl.errors import SocialtlError
from socialtl.records import Article, Change, Comment, Kind, Notice, Record, Version
from socialtl.records.changes import DocumentKind

if TYPE_CHECKING:  # they load numpy, which `convert` does without
    from socialtl.engine.routing import TimeSpan
    from stream.storage.build_info import BuildInfo

KINDS: tuple[Kind, ...] = ("article", "comment", "control")
PUBLISHED: tuple[DocumentKind, ...] = ("entry", "notes", "overview")
ALL_KINDS: tuple[DocumentKind, ...] = (*PUBLISHED, "seal")
NEWSROOM = ""  # the sender of a record that no polled source has sent
HEARTBEAT_SECONDS = 1
STALE_SECONDS = 6  # without a heartbeat, after which what `watch` has given may be out of date

SentItem = Article | Comment | Notice
Send = Callable[[Iterable[Record], str], int]  # takes records and their sender, and gives their number once stored


class StorageError(SocialtlError):
    """The storage could not be reached, or refused a request."""

    subject = "The data folder"


class Sent(NamedTuple):
    item: SentItem
    sender: str
    arrival: int


class InputBatch(NamedTuple):
    versions: list[Version[Record]]
    signed_out: list[str]  # the ids of the desk's sessions that have ended
    caught_up: bool  # all that was there at the start has been given


class Newsroom(Protocol):
    """What a polled source needs to know. It keeps no other lasting state."""

    def new_items(self) -> Iterable[Sent]:
        """Return the items that have arrived since the last call, in any order."""

    def shown_comments(self) -> Iterable[str]:
        """Return the ids of the comments in current entries."""


class Storage(Protocol):
    """Kafka's topics, or a data folder. Every method blocks. It holds nothing open, so any process can be sent it."""

    @property
    def name(self) -> str:
        """What messages call it."""

    def sending(self) -> AbstractContextManager[Send]: ...

    def versions(self, kinds: Iterable[Kind] = KINDS, window: TimeSpan | None = None) -> Iterator[Version[Record]]:
        """Yield the records that it holds now, one kind after another."""

    def follow(self, kinds: tuple[Kind, ...]) -> Generator[InputBatch, None, None]:
        """Yield the records from the start, and then for ever as they come. A batch may be empty."""

    def expired(self) -> list[str]:
        """Return the input topics that have lost their first records."""

    def stored_lines(self) -> Iterator[bytes]:
        """Yield the tables' line for each record that the input may lack. A record can come more than once."""

    def newsroom(self, kinds: Iterable[Kind] = KINDS) -> Newsroom: ...

    def sign_out(self, session_id: str) -> None: ...

    def current(self, kinds: tuple[DocumentKind, ...] = PUBLISHED) -> list[Change]:
        """Return the newest revision of each document, by event and day."""

    def watch(self, kinds: tuple[DocumentKind, ...] = PUBLISHED) -> Iterator[Change | None]:
        """Yield the current documents, and then changes as they come. None is a heartbeat: nothing is missing."""

    def build_info(self) -> BuildInfo | None: ...

    def rewrite(self, changes: Sequence[Change], build_info: BuildInfo | None) -> None:
        """Publish in the place of the workers, which must be stopped."""

    def is_running(self) -> bool:
        """Return whether anything is turning the records into timelines."""

    def progress(self, wait: float | None) -> tuple[bool, dict[str, Any]]:
        """Wait up to so many seconds until all input is reflected. Return whether it is, and figures for `status`."""

    def receipts(self) -> dict[str, bytes]:
        """Return what has been noted of webhooks' deliveries."""

    def keep_receipts(self, receipts: Mapping[str, bytes | None]) -> None:
        """Store these, and drop those that are None."""


def send_records(storage: Storage, records: Iterable[Record]) -> int:
    """Send the newsroom's records, wait until they are stored, and return their number."""
    with storage.sending() as send:
        return send(records, NEWSROOM)


def wait_for(condition: Callable[[], bool], seconds: float) -> bool:
    """Return whether the condition comes true in time."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.1)
    return True
