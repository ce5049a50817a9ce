"""Documents as Kafka messages, and the build information that says what made them.

Entries go to the timeline topic, seals to theirs, and the rest to the desk.
"""

import time
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import quote
from uuid import uuid4

import orjson
from kafka.errors import KafkaError

from socialtl.records import Change
from socialtl.records.changes import DocumentKind
from stream.kafka.clients import Message, open_consumer, read_spans, read_topics, whole_spans
from stream.kafka.config import KafkaConfig
from stream.kafka.topics.layout import partition_of
from stream.kafka.transactions import Outgoing
from stream.storage.build_info import BuildInfo
from stream.storage.documents import read_document
from stream.storage.interface import ALL_KINDS, HEARTBEAT_SECONDS, PUBLISHED

_BUILD_INFO_KEY = b"stamp"
_ANSWER_MILLISECONDS = 3_000


def _topic(config: KafkaConfig, kind: DocumentKind) -> str:
    return config.output("timeline" if kind == "entry" else "seals" if kind == "seal" else "desk")


def to_message(change: Change, config: KafkaConfig, partitions: int) -> Outgoing:
    partition = partition_of(change.event, partitions)
    value = orjson.dumps(change.document) if change.document else None
    if change.kind != "entry":
        return Outgoing(_topic(config, change.kind), partition, value, f"{change.kind}/{change.key}".encode())
    headers = {
        "ce_specversion": "1.0",
        "ce_id": uuid4().hex,  # never the digest: a day can return to an earlier state, and consumers drop repeated ids
        "ce_source": f"/{config.prefix}/{quote(change.event)}",
        "ce_type": "socialtl.entry" if value else "socialtl.entry.withdrawn",
        "ce_subject": change.key,
        "content-type": "application/json",
    }
    encoded = [(name, text.encode()) for name, text in headers.items()]
    return Outgoing(config.output("timeline"), partition, value, change.key.encode(), encoded)


def _named(message: Message, config: KafkaConfig) -> tuple[DocumentKind, str] | None:
    """Return the kind and key of a message's document. None if it holds something else, such as `BuildInfo`."""
    kind, key = "entry", (message.key or b"").decode(errors="replace")
    if message.topic != config.output("timeline"):
        kind, _, key = key.partition("/")
    return next(((known, key) for known in ALL_KINDS if known == kind), None)


def _to_changes(messages: Iterable[Message], config: KafkaConfig, kinds: Container[DocumentKind]) -> Iterator[Change]:
    for message in messages:
        if (name := _named(message, config)) and name[0] in kinds:
            at = datetime.fromtimestamp(message.timestamp / 1000, UTC)
            place = f"{message.topic}, partition {message.partition}, offset {message.offset}"
            yield Change(*name, read_document(name[0], message.value, place) if message.value else None, at)


def _latest(messages: Iterable[Message], config: KafkaConfig, kinds: Container[DocumentKind]) -> list[Change]:
    newest = {(message.topic, message.key): message for message in messages}
    current = _to_changes((message for message in newest.values() if message.value), config, kinds)
    return sorted(current, key=lambda change: (change.event, change.key, change.kind))


def _topics(config: KafkaConfig, kinds: Iterable[DocumentKind]) -> set[str]:
    return {_topic(config, kind) for kind in kinds}


def current(config: KafkaConfig, kinds: tuple[DocumentKind, ...] = PUBLISHED) -> list[Change]:
    """Return the newest revision of each document, by event and day."""
    return _latest(read_topics(config, _topics(config, kinds)), config, kinds)


def read_partition(
    config: KafkaConfig, partition: int, *, trust_aborted: bool
) -> tuple[list[Change], set[tuple[DocumentKind, str]]]:
    """Return a partition's documents and seals, and the names of those last written by an aborted transaction.

    An owner with a new table does not know what such a write took down, so it must trust the write itself.
    """
    newest = {(one.topic, one.key): one for one in read_topics(config, _topics(config, ALL_KINDS), {partition})}
    aborted = set()
    with open_consumer(config, committed=False) as consumer:
        spans = whole_spans(consumer, _topics(config, PUBLISHED), {partition})
        for message in read_spans(consumer, spans):
            committed = newest.get((message.topic, message.key))
            if (committed is None or committed.offset < message.offset) and (name := _named(message, config)):
                aborted.add(name)
                newest |= {(message.topic, message.key): message} if trust_aborted else {}
    return _latest(newest.values(), config, ALL_KINDS), aborted


def watch(config: KafkaConfig, kinds: tuple[DocumentKind, ...] = PUBLISHED) -> Iterator[Change | None]:
    """Yield the current documents, and no older ones, and then changes, with None whenever nothing is missing."""
    with open_consumer(config) as consumer:
        while not _topics(config, kinds) <= consumer.topics():  # no worker has run yet
            yield None
            time.sleep(0.5)
        spans = whole_spans(consumer, _topics(config, kinds))
        yield from _latest(read_spans(consumer, spans), config, kinds)
        yield None
        consumer.resume(*spans)
        ends, due = {}, 0.0
        while True:
            with suppress(KafkaError):  # the broker is away, and the missing heartbeat says so
                if time.monotonic() >= due:
                    ends = consumer.end_offsets(list(spans), timeout_ms=_ANSWER_MILLISECONDS)
                    due = time.monotonic() + HEARTBEAT_SECONDS
                if ends and all(consumer.position(place) >= end for place, end in ends.items()):
                    ends = {}
                    yield None
            for messages in consumer.poll(timeout_ms=200).values():
                yield from _to_changes(messages, config, kinds)


def read_build_info(config: KafkaConfig, partition: int | None = None) -> BuildInfo | None:
    """Return what built one partition's events or, with no partition, what the desk topic shows.

    A partition's record lies beside its seals, so if those are lost its closed days are sealed again.
    """
    topic = config.output("desk" if partition is None else "seals")
    values = [one.value for one in read_topics(config, [topic], {partition or 0}) if one.key == _BUILD_INFO_KEY]
    return BuildInfo(**orjson.loads(values[-1])) if values and values[-1] else None


def build_info_messages(config: KafkaConfig, build_info: BuildInfo, partition: int) -> list[Outgoing]:
    topics = [config.output("seals")] if partition else [config.output("seals"), config.output("desk")]
    return [Outgoing(topic, partition, orjson.dumps(build_info), _BUILD_INFO_KEY) for topic in topics]
