"""Writes to the topics under a source's name, and reads back who sent what. A source keeps no other lasting state."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from hashlib import blake2b
from typing import Any, NamedTuple

from kafka import TopicPartition

from socialtl.formats.read import objects_at, text_at
from socialtl.records import Article, Comment, Kind, Notice, Record, dump_record
from socialtl.records.codec import parse_json
from socialtl.records.items import FINAL, HIDING
from stream.kafka.clients import Message, open_consumer, read_spans, whole_spans
from stream.kafka.config import KafkaConfig
from stream.kafka.inputs import InputDecoder
from stream.kafka.publisher import Publisher

SentItem = Article | Comment | Notice
NEWSROOM = ""  # the sender of a message that names none
SENDER_HEADER = "socialtl-sender"


class Sent(NamedTuple):
    item: SentItem
    sender: str
    arrival: int


NewItems = Callable[[], Iterable[Sent]]  # what has arrived since the last call, in any order


class Takedowns:
    """The takedowns that stand on items of one type, by sender."""

    def __init__(self) -> None:
        self._down: dict[str, dict[str, tuple[int, str]]] = {}
        self._lifted: dict[tuple[str, str | None], int] = {}  # whose takedown was lifted; None is everyone's
        self._first_named = float("inf")

    def add(self, sent: Sent) -> None:
        item, sender, arrival = sent
        if sender != NEWSROOM:
            self._first_named = min(self._first_named, arrival)
        if item.status and item.status in HIDING:
            known = self._down.setdefault(item.id, {})
            known[sender] = max(known.get(sender, (-1, "")), (arrival, item.status))
        elif item.status and (isinstance(item, Notice) or (sender == NEWSROOM and item.id in self._down)):
            key = item.id, None if isinstance(item, Notice) and sender == NEWSROOM else sender
            self._lifted[key] = max(self._lifted.get(key, -1), arrival)

    def on(self, item_id: str) -> dict[str, str]:
        """Return the status that each sender holds the item down with."""
        known = dict(self._down.get(item_id, {}))
        if NEWSROOM in known and known[NEWSROOM][0] < self._first_named:
            # Sources did not always name themselves. One that repeats such a takedown is taken to have sent it.
            arrival, status = known.pop(NEWSROOM)
            if status not in (repeated for _, repeated in known.values()):
                known[NEWSROOM] = arrival, status
        everyone = self._lifted.get((item_id, None), -1)
        return {
            sender: status
            for sender, (arrival, status) in known.items()
            if status in FINAL or arrival > max(everyone, self._lifted.get((item_id, sender), -1))
        }

    def spared(self, item: SentItem, sender: str) -> SentItem | None:
        """Return the item in a form that lifts no other sender's takedown, or None if it would do nothing else."""
        if not item.status or item.status in HIDING:
            return item
        others = {status for who, status in self.on(item.id).items() if who != sender}
        if isinstance(item, Notice) and others:
            return replace(item, status=None) if item.embargoed else None
        # A comment that waits for moderation is rightly shown by a new, approved copy.
        return replace(item, status=None) if others - {"pending"} else item


def digest_of(record: Record) -> bytes:
    return blake2b(dump_record(record), digest_size=12).digest()


class SourcePublisher(Publisher):
    """A publisher that names the sender in a header, which nothing in a source's answer can set."""

    _sender = NEWSROOM

    def store(self, records: list[Record], sender: str) -> None:
        self._sender = sender
        self.send(records)
        self.flush()

    def send_message(self, topic: str, partition: int, value: bytes | None, **parts: Any) -> None:
        super().send_message(topic, partition, value, headers=[(SENDER_HEADER, self._sender.encode())], **parts)


class Topics:
    def __init__(self, config: KafkaConfig, kinds: Iterable[Kind] = ("article", "comment", "control")) -> None:
        self._config = config
        self._topics, self._decoder = [config.input_topic(kind) for kind in kinds], InputDecoder(config)
        self._read_to: dict[TopicPartition, int] = {}
        self._shown: dict[bytes, list[str]] = {}

    def new_items(self) -> Iterator[Sent]:
        for message in self._new_messages(self._topics):
            sender = (dict(message.headers).get(SENDER_HEADER) or b"").decode(errors="replace")
            for record, arrival in self._decoder.decode(message, message.timestamp):
                if isinstance(record, SentItem):
                    yield Sent(record, sender, arrival)

    def shown_comments(self) -> list[str]:
        for message in self._new_messages([self._config.output("timeline")]):
            comments = objects_at(parse_json(message.value or b"{}"), "comments")
            self._shown[message.key] = [name for comment in comments if (name := text_at(comment, "id"))]
        return [name for names in self._shown.values() for name in names]

    def _new_messages(self, topics: Iterable[str]) -> Iterator[Message]:
        with open_consumer(self._config) as consumer:
            spans = whole_spans(consumer, topics)
            spans = {one: range(max(span.start, self._read_to.get(one, 0)), span.stop) for one, span in spans.items()}
            yield from read_spans(consumer, {place: span for place, span in spans.items() if span})
        self._read_to |= {place: span.stop for place, span in spans.items()}
