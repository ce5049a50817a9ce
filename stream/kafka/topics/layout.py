"""How many partitions events and routes are spread over. It is recorded once, so added partitions move nothing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Annotated
from zlib import crc32

import orjson
from kafka import KafkaConsumer
from pydantic import Field, TypeAdapter, ValidationError

from socialtl.engine.store import read_lines
from socialtl.errors import SocialtlError
from stream.kafka.clients import Message, kafka_errors, new_producer, open_consumer, read_spans, whole_spans
from stream.kafka.config import KafkaConfig
from stream.kafka.topics.rules import internal_rules

_KEY = b"layout"

_ROUTES_KEY = re.compile(rb"1/\d+/routes/\d+")
_DEFINITIONS_KEY = re.compile(rb"1/\d+/events/\d+")


@dataclass(frozen=True)
class Layout:
    """The partitions in use: only the first so many of the timeline, desk, seals and internal topics."""

    partitions: Annotated[int, Field(ge=1)]


def partition_of(event_id: str, partitions: int) -> int:
    return crc32(event_id.encode()) % partitions


def read_layout(config: KafkaConfig) -> Layout | None:
    layout = None
    # A transaction that a dead worker left open would hide the record from a reader of what is committed.
    with open_consumer(config, committed=False) as consumer:
        for message in read_spans(consumer, whole_spans(consumer, [config.output("desk")], {0})):
            if message.key == _KEY:
                with suppress(ValidationError):  # the topics' contents give the same answer
                    layout = TypeAdapter(Layout).validate_json(message.value or b"")
    return layout


def write_layout(config: KafkaConfig, layout: Layout) -> None:
    with kafka_errors(config), closing(new_producer(config)) as producer:
        producer.send(config.output("desk"), orjson.dumps(layout), key=_KEY, partition=0).get()


def infer_layout(config: KafkaConfig, counts: Mapping[str, int]) -> Layout:
    """Work out the layout from the topics' contents. `counts` has their partitions, and any may have been grown."""
    with open_consumer(config) as consumer:
        spans = whole_spans(consumer, internal_rules(config))
        fewest = max((place.partition + 1 for place, span in spans.items() if span.stop), default=1)
        fitting = list(range(fewest, max(counts.values()) + 1))
        for event, partition in _events(consumer, config):
            fitting = [count for count in fitting if partition_of(event, count) == partition]
        defined: defaultdict[int, set[str]] = defaultdict(set)
        # The queue comes first: a message is deleted from it only once the table has it.
        for message in _messages(consumer, config.internal("by-article")):
            defined[message.partition] |= _definitions(message)
        for message in _messages(consumer, config.internal("routes-changelog")):
            if _DEFINITIONS_KEY.fullmatch(message.key or b""):
                defined[message.partition] |= _definitions(message)
            elif _ROUTES_KEY.fullmatch(message.key or b""):
                # A pin or veto leaves a row in every partition. Only that of the route's own has a time.
                for route in (route for route, row in read_lines(message.value or b"") if row[1] is not None):
                    fitting = [count for count in fitting if route % count == message.partition]
    # Every definition goes to every partition that is in use.
    fitting = [count for count in fitting if all(defined[one] == defined[0] for one in range(count))]
    if not fitting:
        raise SocialtlError(
            f"workers have run on the topics of {config.prefix} both before and after partitions were added, so "
            "events are split between partitions. Move to new topics: stop the producers, run `socialtl export > "
            "input.jsonl`, then `socialtl publish input.jsonl --untagged` and the workers with a new --prefix (and a "
            "new --group, if you give one). Keep the old topics until you have checked the new timelines"
        )
    # Several fit only if little or nothing has been written. The smallest topic's count needs no topic to be grown.
    smallest = min(counts.values())
    return Layout(smallest if smallest in fitting else fitting[0])


def _messages(consumer: KafkaConsumer, topic: str) -> Iterator[Message]:
    return read_spans(consumer, whole_spans(consumer, [topic]))


def _events(consumer: KafkaConsumer, config: KafkaConfig) -> set[tuple[str, int]]:
    """Return each event, with each partition that holds one of its keys."""
    keys = {
        config.output("timeline"): rb"([^/]+)/\d{4}-\d\d-\d\d",
        config.output("desk"): rb"(?:notes|overview)/([^/]+).*",
        config.internal("by-event"): rb"([^/]+)",
    }
    return {
        (found[1].decode(errors="replace"), message.partition)
        for topic, pattern in keys.items()
        for message in _messages(consumer, topic)
        if (found := re.fullmatch(pattern, message.key or b""))
    }


def _definitions(message: Message) -> set[str]:
    with suppress(ValueError):  # not lines of records, so no evidence
        records = (record for _, record in read_lines(message.value or b"") if isinstance(record, dict))
        return {record["id"] for record in records if record.get("type") == "event"}
    return set()
