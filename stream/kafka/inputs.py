"""Reads the records in the input topics, each with its arrival."""

from collections.abc import Iterable, Iterator, Mapping

from kafka import TopicPartition

from socialtl.engine.routing import TimeSpan
from socialtl.errors import BadRecordError
from socialtl.formats.read import indexed_results, is_null, key_id
from socialtl.records import Item, Kind, Notice, Position, Record, Version
from stream.kafka.clients import Message, open_consumer, read_spans, whole_spans
from stream.kafka.config import KafkaConfig
from stream.storage.interface import KINDS

Decoded = Iterator[tuple[Record | BadRecordError, int]]


class InputDecoder:
    """Decodes input messages. Give it each partition's messages in order.

    A message arrives at the latest timestamp in its partition so far. Order there is then by offset, even where
    producers have set the timestamps.
    """

    def __init__(self, config: KafkaConfig) -> None:
        self._config, self._kinds = config, config.inputs
        self.times: dict[tuple[str, int], int] = {}

    def start_at(self, firsts: Mapping[TopicPartition, tuple[int, int]]) -> None:
        """Prepare to read from the middle of partitions, given the first offset and timestamp of each."""
        self.times |= dict.fromkeys(firsts, 0)
        if not (wanted := {place: max(time, 0) + 1 for place, (offset, time) in firsts.items() if offset}):
            return
        with open_consumer(self._config) as consumer:
            later = consumer.offsets_for_times(wanted)
            spans = {place: range(found.offset, firsts[place][0]) for place, found in later.items() if found}
            for message in read_spans(consumer, {place: span for place, span in spans.items() if span}):
                self.time_of(message, message.timestamp)

    def time_of(self, message: Message, milliseconds: int) -> int:
        place = message.topic, message.partition
        time = self.times[place] = max(milliseconds, self.times.get(place, 0))
        return time

    def decode(self, message: Message, milliseconds: int) -> Decoded:
        """Yield each record of a message, or why it is refused, with its arrival."""
        kind = self._kinds[message.topic]
        time, topic = self.time_of(message, milliseconds), KINDS.index(kind)
        for place, record in _records(kind, message.key, message.value):
            yield record, Position(time, message.partition, message.offset, place, topic).arrival()


def _records(kind: Kind, key: bytes | None, value: bytes | None) -> Iterator[tuple[int, Record | BadRecordError]]:
    item_id = key_id(key) if key else None
    if item_id and kind != "control" and is_null(value):
        yield 0, Notice(type=kind, id=item_id, status="withheld" if kind == "article" else "rejected", keyed=True)
        return
    for place, record in indexed_results(value, kind):
        if item_id and isinstance(record, Item) and record.id == item_id:
            object.__setattr__(record, "keyed", True)  # it is fresh and unshared, and this is far cheaper than a copy
        yield place, record


def read_input_versions(
    config: KafkaConfig, kinds: Iterable[Kind] = KINDS, window: TimeSpan | None = None
) -> Iterator[Version[Record]]:
    """Yield the good records that the topics hold now, one topic after another."""
    decoder = InputDecoder(config)
    with open_consumer(config) as consumer:
        for kind in kinds:
            spans = whole_spans(consumer, [config.input_topic(kind)])
            if window and spans:
                firsts = consumer.offsets_for_times(dict.fromkeys(spans, window.since))
                spans = {one: range(firsts[one].offset, span.stop) for one, span in spans.items() if firsts[one]}
            for message in read_spans(consumer, spans):
                if window and decoder.time_of(message, message.timestamp) > window.until:
                    continue
                # An article on another topic says that it is one, so most messages there need no decoding.
                if window and window.articles_only and kind != "article" and b'"article"' not in (message.value or b""):
                    continue
                for record, arrival in decoder.decode(message, message.timestamp):
                    if not isinstance(record, BadRecordError):
                        yield Version(record, arrival)


def expired_inputs(config: KafkaConfig) -> list[str]:
    """Return the input topics that have lost their first records."""
    with open_consumer(config) as consumer:
        spans = whole_spans(consumer, config.inputs)
    return sorted({place.topic for place, span in spans.items() if span.start > 0})
