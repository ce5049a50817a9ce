"""The second stage: joins comments to their articles, sends items to events, and backfills."""

import asyncio
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from faust.types import Message

from socialtl.engine.routing import (
    Backfill,
    CommentLocation,
    Deliveries,
    Router,
    TimeSpan,
    comment_route,
    locations_of,
    routes_of,
)
from socialtl.engine.store import Journal, Notices, read_lines, read_versions, split_control
from socialtl.records import Comment, Decision, Item, Position, Version
from socialtl.records.versions import items_in, only
from stream.kafka.changelogs import stored_lines
from stream.kafka.dead_letters import dead_letter
from stream.kafka.inputs import read_input_versions
from stream.kafka.transactions import Outgoing, routes_writer_id
from stream.logs import fields, log
from stream.storage.records import items_among
from stream.worker import metrics
from stream.worker.context import Context
from stream.worker.faust.agents import send, to_events
from stream.worker.stages.intake import LOCATIONS_KEY
from stream.worker.stages.stateful import WHOLE, StatefulStage, settled_mark

_BACKFILL_BATCH = 500
_FINAL_NOTICE = re.compile(rb'^.*"status":"(?:canceled|deleted)".*\n', re.MULTILINE)  # routers need no other
_CLOCK_MARGIN_SECONDS = 60  # between this machine's clock and the broker's
_TURNED_AWAY = "its article has not come, and too many comments are waiting. It is taken in if the article comes"


class Routing(StatefulStage):
    def __init__(self, context: Context) -> None:
        config = context.config
        super().__init__(context, config.internal("by-article"), config.internal("routes-changelog"), routes_writer_id)
        self._notices = Notices.shared()
        self._routers: dict[int, Router] = {}
        self._journals: dict[int, Journal] = {}
        self._requested_at: dict[int, dict[int, int]] = {}  # for each request, the offset of the batch that made it

    async def _learn_removals(self, bundles: list[bytes]) -> None:
        for bundle in bundles:
            await asyncio.to_thread(self._notices.load, b"".join(_FINAL_NOTICE.findall(bundle)))

    async def _load(self, partitions: list[int]) -> None:
        context, old = self.context, []
        for partition in partitions:
            table, journal = self.tables[partition], Journal()
            router = Router(context.model, journal, context.options.most_waiting, self._notices, on_disk=True)
            now = int(time.time() + _CLOCK_MARGIN_SECONDS) * 1000
            await asyncio.to_thread(router.restore, table.chunks(one for one in table.groups() if one != WHOLE), now)
            self._routers[partition], self._journals[partition] = router, journal
            old += [partition] if table.groups() and not table.has(WHOLE) else []
        if old:
            await asyncio.to_thread(self._upgrade, {partition: self._routers[partition] for partition in old})
        await self._store(partitions)
        self._requested_at |= {one: dict.fromkeys(self._routers[one].open_requests(), 0) for one in partitions}

    def _upgrade(self, routers: dict[int, Router]) -> None:
        """Add what release 0.1 did not keep in this table: the vetoes of articles, and a row for each comment."""
        config = self.context.config
        control = split_control(read_input_versions(config, ["control"]))[0]
        for router in routers.values():
            router.learn(only(control, Decision))
            router.request_fingerprints()
        stored = (one for line in stored_lines(config) if b'{"type":"comment"' in line for one in read_versions(line))
        for location in locations_of(items_among(stored)):
            if (partition := location.route % self.context.partitions) in routers:
                routers[partition].locate([location])

    async def _unload(self, partition: int) -> None:
        del self._routers[partition], self._journals[partition], self._requested_at[partition]

    async def _handle(self, shares: dict[int, list[Message]]) -> None:
        for partition, messages in shares.items():
            router, config = self._routers[partition], self.context.config
            deliveries: Deliveries = defaultdict(list)
            for message in messages:
                for address, routed in _route(router, message).items():
                    deliveries[address] += routed
                await asyncio.sleep(0)
            turned = [dead_letter(config, Position.of(arrival), _TURNED_AWAY) for _, arrival in router.turn_away()]
            metrics.DEAD_LETTERS.inc(len(turned))
            # Deliveries go before the table's rows: a row says that what has passed needs no backfill.
            await send(self.context.app, [*self._messages(deliveries), *turned])
            requested = self._requested_at[partition]
            requested |= dict.fromkeys(router.open_requests() - requested.keys(), messages[0].offset)
        await self._store(shares)
        metrics.WAITING.set(sum(router.waiting_comments() for router in self._routers.values()))

    def _messages(self, deliveries: Deliveries) -> Iterator[Outgoing]:
        for address, versions in deliveries.items():
            yield from to_events(self.context, address, versions)

    async def _store(self, partitions: Iterable[int]) -> None:
        await asyncio.gather(*(self.store(partition, self._journals[partition].take()) for partition in partitions))

    async def work(self) -> bool:
        """Serve the routers' backfill requests. Live routing goes on while the input is read."""
        async with self.lock:
            if not self.context.steady:
                return False
            await self.take_on()
            routers = {partition: router for partition, router in self._routers.items() if router.open_requests()}
            backfills = {partition: Backfill(router) for partition, router in routers.items()}
        if not backfills:
            return False
        await self._read(backfills, Backfill.survey_window, Backfill.survey)
        await self._read(backfills, Backfill.collect_window, Backfill.collect)
        async with self.lock:
            served = [one for one in backfills if self.context.steady and self._routers.get(one) is routers[one]]
            for partition in served:
                deliveries = backfills[partition].deliveries()
                await send(self.context.app, self._messages(deliveries))
                log.info("backfilled", extra=fields(partition=partition, records=sum(map(len, deliveries.values()))))
                backfills[partition].complete()
                requested = self._requested_at[partition]
                self._requested_at[partition] = {one: requested[one] for one in routers[partition].open_requests()}
            await self._store(served)
        return False

    async def _read(
        self,
        backfills: dict[int, Backfill],
        window_of: Callable[[Backfill], TimeSpan | None],
        take: Callable[[Backfill, Iterable[Version[Item]]], None],
    ) -> None:
        """Read the input once, for the backfills of all of this worker's partitions."""
        windows = {partition: window for partition, backfill in backfills.items() if (window := window_of(backfill))}
        if not windows:
            return
        since, until, articles_only = zip(*windows.values(), strict=True)
        whole = TimeSpan(min(since), max(until), all(articles_only))
        items = items_among(read_input_versions(self.context.config, window=whole))
        while batch := await asyncio.to_thread(lambda: list(islice(items, _BACKFILL_BATCH))):
            async with self.lock:
                for version in batch:
                    item = version.record
                    routes = (
                        (*routes_of(item), comment_route(item.id)) if isinstance(item, Comment) else routes_of(item)
                    )
                    for partition in windows.keys() & {route % self.context.partitions for route in routes}:
                        take(backfills[partition], [version])

    def settled(self) -> dict[int, tuple[int, str]]:
        oldest = {one: min(requested.values(), default=None) for one, requested in self._requested_at.items()}
        return {partition: settled_mark(self.position[partition], cause) for partition, cause in oldest.items()}


def _route(router: Router, message: Message) -> Deliveries:
    if message.key == LOCATIONS_KEY:
        router.locate(CommentLocation(route, *row) for route, row in read_lines(message.value or b""))
        return defaultdict(list)
    versions = read_versions(message.value or b"")
    router.learn(Version(one, arrival) for one, arrival in versions if not isinstance(one, Item))
    return router.route(items_in(versions))
