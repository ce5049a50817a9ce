"""The records in the input topics, each with its arrival."""

from collections.abc import Iterable, Iterator

from kafka import KafkaConsumer, TopicPartition

from socialtl.engine.backfill import Window
from socialtl.engine.copies import Copy, Position
from socialtl.engine.ledger import Item, sort_out
from socialtl.errors import BadRecordError
from socialtl.formats.messages import decode_message
from socialtl.records import Kind, Record
from stream.kafka.clients import open_consumer
from stream.kafka.config import KINDS, KafkaConfig
from stream.kafka.reading import partitions_of, read_spans, whole_spans


def decode_input(
    kind: Kind, partition: int, offset: int, milliseconds: int, payload: bytes | None
) -> Iterator[tuple[Record | BadRecordError, int]]:
    """Each record of a message, or why it is refused, with its arrival."""
    time, topic = max(milliseconds, 0), KINDS.index(kind)
    for place, record in enumerate(decode_message(payload, kind)):
        yield record, Position(time, partition, offset, place, topic).arrival()


def read_copies(
    config: KafkaConfig, kinds: Iterable[Kind] = KINDS, window: Window | None = None
) -> Iterator[Copy[Record]]:
    """The good records that the topics hold now, one topic after another."""
    with open_consumer(config) as consumer:
        for kind in kinds:
            spans = whole_spans(consumer, partitions_of(consumer, [config.input_topic(kind)]))
            if window and spans:
                spans = _narrowed(consumer, spans, window)
            for message in read_spans(consumer, spans):
                if window and not window.since <= max(message.timestamp, 0) <= window.until:
                    continue
                for record, arrival in decode_input(
                    kind, message.partition, message.offset, message.timestamp, message.value
                ):
                    if not isinstance(record, BadRecordError):
                        yield Copy(record, arrival)


def _narrowed(
    consumer: KafkaConsumer, spans: dict[TopicPartition, range], window: Window
) -> dict[TopicPartition, range]:
    firsts = consumer.offsets_for_times(dict.fromkeys(spans, window.since))
    return {place: range(firsts[place].offset, span.stop) for place, span in spans.items() if firsts[place]}


def read_items(config: KafkaConfig, window: Window) -> Iterator[Copy[Item]]:
    """The articles and comments that arrived in the window, for a backfill."""
    for copy in read_copies(config, KINDS, window):
        yield from sort_out([copy])[1]


def read_input(config: KafkaConfig, kinds: Iterable[Kind] = KINDS) -> list[Record]:
    """In order of arrival."""
    return [copy.record for copy in sorted(read_copies(config, kinds), key=lambda copy: copy.arrival)]


def expired_inputs(config: KafkaConfig) -> list[str]:
    """The input topics that have lost their first records."""
    with open_consumer(config) as consumer:
        spans = whole_spans(consumer, partitions_of(consumer, config.inputs))
    return sorted({place.topic for place, span in spans.items() if span.start > 0})
