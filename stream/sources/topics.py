"""What the topics hold that a source needs to know, read a little more each round."""

from collections.abc import Iterator

from kafka import TopicPartition

from socialtl.formats.importers.values import objects_at, text_at
from socialtl.formats.messages import decode_message
from socialtl.records import Article
from socialtl.records.codec import parse_json
from stream.kafka.clients import open_consumer
from stream.kafka.config import KafkaConfig
from stream.kafka.reading import Message, partitions_of, read_spans, whole_spans


class Topics:
    def __init__(self, config: KafkaConfig) -> None:
        self._config = config
        self._read_to: dict[TopicPartition, int] = {}
        self._shown: dict[bytes, list[str]] = {}

    def new_articles(self) -> Iterator[Article]:
        for message in self._new_messages(self._config.input_topic("article")):
            yield from (record for record in decode_message(message.value, "article") if isinstance(record, Article))

    def shown_comments(self) -> list[str]:
        for message in self._new_messages(self._config.output("timeline")):
            comments = objects_at(parse_json(message.value or b"{}"), "comments")
            self._shown[message.key] = [name for comment in comments if (name := text_at(comment, "id"))]
        return [name for names in self._shown.values() for name in names]

    def _new_messages(self, topic: str) -> Iterator[Message]:
        with open_consumer(self._config) as consumer:
            spans = {
                place: range(max(span.start, self._read_to.get(place, 0)), span.stop)
                for place, span in whole_spans(consumer, partitions_of(consumer, [topic])).items()
            }
            yield from read_spans(consumer, {place: span for place, span in spans.items() if span})
        self._read_to |= {place: span.stop for place, span in spans.items()}
