"""The dead-letter topic: where a refused record lies and why, but never its text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import orjson
from kafka import TopicPartition

from socialtl.engine.copies import Position
from socialtl.errors import BadRecordError
from socialtl.records.codec import split_message
from socialtl.records.reports import DeadLetter
from stream.kafka.clients import open_consumer
from stream.kafka.config import KINDS, KafkaConfig
from stream.kafka.documents import Outgoing
from stream.kafka.reading import read_spans, read_topics


def dead_letter(config: KafkaConfig, at: Position, cause: str) -> Outgoing:
    topic = config.input_topic(KINDS[at.topic])
    letter = DeadLetter(topic=topic, partition=at.partition, offset=at.offset, index=at.place, cause=cause)
    key = f"{topic}/{at.partition}/{at.offset}/{at.place}"
    return Outgoing(config.output("dead-letters"), 0, orjson.dumps(letter), key.encode())


def read_dead_letters(config: KafkaConfig) -> list[DeadLetter]:
    """Each once, although a worker that starts over may have written it twice."""
    values = {message.key: message.value for message in read_topics(config, [config.output("dead-letters")])}
    return [DeadLetter(**orjson.loads(value)) for value in values.values()]


def originals(config: KafkaConfig, letters: Iterable[DeadLetter]) -> Iterator[tuple[DeadLetter, bytes | None]]:
    """Each refused record as the input topic has it: None if it is not JSON. Those that have expired are left out."""
    wanted: defaultdict[TopicPartition, defaultdict[int, list[DeadLetter]]] = defaultdict(lambda: defaultdict(list))
    for letter in letters:
        wanted[TopicPartition(letter.topic, letter.partition)][letter.offset].append(letter)
    spans = {place: range(min(offsets), max(offsets) + 1) for place, offsets in wanted.items()}
    with open_consumer(config) as consumer:
        for message in read_spans(consumer, spans):
            if found := wanted[TopicPartition(message.topic, message.partition)].get(message.offset):
                values = list(split_message(message.value or b""))
                yield from ((letter, _as_json(values[letter.index])) for letter in found)


def _as_json(value: object) -> bytes | None:
    try:
        return None if isinstance(value, BadRecordError) else orjson.dumps(value)
    except orjson.JSONEncodeError:  # nested too deeply to write
        return None
