"""The first stage: decodes the input topics, scores each item at once, and passes it on."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence

import orjson
from faust.types import Message

from socialtl.engine.analysis import SetAside, score_comments, score_sentences
from socialtl.engine.copies import Copy, Position
from socialtl.engine.ledger import Control, Item, sort_out
from socialtl.engine.routes import route_of
from socialtl.errors import BadRecordError
from socialtl.records import Article, Comment, Decision, Event, Record
from socialtl.records.items import HIDING
from socialtl.records.reports import CommentScore, SentenceScore
from stream.kafka.bundles import bundled
from stream.kafka.dead_letters import dead_letter
from stream.kafka.documents import Outgoing
from stream.kafka.inputs import decode_input
from stream.kafka.topics import partition_of
from stream.worker import metrics
from stream.worker.context import Context
from stream.worker.outbox import forward, send

_SLICE_BYTES = 300_000  # about 50 ms of work, after which the other stages get their turn
_MOST_DEAD_LETTERS = 1_000  # for one message


class Intake:
    def __init__(self, context: Context) -> None:
        self._context, self._config = context, context.config

    async def handle(self, messages: Sequence[Message]) -> None:
        sending: asyncio.Future[None] | None = None
        for part in _slices(messages):
            refused: list[Outgoing] = []
            control, items = sort_out(list(self._decode(part, refused)))
            outgoing = [*self._forward(control, items), *self._scores(items, refused), *refused]
            metrics.DEAD_LETTERS.inc(len(refused))
            if sending:
                await sending
            if control:  # the events must know of a definition before the routers act on it
                await send(self._context.app, self._announce(control))
            sending = asyncio.ensure_future(send(self._context.app, outgoing))
            await asyncio.sleep(0)
        if sending:
            await sending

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

    def _forward(self, control: list[Copy[Control]], items: list[Copy[Item]]) -> Iterator[Outgoing]:
        topic, partitions = self._config.internal("by-article"), self._context.partitions
        yield from forward(topic, range(partitions), control)
        shares: defaultdict[int, list[Copy[Item]]] = defaultdict(list)
        for copy in items:
            shares[route_of(copy.record) % partitions].append(copy)
        for partition, share in shares.items():
            yield from forward(topic, [partition], share)

    def _scores(self, items: list[Copy[Item]], refused: list[Outgoing]) -> Iterator[Outgoing]:
        lines = (orjson.dumps(score) + b"," for score in self._score(items, refused))
        for bundle in bundled(lines):
            yield Outgoing(self._config.output("scores"), 0, b"[%b]" % bundle[:-1])

    def _score(self, items: list[Copy[Item]], refused: list[Outgoing]) -> Iterator[SentenceScore | CommentScore]:
        model = self._context.model
        comments: list[Copy[Comment]] = []
        for item, arrival in items:
            if item.status in HIDING:
                continue
            if not isinstance(item, Article):
                comments.append(Copy(item, arrival))
            elif isinstance(scored := score_sentences(item, model), SetAside):
                refused.append(dead_letter(self._config, Position.of(arrival), scored.reason))
            else:
                yield from (SentenceScore(article_id=item.id, index=one.index, score=score) for one, score in scored)
        for (comment, arrival), score in zip(
            comments, score_comments([one.record for one in comments], model), strict=True
        ):
            if isinstance(score, SetAside):
                refused.append(dead_letter(self._config, Position.of(arrival), score.reason))
            else:
                yield CommentScore(id=comment.id, article_id=comment.article_id, score=score)


def _event_of(record: Control) -> str | None:
    return record.id if isinstance(record, Event) else record.event if isinstance(record, Decision) else None


def _slices(messages: Sequence[Message]) -> Iterator[Sequence[Message]]:
    start = size = 0
    for end, message in enumerate(messages, 1):
        size += len(message.value or b"")
        if size >= _SLICE_BYTES or end == len(messages):
            yield messages[start:end]
            start, size = end, 0
