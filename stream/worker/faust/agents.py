"""Reads and writes topics through Faust. Each rule here is there because Faust loses records without it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from typing import Any

import faust
from faust.types import Message
from kafka import TopicPartition

from socialtl.engine.routing import EVERYWHERE
from socialtl.engine.store import version_lines
from socialtl.errors import SocialtlError
from socialtl.records import Record, Version
from stream.kafka.clients import first_message
from stream.kafka.topics.layout import partition_of
from stream.kafka.transactions import Outgoing
from stream.logs import fields, log
from stream.tables import bundled
from stream.worker.context import Context
from stream.worker.faust.failure import start_over

RUNS_AT_ONCE = 64
_MOST_BYTES = 4_000_000  # handled at once, since each stage makes several copies of what it handles
_WITHIN_SECONDS = 0.03

Handler = Callable[[Sequence[Message]], Awaitable[None]]


class Agent:
    """Takes raw bytes in batches, checks that none was skipped, and acknowledges only when all is written."""

    def __init__(self, context: Context, topics: Iterable[str], handle: Handler) -> None:
        self._context, self._topics, self._handle = context, tuple(topics), handle
        self.lock = asyncio.Lock()
        # Faust acknowledges a message that it cannot decode before any agent sees it, hence raw bytes.
        source = context.app.topic(*self._topics, key_serializer="raw", value_serializer="raw", allow_empty=True)
        context.app.agent(source, name=self._topics[0])(self._run)

    async def _run(self, stream: Any) -> None:
        async for events in stream.noack_take(RUNS_AT_ONCE, within=_WITHIN_SECONDS):
            async with self.lock:
                if not self._context.steady:
                    continue  # left over from before a rebalance or a stop, and will come again
                try:
                    messages = [message for event in events for message in event.message.messages]
                    for place, span in list(self._context.progress.skipped_before(messages)):
                        await self._require_empty(TopicPartition(*place), span)
                    for part in slices(messages, _MOST_BYTES):
                        await self._handle(part)
                    self._context.progress.handled(messages)
                except BaseException as error:
                    start_over(error)
                for event in events:
                    await stream.ack(event)

    async def _require_empty(self, place: TopicPartition, span: range) -> None:
        """Check that retention has removed the span. Otherwise Faust has dropped messages."""
        missed = await asyncio.to_thread(first_message, self._context.config, place, span)
        if missed:
            raise SocialtlError(f"Faust skipped offset {missed.offset} of {place.topic}, partition {place.partition}")
        log.info("passed over offsets that hold no record", extra=fields(topic=place.topic, count=len(span)))


def slices(messages: Sequence[Message], most_bytes: int) -> Iterator[Sequence[Message]]:
    start = size = 0
    for end, message in enumerate(messages, 1):
        size += len(message.value or b"")
        if size >= most_bytes or end == len(messages):
            yield messages[start:end]
            start, size = end, 0


async def send(app: faust.App, messages: Iterable[Outgoing]) -> None:
    """Send the messages, in order within each partition, and wait for the broker. Raise if it refused one."""
    await asyncio.gather(*[await app.producer.send(timestamp=None, **one._asdict()) for one in messages])


def forward(
    topic: str, partitions: Iterable[int], versions: Iterable[Version[Record]], key: str | None = None
) -> Iterator[Outgoing]:
    """Bundle the versions for each of these partitions of an internal topic."""
    bundles = list(bundled(version_lines(versions)))
    return (Outgoing(topic, n, bundle, key.encode() if key else None) for n in partitions for bundle in bundles)


def to_events(context: Context, address: str, versions: Iterable[Version[Record]]) -> Iterator[Outgoing]:
    """Bundle the versions for one event, or for EVERYWHERE."""
    partitions = range(context.partitions) if address == EVERYWHERE else [partition_of(address, context.partitions)]
    return forward(context.config.internal("by-event"), partitions, versions, address)
