"""The one way in which this worker reads a topic. Each rule here is there because Faust loses records without it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from typing import Any

from faust.types import Message
from kafka import TopicPartition

from socialtl.errors import SocialtlError
from stream.kafka.reading import first_message
from stream.worker.context import Context
from stream.worker.faust.failure import start_over
from stream.worker.logs import fields, log

_BATCH = 1_000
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
        async for events in stream.noack_take(_BATCH, within=_WITHIN_SECONDS):
            async with self.lock:
                if not self._context.steady:
                    continue  # left over from before a rebalance or a stop, and will come again
                try:
                    messages = [event.message for event in events]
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
        """Retention may have removed the span. Otherwise Faust has dropped messages."""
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
