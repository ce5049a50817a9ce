"""What the two stages with a table have in common."""

import asyncio
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Sequence

from faust.types import Message
from kafka import TopicPartition

from socialtl.engine.store import to_line
from stream.kafka.changelogs import read_table
from stream.kafka.clients import read_topics
from stream.kafka.config import KafkaConfig
from stream.kafka.offsets import BUSY, READY, StageOffsets, next_offsets, offset_notes
from stream.kafka.transactions import FencedWriter, Outgoing
from stream.tables import Edits, Table
from stream.worker.checks import LostTableError
from stream.worker.context import Context
from stream.worker.faust.failure import start_over

WHOLE = "whole"  # a group that a table has from its first write. Without it the table is new, from release 0.1, or cut


def settled_mark(position: int, oldest_cause: int | None, *, failing: bool = False) -> tuple[int, str]:
    """Return a settled offset and its note. Work found at a take-over has the cause 0, which no offset can show."""
    return position if oldest_cause is None else oldest_cause, BUSY if failing or oldest_cause == 0 else READY


class StatefulStage(ABC):
    """Its agent and its background work take turns under `lock`, and a rebalance waits for both."""

    def __init__(
        self, context: Context, topic: str, changelog: str, writer_id: Callable[[KafkaConfig, int], str]
    ) -> None:
        self.context, self.topic, self.changelog, self._writer_id = context, topic, changelog, writer_id
        self.compacted = [changelog]  # the compacted topics that it writes
        self.lock = asyncio.Lock()
        self.owned: set[int] = set()
        self.tables: dict[int, Table] = {}
        self.position: dict[int, int] = {}  # the offset after the last message handled
        self._writers: dict[int, FencedWriter] = {}
        self._removals_read = 0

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
        if new := sorted(self.owned - self.tables.keys()):
            try:
                await self._take_on(new)
            except Exception as error:  # half a partition must never be taken for the whole
                start_over(error)

    async def _take_on(self, partitions: list[int]) -> None:
        context, config = self.context, self.context.config
        writers = (FencedWriter.open(config, self._writer_id(config, partition)) for partition in partitions)
        self._writers |= zip(partitions, await asyncio.gather(*writers), strict=True)
        offsets = await context.ask(lambda admin: next_offsets(admin, StageOffsets((self.topic,), config.workers)))
        notes = await context.ask(lambda admin: offset_notes(admin, config.settled))
        removals = await asyncio.to_thread(self._new_removals)
        await self._learn_removals(removals)
        for partition in partitions:
            place = TopicPartition(self.topic, partition)
            table = self.tables[partition] = await asyncio.to_thread(read_table, config, self.changelog, partition)
            if notes.get(place) and not table.has(WHOLE):
                raise LostTableError(config, self.changelog)
            self.position[partition] = offsets[place]
        await self._load(partitions)

    def _new_removals(self) -> list[bytes]:
        """Read the removals that are new to this stage. They may have passed before a partition was this worker's."""
        config = self.context.config
        messages = list(read_topics(config, [config.internal("removals")], start=self._removals_read))
        self._removals_read = messages[-1].offset + 1 if messages else self._removals_read
        return [message.value for message in messages]

    async def assign(self, owned: set[int], *, anew: bool) -> None:
        """Drop the partitions that are no longer this worker's or, if they must be loaded `anew`, all."""
        async with self.lock:
            self.owned = owned
            for partition in [one for one in self.tables if anew or one not in owned]:
                del self.tables[partition], self.position[partition]
                await self._unload(partition)
                await self._writers.pop(partition).close()

    async def close(self) -> None:
        await asyncio.gather(*(writer.close() for writer in self._writers.values()))

    async def store(self, partition: int, edits: Edits, also: Sequence[Outgoing] = ()) -> None:
        """Change a table and write other messages, in one transaction."""
        table = self.tables[partition]
        if not table.has(WHOLE):
            edits = {**edits, WHOLE: (set(), [to_line(0, [])])}
        writes = (Outgoing(self.changelog, partition, value, key) for key, value in table.apply(edits))
        await self._writers[partition].commit([*writes, *also])

    @abstractmethod
    async def _learn_removals(self, bundles: list[bytes]) -> None: ...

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
    def settled(self) -> dict[int, tuple[int, str]]:
        """Return, for each loaded partition, the offset before which all has had its full effect, and its note."""
