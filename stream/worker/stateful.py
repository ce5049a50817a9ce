"""What the two stages with a table have in common."""

import asyncio
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence

from faust.types import Message, TableT
from kafka import TopicPartition

from stream.kafka.documents import Outgoing
from stream.kafka.offsets import Stage, next_offsets
from stream.worker.chunks import Chunks, Edits, forget
from stream.worker.context import Context
from stream.worker.failure import start_over
from stream.worker.outbox import send


class StatefulStage(ABC):
    """Its agent and its background work take turns under `lock`, and a rebalance waits for both."""

    def __init__(self, context: Context, topic: str, table: TableT[bytes, bytes]) -> None:
        self.context, self.topic, self._table = context, topic, table
        self.lock = asyncio.Lock()
        self.chunks: dict[int, Chunks] = {}
        self.position: dict[int, int] = {}  # the offset after the last message handled

    async def handle(self, messages: Sequence[Message]) -> None:
        shares: defaultdict[int, list[Message]] = defaultdict(list)
        for message in messages:
            shares[message.partition].append(message)
        async with self.lock:
            await self.take_on()
            await self._handle(shares)
            for partition, share in shares.items():
                self.position[partition] = max(self.position[partition], share[-1].offset + 1)

    async def take_on(self) -> None:
        """Load the partitions that have become this worker's. Call it under the lock."""
        if new := sorted(self.context.owned - self.chunks.keys()):
            stage = Stage((self.topic,), self.context.config.workers)
            offsets = await self.context.ask(lambda admin: next_offsets(admin, stage))
            for partition in new:
                self.chunks[partition] = Chunks(self._table.data, partition)
                self.position[partition] = offsets[TopicPartition(self.topic, partition)]
            try:
                await self._load(new)
            except Exception as error:  # half a partition must never be taken for the whole
                start_over(error)

    async def give_up(self, unloaded: set[int], lost: set[int]) -> None:
        """Drop what was built from the table for some partitions, and the table's own rows for the lost ones."""
        async with self.lock:
            for partition in unloaded & self.chunks.keys():
                del self.chunks[partition], self.position[partition]
                await self._unload(partition)
            forget(self._table.data, lost)

    async def store(self, edits: dict[int, Edits]) -> None:
        changelog = self._table.changelog_topic.get_topic_name()
        writes = (
            (partition, *write) for partition, share in edits.items() for write in self.chunks[partition].apply(share)
        )
        await send(self.context.app, (Outgoing(changelog, partition, value, key) for partition, key, value in writes))

    @abstractmethod
    async def _load(self, partitions: list[int]) -> None: ...

    @abstractmethod
    async def _unload(self, partition: int) -> None: ...

    @abstractmethod
    async def _handle(self, shares: dict[int, list[Message]]) -> None: ...

    @abstractmethod
    async def work(self) -> bool:
        """Do some background work. Says whether more is due at once."""

    @abstractmethod
    def settled(self) -> dict[int, int]:
        """For each partition, the offset before which every message has had its full effect."""
