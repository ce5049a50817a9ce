"""The third stage: buffers items in a table by event and day, has the workshop compute, and publishes."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from faust.types import Message, TableT

from socialtl.engine.storage import loading_order
from stream.kafka.documents import current, to_message
from stream.kafka.offsets import Barrier
from stream.worker import metrics
from stream.worker.context import Context
from stream.worker.logs import fields, log
from stream.worker.outbox import send
from stream.worker.processes import Remote
from stream.worker.shard import Outcome, Shard
from stream.worker.stateful import StatefulStage
from stream.worker.workshop import Workshop

Result = TypeVar("Result")
_CHUNKS_A_CALL = 100  # each call copies its arguments
_SLICE_SECONDS = 0.25  # a takedown waits for at most this, and the day that is being computed


class Publishing(StatefulStage):
    def __init__(self, context: Context, table: TableT[bytes, bytes], workshop: Remote[Workshop]) -> None:
        super().__init__(context, context.config.internal("by-event"), table)
        self._workshop = workshop
        self._outcomes: dict[int, Outcome] = {}
        self._barriers: dict[int, tuple[Barrier, int]] = {}  # each with the newest hold that it will release
        self._catching_up: set[int] = set()
        self._newest_entry = 0.0

    def is_caught_up(self) -> bool:
        return self.context.steady and self.context.owned <= self._outcomes.keys() - self._catching_up

    def _on_shard(self, partition: int, method: Callable[..., Result], *arguments: object) -> Awaitable[Result]:
        return self._workshop.call(Workshop.on_shard, partition, method, *arguments)

    async def _load(self, partitions: list[int]) -> None:
        for partition in partitions:
            self._catching_up.add(partition)
            published = await asyncio.to_thread(current, self.context.config, only={partition})
            self._note_entries([change.at.timestamp() for change in published if change.kind == "entry" and change.at])
            chunks = loading_order(self.chunks[partition])
            for start in range(0, len(chunks), _CHUNKS_A_CALL):
                await self._on_shard(partition, Shard.load, chunks[start : start + _CHUNKS_A_CALL])
            await self._write({partition: await self._on_shard(partition, Shard.take_over, published)})

    async def _unload(self, partition: int) -> None:
        del self._outcomes[partition]
        self._barriers.pop(partition, None)
        await self._workshop.call(Workshop.close, partition)

    async def _handle(self, shares: dict[int, list[Message]]) -> None:
        calls = (
            self._on_shard(partition, Shard.ingest, [(one.key, one.value or b"") for one in share], share[0].offset)
            for partition, share in shares.items()
        )
        await self._write(dict(zip(shares, await asyncio.gather(*calls), strict=True)))

    async def _write(self, outcomes: dict[int, Outcome]) -> None:
        # Of several revisions of a document in one lot, only the last is worth publishing.
        changes = {change[:2]: change for outcome in outcomes.values() for change in outcome.changes}.values()
        await send(self.context.app, (to_message(one, self.context.config, self.context.partitions) for one in changes))
        await self.store({partition: outcome.edits for partition, outcome in outcomes.items()})
        self._outcomes |= outcomes
        entries = sum(change.kind == "entry" for change in changes)
        metrics.ENTRIES.inc(entries)
        self._note_entries([time.time()] if entries else [])
        for outcome in outcomes.values():
            metrics.FAILED_DAYS.inc(outcome.failures)
            for seconds in outcome.day_seconds:
                metrics.DAY_SECONDS.observe(seconds)

    def _note_entries(self, times: list[float]) -> None:
        self._newest_entry = max([self._newest_entry, *times])
        metrics.NEWEST_ENTRY.set(self._newest_entry)

    async def work(self) -> bool:
        busy = False
        for partition in sorted(self.context.owned):
            await self._release_if_caught_up(partition)
            async with self.lock:
                if not self.context.steady or partition not in self.context.owned:
                    return False
                await self.take_on()
                outcome = await self._on_shard(partition, Shard.work, _SLICE_SECONDS, self.position[partition])
                await self._write({partition: outcome})
                busy |= outcome.busy
        return busy

    async def _release_if_caught_up(self, partition: int) -> None:
        hold = self._outcomes[partition].hold if partition in self._outcomes else None
        if hold is None:
            return
        waiting = self._barriers.setdefault(partition, (Barrier(self.context.config, published=False), hold))
        if await self.context.ask(waiting[0].poll):
            async with self.lock:
                if self._barriers.pop(partition, None) is waiting:
                    await self._on_shard(partition, Shard.release, waiting[1])
                    if partition in self._catching_up:
                        self._catching_up.remove(partition)
                        log.info("caught up", extra=fields(partition=partition))

    def settled(self) -> dict[int, int]:
        causes = ((partition, outcome.unsettled_from) for partition, outcome in self._outcomes.items())
        return {partition: self.position[partition] if cause is None else cause for partition, cause in causes}
