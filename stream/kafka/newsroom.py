"""Reads back from the topics who sent what, and which comments are shown, for a polled source."""

from collections.abc import Iterable, Iterator

from kafka import TopicPartition

from socialtl.formats.read import objects_at, text_at
from socialtl.records import Kind
from socialtl.records.codec import parse_json
from stream.kafka.clients import Message, open_consumer, read_spans, whole_spans
from stream.kafka.config import KafkaConfig
from stream.kafka.inputs import InputDecoder
from stream.kafka.publisher import SENDER_HEADER
from stream.storage.interface import KINDS, Sent, SentItem


class KafkaNewsroom:
    def __init__(self, config: KafkaConfig, kinds: Iterable[Kind] = KINDS) -> None:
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
