"""The second stage: joins comments to their articles, sends items to events, and backfills."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from faust.types import Message, TableT

from socialtl.engine.backfill import Backfill, Window
from socialtl.engine.copies import Copy, Position
from socialtl.engine.journal import Journal, read_copies
from socialtl.engine.ledger import Item
from socialtl.engine.router import Deliveries, Router
from socialtl.engine.routes import route_of
from socialtl.records import Article, Comment
from stream.kafka.dead_letters import dead_letter
from stream.kafka.documents import Outgoing
from stream.kafka.inputs import read_items
from stream.kafka.topics import partition_of
from stream.worker import metrics
from stream.worker.context import Context
from stream.worker.logs import fields, log
from stream.worker.outbox import forward, send
from stream.worker.stateful import StatefulStage

_BACKFILL_BATCH = 500
_CLOCK_MARGIN_SECONDS = 60  # between this machine's clock and the broker's
_TURNED_AWAY = "its article has not come, and too many comments are waiting. It is taken in if the article comes"


class Routing(StatefulStage):
    def __init__(self, context: Context, table: TableT[bytes, bytes]) -> None:
        super().__init__(context, context.config.internal("by-article"), table)
        self._routers: dict[int, Router] = {}
        self._journals: dict[int, Journal] = {}
        self._owed_from: dict[int, dict[int, int]] = {}  # for each debt, the offset of the batch that incurred it

    async def _load(self, partitions: list[int]) -> None:
        for partition in partitions:
            journal = self._journals[partition] = Journal()
            router = self._routers[partition] = Router(self.context.model, journal, self.context.options.most_waiting)
            router.restore(self.chunks[partition], int(time.time() + _CLOCK_MARGIN_SECONDS) * 1000)
            self._owed_from[partition] = dict.fromkeys(router.debts.open, 0)
        await self._store(partitions)

    async def _unload(self, partition: int) -> None:
        del self._routers[partition], self._journals[partition], self._owed_from[partition]

    async def _handle(self, shares: dict[int, list[Message]]) -> None:
        for partition, messages in shares.items():
            router = self._routers[partition]
            deliveries: Deliveries = defaultdict(list)
            for message in messages:
                copies = read_copies(message.value or b"")
                router.learn(Copy(one, arrival) for one, arrival in copies if not isinstance(one, Article | Comment))
                items = (Copy(one, arrival) for one, arrival in copies if isinstance(one, Article | Comment))
                for event, routed in router.route(items).items():
                    deliveries[event] += routed
                await asyncio.sleep(0)
            turned = [
                dead_letter(self.context.config, Position.of(copy.arrival), _TURNED_AWAY) for copy in router.turn_away()
            ]
            metrics.DEAD_LETTERS.inc(len(turned))
            # Deliveries go before the table's rows: a row says that nothing is owed for what has passed.
            await send(self.context.app, [*self._messages(deliveries), *turned])
            owed = self._owed_from[partition]
            owed |= dict.fromkeys(router.debts.open.keys() - owed.keys(), messages[0].offset)
        await self._store(shares)
        metrics.WAITING.set(sum(len(router.waiting) for router in self._routers.values()))

    def _messages(self, deliveries: Deliveries) -> Iterator[Outgoing]:
        topic = self.context.config.internal("by-event")
        for event, copies in deliveries.items():
            yield from forward(topic, [partition_of(event, self.context.partitions)], copies, event)

    async def _store(self, partitions: Iterable[int]) -> None:
        await self.store({partition: self._journals[partition].take() for partition in partitions})

    async def work(self) -> bool:
        """Pay the routers' debts. Live routing goes on while the input is read."""
        async with self.lock:
            if not self.context.steady:
                return False
            await self.take_on()
            routers = {partition: router for partition, router in self._routers.items() if router.debts.open}
            backfills = {partition: Backfill(router) for partition, router in routers.items()}
        if not backfills:
            return False
        await self._read(backfills, Backfill.survey_window, Backfill.survey)
        await self._read(backfills, Backfill.collect_window, Backfill.collect)
        async with self.lock:
            paid = [one for one in backfills if self.context.steady and self._routers.get(one) is routers[one]]
            for partition in paid:
                deliveries = backfills[partition].deliveries()
                await send(self.context.app, self._messages(deliveries))
                log.info("backfilled", extra=fields(partition=partition, records=sum(map(len, deliveries.values()))))
                backfills[partition].settle()
                self._owed_from[partition] = {
                    debt: self._owed_from[partition][debt] for debt in routers[partition].debts.open
                }
            await self._store(paid)
        return False

    async def _read(
        self,
        backfills: dict[int, Backfill],
        window_of: Callable[[Backfill], Window | None],
        take: Callable[[Backfill, Iterable[Copy[Item]]], None],
    ) -> None:
        """One reading of the input serves all of this worker's partitions."""
        windows = {partition: window for partition, backfill in backfills.items() if (window := window_of(backfill))}
        if not windows:
            return
        whole = Window(min(one.since for one in windows.values()), max(one.until for one in windows.values()))
        items = read_items(self.context.config, whole)
        while batch := await asyncio.to_thread(lambda: list(islice(items, _BACKFILL_BATCH))):
            async with self.lock:
                for copy in batch:
                    if (partition := route_of(copy.record) % self.context.partitions) in windows:
                        take(backfills[partition], [copy])

    def settled(self) -> dict[int, int]:
        return {one: min(owed.values(), default=self.position[one]) for one, owed in self._owed_from.items()}
