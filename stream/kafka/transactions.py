"""Writes that only a partition's current owner can make."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple, Self

from aiokafka import AIOKafkaProducer
from aiokafka.errors import ProducerFenced, TransactionalIdAuthorizationFailed

from socialtl.errors import SocialtlError
from stream.kafka.config import KafkaConfig

_TRANSACTION_MILLISECONDS = 30_000  # how long the open transaction of a dead worker with no successor holds up readers
_GIVE_UP_SECONDS = 120


class Outgoing(NamedTuple):
    topic: str
    partition: int
    value: bytes | None
    key: bytes | None = None
    headers: list[tuple[str, bytes]] | None = None


class FencedError(SocialtlError):
    """Raised when another process has taken the partition over."""


def events_writer_id(config: KafkaConfig, partition: int) -> str:
    """Return the id of a timeline's writer. It goes by the prefix, so a replay or another group shuts out the last."""
    return f"{config.prefix}-events-{partition}"


def routes_writer_id(config: KafkaConfig, partition: int) -> str:
    return f"{config.workers}-routes-{partition}"


class FencedWriter:
    """A transactional writer. Opening it aborts what the last one with its id left unfinished, and shuts that one out.

    So open it first and read the partition's state second: nobody else can then have changed that state.
    """

    def __init__(self, producer: AIOKafkaProducer, name: str) -> None:
        self._producer, self._name = producer, name

    @classmethod
    async def open(cls, config: KafkaConfig, name: str) -> Self:
        producer = AIOKafkaProducer(
            client_id="socialtl",
            transactional_id=name,
            transaction_timeout_ms=_TRANSACTION_MILLISECONDS,
            max_batch_size=256_000,
            **config.client_options(),
        )
        try:
            await asyncio.wait_for(producer.start(), _GIVE_UP_SECONDS)
        except TransactionalIdAuthorizationFailed:
            await producer.stop()
            raise SocialtlError(f"Kafka refused the transactional id {name}: this user needs Write on it") from None
        return cls(producer, name)

    async def commit(self, messages: Sequence[Outgoing]) -> None:
        """Write all the messages or, for a reader of what is committed, none."""
        if not messages:
            return
        producer = self._producer
        try:
            async with asyncio.timeout(_GIVE_UP_SECONDS):
                await producer.begin_transaction()
                await asyncio.gather(*[await producer.send(**one._asdict()) for one in messages])
                await producer.commit_transaction()
        except ProducerFenced:
            raise FencedError(f"another process now writes as {self._name}") from None

    async def close(self) -> None:
        await self._producer.stop()
