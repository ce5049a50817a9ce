"""What the desk needs of the log of records, and how Kafka provides it."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from socialtl.engine import Question
from socialtl.errors import SocialtlError
from socialtl.records import Record, Version
from socialtl.settings import Settings
from socialtl.timeline import Explanation
from stream.kafka.clients import BrokerError, open_admin
from stream.kafka.config import KafkaConfig
from stream.kafka.following import follow_inputs
from stream.kafka.offsets import running_workers
from stream.kafka.publisher import Publisher
from stream.kafka.replica import KafkaReplica, workers_settings
from stream.processes import ChildProcess

_SIGN_OUT = b"sign-out/"  # the key of a control message with no records, before a session's id


class NotSentError(SocialtlError):
    """A send failed before anything had left."""


class ControlNews(NamedTuple):
    versions: list[Version[Record]]
    signed_out: list[str]
    caught_up: bool


class Backend(Protocol):
    """The methods that are not `async` block, and are called in threads."""

    settings: Settings

    def send(self, records: Sequence[Record]) -> None: ...

    def sign_out(self, session_id: str) -> None: ...

    def control(self) -> Iterator[ControlNews]:
        """Yield the control records and sign-outs from the start, and then as they come."""

    def trouble(self) -> str | None:
        """Return what keeps decisions from reaching readers, if anything does."""

    async def catch_up(self) -> tuple[bool, int]:
        """Bring the replica on. Return whether it is loaded, and a number that changes with its articles."""

    async def ask(self, method: Callable[..., Any], *arguments: object) -> Any:
        """Call a method of `Replica`."""

    async def explain(self, event: str, question: Question) -> list[Explanation]: ...

    def close(self) -> None: ...


class KafkaBackend:
    """The replica has a process of its own, so that a search never holds up a reader's page."""

    def __init__(self, config: KafkaConfig, settings: Settings, model_file: Path | None) -> None:
        self._config, self._model_file, self.settings = config, model_file, settings
        self._running: tuple[ChildProcess[KafkaReplica], Settings] | None = None

    def send(self, records: Sequence[Record]) -> None:
        with self._publisher() as publisher:
            publisher.send(records)

    def sign_out(self, session_id: str) -> None:
        with self._publisher() as publisher:
            publisher.send_message(self._config.input_topic("control"), 0, b"[]", key=_SIGN_OUT + session_id.encode())

    def _publisher(self) -> Publisher:
        try:
            return Publisher(self._config)
        except SocialtlError as error:
            raise NotSentError(str(error)) from None

    def control(self) -> Iterator[ControlNews]:
        for versions, keys, caught_up in follow_inputs(self._config, ("control",)):
            ended = [key.removeprefix(_SIGN_OUT).decode(errors="replace") for key in keys if key.startswith(_SIGN_OUT)]
            yield ControlNews(versions, ended, caught_up)

    def trouble(self) -> str | None:
        try:
            with open_admin(self._config) as admin:
                is_running = running_workers(admin, self._config)
            self.settings = workers_settings(self._config, self.settings)
        except BrokerError:
            return "Kafka does not answer, so nothing can be sent."
        return None if is_running else "No worker is running, so readers will not see what you decide until one starts."

    @property
    def _replica(self) -> ChildProcess[KafkaReplica]:
        self._running = self._running or (
            ChildProcess(KafkaReplica(self._config, self.settings, self._model_file)),
            self.settings,
        )
        return self._running[0]

    async def catch_up(self) -> tuple[bool, int]:
        if self._running and self._running[1] != self.settings:
            await asyncio.to_thread(self.close)
        try:
            return await self._replica.call(KafkaReplica.catch_up)
        except SocialtlError:
            await asyncio.to_thread(self.close)  # it cannot go on from where it was
            raise

    async def ask(self, method: Callable[..., Any], *arguments: object) -> Any:
        return await self._replica.call(KafkaReplica.ask, method, *arguments)

    async def explain(self, event: str, question: Question) -> list[Explanation]:
        return await self._replica.call(KafkaReplica.explain, event, question)

    def close(self) -> None:
        running, self._running = self._running, None
        if running:
            running[0].close()
