"""Lets Kafka compact a partition that has gone quiet, so that removed text leaves its old revisions too.

Kafka never compacts the segment that is being written, and starts a new one only when a message comes. So once a
partition has been idle for `segment.ms`, its last message is sent again, which changes nothing else.
"""

import asyncio
import math
import time

from kafka import TopicPartition

from stream.kafka.documents import Outgoing
from stream.kafka.offsets import end_offsets
from stream.kafka.reading import first_message
from stream.kafka.topics import settings_of
from stream.worker.context import Context
from stream.worker.outbox import send

_CHECK_SECONDS = 10


class CompactionNudge:
    def __init__(self, context: Context, topics: list[str], lock: asyncio.Lock) -> None:
        """`lock` is held by whatever writes to these topics."""
        self._context, self._topics, self._lock = context, topics, lock
        self._idle_since: dict[TopicPartition, tuple[int, float]] = {}  # with the end offset
        self._due = time.monotonic() + _CHECK_SECONDS

    async def work(self) -> bool:
        if time.monotonic() < self._due:
            return False
        self._due = time.monotonic() + _CHECK_SECONDS
        settings = await self._context.ask(lambda admin: settings_of(admin, self._topics))
        async with self._lock:
            ends = await self._context.ask(lambda admin: end_offsets(admin, self._topics))
            for place, end in ends.items():
                if not (end and self._context.steady and place.partition in self._context.owned):
                    continue
                known_end, since = self._idle_since.get(place, (0, 0))
                if end != known_end:
                    self._idle_since[place] = end, time.monotonic()
                elif time.monotonic() - since > int(settings[place.topic]["segment.ms"]) / 1000:
                    await self._repeat(place, end - 1)
        return False

    async def _repeat(self, place: TopicPartition, offset: int) -> None:
        last = await asyncio.to_thread(first_message, self._context.config, place, range(offset, offset + 1))
        if last:
            await send(self._context.app, [Outgoing(place.topic, place.partition, last.value, last.key, last.headers)])
        self._idle_since[place] = offset + (2 if last else 1), math.inf
