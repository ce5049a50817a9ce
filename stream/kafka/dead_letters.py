"""The dead-letter topic: where a refused record lies and why, but never its text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

import orjson
from kafka import TopicPartition

from socialtl.errors import BadRecordError
from socialtl.formats.read import is_array, message_values
from socialtl.records import Position
from socialtl.records.outputs import DeadLetter
from stream.kafka.clients import open_consumer, read_spans, read_topics
from stream.kafka.config import KafkaConfig
from stream.kafka.transactions import Outgoing
from stream.storage.interface import KINDS


def dead_letter(config: KafkaConfig, at: Position, cause: str) -> Outgoing:
    topic = config.input_topic(KINDS[at.topic])
    letter = DeadLetter(topic=topic, partition=at.partition, offset=at.offset, index=at.place, cause=cause)
    key = f"{topic}/{at.partition}/{at.offset}/{at.place}"
    return Outgoing(config.output("dead-letters"), 0, orjson.dumps(letter), key.encode())


def read_dead_letters(config: KafkaConfig) -> list[DeadLetter]:
    """Return each dead letter once, although a worker that starts over may have written it twice."""
    values = {message.key: message.value for message in read_topics(config, [config.output("dead-letters")])}
    return [DeadLetter(**orjson.loads(value)) for value in values.values()]


def originals(config: KafkaConfig, letters: Iterable[DeadLetter]) -> Iterator[tuple[DeadLetter, bytes | None]]:
    """Yield each refused record without its prefix or envelope: None if it is not JSON. Expired ones are left out."""
    wanted: defaultdict[TopicPartition, defaultdict[int, list[DeadLetter]]] = defaultdict(lambda: defaultdict(list))
    for letter in letters:
        wanted[TopicPartition(letter.topic, letter.partition)][letter.offset].append(letter)
    spans = {place: range(min(offsets), max(offsets) + 1) for place, offsets in wanted.items()}
    with open_consumer(config) as consumer:
        for message in read_spans(consumer, spans):
            if found := wanted[TopicPartition(message.topic, message.partition)].get(message.offset):
                yield from _refused(message.value or b"", found)


def _refused(payload: bytes, letters: list[DeadLetter]) -> Iterator[tuple[DeadLetter, bytes | None]]:
    by_index = {letter.index: letter for letter in letters}
    # A letter that refused an array as a whole stands for all that can be read of it now.
    whole = by_index.get(0) if is_array(payload) else None
    if whole and not whole.cause.startswith("not JSON"):
        whole = None
    for index, value in enumerate(islice(message_values(payload), None if whole else max(by_index) + 1)):
        if letter := by_index.get(index, whole):
            yield letter, _as_json(value)


def _as_json(value: object) -> bytes | None:
    try:
        return None if isinstance(value, BadRecordError) else orjson.dumps(value)
    except orjson.JSONEncodeError:  # nested too deeply to write
        return None
