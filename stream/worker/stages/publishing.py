"""The third stage: buffers items in a table by event and day, has the shards compute, and publishes."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from itertools import islice
from typing import TypeVar

from faust.types import Message

from socialtl.engine.event import loading_order
from socialtl.engine.routing import EVERYWHERE
from socialtl.engine.store import read_lines, to_line
from socialtl.records import Change
from stream.kafka.documents import build_info_messages, read_build_info, read_partition, to_message
from stream.kafka.inputs import expired_inputs
from stream.kafka.offsets import Barrier
from stream.kafka.transactions import Outgoing, events_writer_id
from stream.logs import fields, log
from stream.processes import ChildProcess
from stream.shard import SLICE_SECONDS, Shard, ShardResult
from stream.storage.build_info import BuildInfo
from stream.worker import metrics
from stream.worker.context import Context
from stream.worker.faust.agents import send, to_events
from stream.worker.shards import ShardProcess
from stream.worker.stages.stateful import WHOLE, StatefulStage, settled_mark

Result = TypeVar("Result")
_UNCONFIRMED = "unconfirmed"  # the group that names the documents which are about to be written
_CHUNKS_A_CALL = 100  # each call copies its arguments


class Publishing(StatefulStage):
    def __init__(self, context: Context, shards: ChildProcess[ShardProcess]) -> None:
        config = context.config
        super().__init__(context, config.internal("by-event"), config.internal("items-changelog"), events_writer_id)
        self.compacted += [config.output("timeline"), config.output("desk"), config.output("seals")]
        self._shards = shards
        self._results: dict[int, ShardResult] = {}
        self._barriers: dict[int, tuple[Barrier, int]] = {}  # each with the newest hold that it will release
        self._catching_up: set[int] = set()
        self._newest_entry = 0.0

    def is_caught_up(self) -> bool:
        return self.context.steady and self.owned <= self._results.keys() - self._catching_up

    def _on_shard(self, partition: int, method: Callable[..., Result], *arguments: object) -> Awaitable[Result]:
        return self._shards.call(ShardProcess.on_shard, partition, method, *arguments)

    async def _learn_removals(self, bundles: list[bytes]) -> None:
        for bundle in bundles:
            await self._shards.call(ShardProcess.learn_removals, bundle)

    async def _load(self, partitions: list[int]) -> None:
        for partition in partitions:
            await self._take_over(partition)

    async def _take_over(self, partition: int) -> None:
        config, table = self.context.config, self.tables[partition]
        self._catching_up.add(partition)
        is_new = not table.groups()
        published, unconfirmed = await asyncio.to_thread(read_partition, config, partition, trust_aborted=is_new)
        # Compaction removes an aborted write from the topic, but not from a subscriber who has read it.
        unconfirmed.update(tuple(name) for _, chunk in table.chunks([_UNCONFIRMED]) for _, name in read_lines(chunk))
        self._note_entries([change.at.timestamp() for change in published if change.kind == "entry" and change.at])
        await self._on_shard(partition, Shard.adopt, published)
        chunks = table.chunks(loading_order(set(table.groups()) - {WHOLE, _UNCONFIRMED}))
        while some := list(islice(chunks, _CHUNKS_A_CALL)):
            await self._on_shard(partition, Shard.load, some)
        build_info = BuildInfo.of(self.context.options.settings, self.context.model)
        is_new_build_info = await asyncio.to_thread(read_build_info, config, partition) != build_info
        lacks_input = bool(published and is_new and await asyncio.to_thread(expired_inputs, config))
        result = await self._on_shard(partition, Shard.take_over, unconfirmed, is_new_build_info, lacks_input)
        also = build_info_messages(config, build_info, partition) if is_new_build_info else ()
        await self._write(partition, result, also)

    async def _unload(self, partition: int) -> None:
        del self._results[partition]
        self._barriers.pop(partition, None)
        await self._shards.call(ShardProcess.close, partition)

    async def _handle(self, shares: dict[int, list[Message]]) -> None:
        calls = (
            self._on_shard(
                partition, Shard.ingest_messages, [(one.key, one.value or b"") for one in share], share[0].offset
            )
            for partition, share in shares.items()
        )
        results = zip(shares, await asyncio.gather(*calls), strict=True)
        await asyncio.gather(*(self._write(partition, result) for partition, result in results))

    async def _write(self, partition: int, result: ShardResult, also: Sequence[Outgoing] = ()) -> None:
        """Commit the state, and then the documents that follow from it.

        Some subscribers read aborted writes. Whatever such a write took down is then known to the next owner, who
        writes those documents again.
        """
        # Of several revisions of a document in one lot, only the last is worth publishing.
        changes = {change[:2]: change for change in result.changes}.values()
        seals, documents = ([one for one in changes if (one.kind == "seal") == wanted] for wanted in (True, False))
        names = [to_line(number, [one.kind, one.key]) for number, one in enumerate(documents)]
        await send(self.context.app, to_events(self.context, EVERYWHERE, result.fingerprints))
        await self.store(partition, {**result.edits, _UNCONFIRMED: (set(), names)}, [*self._messages(seals), *also])
        await self.store(partition, {_UNCONFIRMED: (set(range(len(names))), [])}, self._messages(documents))
        self._results[partition] = result
        entries = sum(change.kind == "entry" for change in documents)
        metrics.ENTRIES.inc(entries)
        self._note_entries([time.time()] if entries else [])
        metrics.FAILED_DAYS.inc(result.failures)
        for seconds in result.day_seconds:
            metrics.DAY_SECONDS.observe(seconds)

    def _messages(self, changes: list[Change]) -> list[Outgoing]:
        return [to_message(change, self.context.config, self.context.partitions) for change in changes]

    def _note_entries(self, times: list[float]) -> None:
        self._newest_entry = max([self._newest_entry, *times])
        metrics.NEWEST_ENTRY.set(self._newest_entry)

    async def work(self) -> bool:
        busy = False
        for partition in sorted(self.owned):
            await self._release_if_caught_up(partition)
            async with self.lock:
                if not self.context.steady or partition not in self.owned:
                    return False
                await self.take_on()
                result = await self._on_shard(partition, Shard.work, SLICE_SECONDS, self.position[partition])
                await self._write(partition, result)
                busy |= result.busy
        return busy

    async def _release_if_caught_up(self, partition: int) -> None:
        hold = self._results[partition].hold if partition in self._results else None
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

    def settled(self) -> dict[int, tuple[int, str]]:
        return {
            partition: settled_mark(self.position[partition], result.unsettled_from, failing=result.failing)
            for partition, result in self._results.items()
        }
