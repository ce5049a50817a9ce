"""Follows input topics as a worker would read them, for a process that only looks on."""

import time
from collections.abc import Generator, Iterable
from contextlib import suppress
from itertools import islice

from kafka import KafkaConsumer, TopicPartition
from kafka.errors import KafkaError

from socialtl.engine.store import read_versions
from socialtl.errors import BadRecordError
from socialtl.records import Kind, Version
from stream.kafka.changelogs import stored_lines
from stream.kafka.clients import Message, open_consumer, read_spans, whole_spans
from stream.kafka.config import KafkaConfig
from stream.kafka.inputs import InputDecoder
from stream.storage.interface import InputBatch

SIGN_OUT = b"sign-out/"  # the key of a control message with no records, before a session's id
_AT_ONCE = 200  # messages or stored lines
_POLL_MILLISECONDS = 50
_LOOK_SECONDS = 10  # between looks for new partitions


def follow_inputs(config: KafkaConfig, kinds: tuple[Kind, ...]) -> Generator[InputBatch, None, None]:
    """Yield what the topics hold, then what the tables keep of expired input, then for ever what has just come."""
    decoder, topics = InputDecoder(config), [config.input_topic(kind) for kind in kinds]

    def batch(messages: list[Message], caught_up: bool) -> InputBatch:
        decoded = (pair for message in messages for pair in decoder.decode(message, message.timestamp))
        versions = [Version(record, arrival) for record, arrival in decoded if not isinstance(record, BadRecordError)]
        keys = (message.key for message in messages if message.key and message.key.startswith(SIGN_OUT))
        return InputBatch(versions, [key.removeprefix(SIGN_OUT).decode(errors="replace") for key in keys], caught_up)

    with open_consumer(config) as consumer:
        spans = whole_spans(consumer, topics)
        for topic in topics:
            messages = read_spans(consumer, {place: span for place, span in spans.items() if place.topic == topic})
            while some := list(islice(messages, _AT_ONCE)):
                yield batch(some, False)
        lines = stored_lines(config) if any(span.start for span in spans.values()) else iter(())
        while stored := list(islice(lines, _AT_ONCE)):
            yield InputBatch(read_versions(b"\n".join(stored)), [], False)
        positions, due = {place: span.stop for place, span in spans.items()}, 0.0
        while True:
            if time.monotonic() >= due:
                _assign(consumer, topics, positions)
                is_whole = {place.topic for place in positions} == set(topics)
                due = time.monotonic() + _LOOK_SECONDS * is_whole
            polled = consumer.poll(timeout_ms=_POLL_MILLISECONDS, max_records=_AT_ONCE)
            positions |= {place: messages[-1].offset + 1 for place, messages in polled.items()}
            yield batch([message for messages in polled.values() for message in messages], True)


def _assign(consumer: KafkaConsumer, topics: Iterable[str], positions: dict[TopicPartition, int]) -> None:
    with suppress(KafkaError):  # the broker is away, and the next look will do
        for topic in consumer.topics().intersection(topics):
            for number in consumer.partitions_for_topic(topic):
                positions.setdefault(TopicPartition(topic, number), 0)
    if consumer.paused() or consumer.assignment() != positions.keys():
        consumer.assign(list(positions))
        consumer.resume(*positions)
        for place, offset in positions.items():
            consumer.seek(place, offset)
