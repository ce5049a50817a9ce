"""The first stage: decodes the input topics, has each item scored at once, and passes it on."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Iterator, Sequence

from faust.types import Message

from socialtl.engine.copies import Copy, Position
from socialtl.engine.ledger import Control, Item, sort_out
from socialtl.engine.routes import route_of
from socialtl.errors import BadRecordError
from socialtl.records import Decision, Event, Record
from stream.kafka.dead_letters import dead_letter
from stream.kafka.documents import Outgoing
from stream.kafka.inputs import decode_input
from stream.kafka.topics import partition_of
from stream.worker import metrics
from stream.worker.agents import slices
from stream.worker.context import Context
from stream.worker.outbox import forward, send
from stream.worker.processes import Remote
from stream.worker.scorer import Scorer

_SLICE_BYTES = 300_000  # the scorer works on one slice while the next is decoded
_MOST_DEAD_LETTERS = 1_000  # for one message


class Intake:
    def __init__(self, context: Context, scorer: Remote[Scorer]) -> None:
        self._context, self._config, self._scorer = context, context.config, scorer

    async def handle(self, messages: Sequence[Message]) -> None:
        app, by_article, reports = self._context.app, self._config.internal("by-article"), []
        for part in slices(messages, _SLICE_BYTES):
            refused: list[Outgoing] = []
            control, items = sort_out(list(self._decode(part, refused)))
            bundles = list(self._by_article(items))
            scoring = self._scorer.call(Scorer.score, b"".join(one.value or b"" for one in bundles))
            reports.append(asyncio.ensure_future(self._report(scoring, refused)))
            await send(app, self._announce(control))  # the events must know of a definition before the routers act
            await send(app, [*forward(by_article, range(self._context.partitions), control), *bundles])
        await asyncio.gather(*reports)

    async def _report(self, scoring: Awaitable[tuple[list[Outgoing], list[Outgoing]]], refused: list[Outgoing]) -> None:
        scores, set_aside = await scoring
        metrics.DEAD_LETTERS.inc(len(refused) + len(set_aside))
        await send(self._context.app, [*scores, *refused, *set_aside])

    def _decode(self, messages: Sequence[Message], refused: list[Outgoing]) -> Iterator[Copy[Record]]:
        kinds, counts = self._config.inputs, defaultdict[str, int](int)
        for message in messages:
            faults, milliseconds = 0, round(message.timestamp * 1000)
            decoded = decode_input(kinds[message.topic], message.partition, message.offset, milliseconds, message.value)
            for record, arrival in decoded:
                if not isinstance(record, BadRecordError):
                    counts[record.type] += 1
                    yield Copy(record, arrival)
                elif (faults := faults + 1) <= _MOST_DEAD_LETTERS:
                    more = "; further faults in this message are not listed" if faults == _MOST_DEAD_LETTERS else ""
                    refused.append(dead_letter(self._config, Position.of(arrival), f"{record}{more}"))
        for kind, count in counts.items():
            metrics.RECORDS.labels(kind).inc(count)

    def _announce(self, control: list[Copy[Control]]) -> Iterator[Outgoing]:
        partitions = self._context.partitions
        for partition in range(partitions):
            due = (
                copy
                for copy in control
                if not (event := _event_of(copy.record)) or partition_of(event, partitions) == partition
            )
            yield from forward(self._config.internal("by-event"), [partition], due)

    def _by_article(self, items: list[Copy[Item]]) -> Iterator[Outgoing]:
        topic, partitions = self._config.internal("by-article"), self._context.partitions
        shares: defaultdict[int, list[Copy[Item]]] = defaultdict(list)
        for copy in items:
            shares[route_of(copy.record) % partitions].append(copy)
        for partition, share in shares.items():
            yield from forward(topic, [partition], share)


def _event_of(record: Control) -> str | None:
    return record.id if isinstance(record, Event) else record.event if isinstance(record, Decision) else None
