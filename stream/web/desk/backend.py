"""What the desk needs of the log of records, and how a storage provides it."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Protocol

from socialtl.engine import Question
from socialtl.errors import SocialtlError
from socialtl.records import Record
from socialtl.settings import Settings
from socialtl.timeline import Explanation
from stream.processes import ChildProcess
from stream.storage.interface import NEWSROOM, InputBatch, Storage, StorageError
from stream.storage.replica import LiveReplica, workers_settings


class NotSentError(SocialtlError):
    """A send failed before anything had left."""


class Backend(Protocol):
    """The methods that are not `async` block, and are called in threads."""

    settings: Settings

    def send(self, records: Sequence[Record]) -> None: ...

    def sign_out(self, session_id: str) -> None: ...

    def control(self) -> Iterator[InputBatch]:
        """Yield the control records and sign-outs from the start, and then as they come."""

    def trouble(self) -> str | None:
        """Return what keeps decisions from reaching readers, if anything does."""

    async def catch_up(self) -> tuple[bool, int]:
        """Bring the replica on. Return whether it is loaded, and a number that changes with its articles."""

    async def ask(self, method: Callable[..., Any], *arguments: object) -> Any:
        """Call a method of `Replica`."""

    async def explain(self, event: str, question: Question) -> list[Explanation]: ...

    def close(self) -> None: ...


class StorageBackend:
    """The replica has a process of its own, so that a search never holds up a reader's page."""

    def __init__(self, storage: Storage, settings: Settings, model_file: Path | None) -> None:
        self._storage, self._model_file, self.settings = storage, model_file, settings
        self._running: tuple[ChildProcess[LiveReplica], Settings] | None = None

    def send(self, records: Sequence[Record]) -> None:
        with ExitStack() as stack:
            try:
                send = stack.enter_context(self._storage.sending())
            except SocialtlError as error:
                raise NotSentError(str(error)) from None
            send(records, NEWSROOM)

    def sign_out(self, session_id: str) -> None:
        self._storage.sign_out(session_id)

    def control(self) -> Iterator[InputBatch]:
        return self._storage.follow(("control",))

    def trouble(self) -> str | None:
        try:
            is_running = self._storage.is_running()
            self.settings = workers_settings(self._storage, self.settings)
        except StorageError as error:
            return f"{error.subject} does not answer, so nothing can be sent."
        return None if is_running else "No worker is running, so readers will not see what you decide until one starts."

    @property
    def _replica(self) -> ChildProcess[LiveReplica]:
        self._running = self._running or (
            ChildProcess(LiveReplica(self._storage, self.settings, self._model_file)),
            self.settings,
        )
        return self._running[0]

    async def catch_up(self) -> tuple[bool, int]:
        if self._running and self._running[1] != self.settings:
            await asyncio.to_thread(self.close)
        try:
            return await self._replica.call(LiveReplica.catch_up)
        except SocialtlError:
            await asyncio.to_thread(self.close)  # it cannot go on from where it was
            raise

    async def ask(self, method: Callable[..., Any], *arguments: object) -> Any:
        return await self._replica.call(LiveReplica.ask, method, *arguments)

    async def explain(self, event: str, question: Question) -> list[Explanation]:
        return await self._replica.call(LiveReplica.explain, event, question)

    def close(self) -> None:
        running, self._running = self._running, None
        if running:
            running[0].close()
