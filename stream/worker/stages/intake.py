"""The first stage: decodes the input topics, has each item scored at once, and passes it on."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Iterator, Sequence

from faust.types import Message
from kafka import TopicPartition

from socialtl.engine.routing import CommentLocation, locations_of, routes_of
from socialtl.engine.store import Control, split_control, to_line
from socialtl.errors import BadRecordError
from socialtl.formats.read import Gap, Unread
from socialtl.records import Decision, Edit, Event, Item, Notice, Position, Record, Seal, Version
from socialtl.records.versions import only
from stream.kafka.dead_letters import dead_letter
from stream.kafka.inputs import InputDecoder
from stream.kafka.topics.layout import partition_of
from stream.kafka.transactions import Outgoing
from stream.processes import ChildProcess
from stream.tables import bundled
from stream.worker import metrics
from stream.worker.context import Context
from stream.worker.faust.agents import forward, send, slices
from stream.worker.stages.scorer import Scorer

LOCATIONS_KEY = b"sightings"
_SLICE_BYTES = 300_000  # the scorer works on one slice while the next is decoded
_MOST_DEAD_LETTERS = 1_000  # for one message


class Intake:
    def __init__(self, context: Context, scorer: ChildProcess[Scorer]) -> None:
        self._context, self._config, self._scorer = context, context.config, scorer
        self._decoder = InputDecoder(context.config)

    def rewind(self) -> None:
        """Forget the partitions' times, since after a rebalance they are read from other offsets."""
        self._decoder.times.clear()

    async def handle(self, messages: Sequence[Message]) -> None:
        app, by_article, reports = self._context.app, self._config.internal("by-article"), []
        removals = self._config.internal("removals")
        await self._start_partitions(messages)
        for part in slices(messages, _SLICE_BYTES):
            refused: list[Outgoing] = []
            control, items = split_control(list(self._decode(part, refused)))
            bundles = list(self._by_article(items))
            scoring = self._scorer.call(Scorer.score, b"".join(one.value or b"" for one in bundles))
            reports.append(asyncio.ensure_future(self._report(scoring, refused)))
            # A removal is stored before it is announced, so a worker that takes a partition later finds it.
            await send(app, forward(removals, [0], only(control, Notice)))
            await send(app, self._announce(control))  # the events must know of a definition before the routers act
            for_routers = forward(by_article, range(self._context.partitions), control)
            await send(app, [*for_routers, *self._locations(items), *bundles])
        await asyncio.gather(*reports)

    async def _start_partitions(self, messages: Sequence[Message]) -> None:
        firsts = {(one.topic, one.partition): one for one in reversed(messages)}
        unread = firsts.keys() - self._decoder.times.keys()
        new = {TopicPartition(*place): (firsts[place].offset, _milliseconds(firsts[place])) for place in unread}
        if new:
            await asyncio.to_thread(self._decoder.start_at, new)

    async def _report(self, scoring: Awaitable[tuple[list[Outgoing], list[Outgoing]]], refused: list[Outgoing]) -> None:
        scores, set_aside = await scoring
        metrics.DEAD_LETTERS.inc(len(refused) + len(set_aside))
        await send(self._context.app, [*scores, *refused, *set_aside])

    def _decode(self, messages: Sequence[Message], refused: list[Outgoing]) -> Iterator[Version[Record]]:
        counts = defaultdict[str, int](int)
        for message in messages:
            faults = 0
            for record, arrival in self._decoder.decode(message, _milliseconds(message)):
                if not isinstance(record, BadRecordError):
                    counts[record.type] += 1
                    yield Version(record, arrival)
                elif not isinstance(record, Gap):
                    faults += 1
                    if faults <= _MOST_DEAD_LETTERS or isinstance(record, Unread):
                        more = "; further faults in this message are not listed" if faults == _MOST_DEAD_LETTERS else ""
                        refused.append(dead_letter(self._config, Position.of(arrival), f"{record}{more}"))
        for kind, count in counts.items():
            metrics.RECORDS.labels(kind).inc(count)

    def _announce(self, control: list[Version[Control]]) -> Iterator[Outgoing]:
        partitions = self._context.partitions
        homes = [partition_of(event, partitions) if (event := _event_of(one)) else None for one, _ in control]
        for partition in range(partitions):
            due = (version for version, home in zip(control, homes, strict=True) if home in (None, partition))
            yield from forward(self._config.internal("by-event"), [partition], due)

    def _by_article(self, items: list[Version[Item]]) -> Iterator[Outgoing]:
        topic, partitions = self._config.internal("by-article"), self._context.partitions
        shares: defaultdict[int, list[Version[Item]]] = defaultdict(list)
        for version in items:
            for partition in {route % partitions for route in routes_of(version.record)}:
                shares[partition].append(version)
        for partition, share in shares.items():
            yield from forward(topic, [partition], share)

    def _locations(self, items: list[Version[Item]]) -> Iterator[Outgoing]:
        shares: defaultdict[int, list[CommentLocation]] = defaultdict(list)
        for location in locations_of(items):
            shares[location.route % self._context.partitions].append(location)
        for partition, share in shares.items():
            for bundle in bundled(to_line(route, row) for route, *row in share):
                yield Outgoing(self._config.internal("by-article"), partition, bundle, LOCATIONS_KEY)


def _milliseconds(message: Message) -> int:
    return round((message.timestamp or 0) * 1000)


def _event_of(record: Control) -> str | None:
    if isinstance(record, Event):
        return record.id
    return record.event if isinstance(record, Decision | Edit | Seal) else None
