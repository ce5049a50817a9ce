"""The topics as a source sees them: read a little more each round, and written under the source's name."""

from collections.abc import Iterable, Iterator
from typing import Any

from kafka import TopicPartition

from socialtl.formats.read.importers.values import objects_at, text_at
from socialtl.records import Kind, Record
from socialtl.records.codec import parse_json
from stream.kafka.clients import open_consumer
from stream.kafka.config import KafkaConfig
from stream.kafka.inputs import InputDecoder
from stream.kafka.publisher import Publisher
from stream.kafka.reading import Message, partitions_of, read_spans, whole_spans
from stream.sources.senders import NEWSROOM, Sent, SentItem

SENDER_HEADER = "socialtl-sender"


class SourcePublisher(Publisher):
    """The sender's name goes in a header, which nothing in a source's answer can set."""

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
            spans = {
                place: range(max(span.start, self._read_to.get(place, 0)), span.stop)
                for place, span in whole_spans(consumer, partitions_of(consumer, topics)).items()
            }
            yield from read_spans(consumer, {place: span for place, span in spans.items() if span})
        self._read_to |= {place: span.stop for place, span in spans.items()}
