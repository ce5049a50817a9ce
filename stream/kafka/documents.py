"""Published documents as Kafka messages. Entries go to the timeline topic, and the rest to the desk topic."""

import time
from collections.abc import Container, Iterable, Iterator
from datetime import UTC, datetime
from typing import NamedTuple
from urllib.parse import quote
from uuid import uuid4

import orjson
from pydantic import TypeAdapter, ValidationError

from socialtl.engine.changes import Change, Document, DocumentKind
from socialtl.errors import SocialtlError
from socialtl.records import DayNotes, Entry, Overview
from socialtl.records.entries import ENTRY_SCHEMA
from stream.kafka.clients import open_consumer
from stream.kafka.config import KafkaConfig
from stream.kafka.reading import Message, partitions_of, read_spans, read_topics, whole_spans
from stream.kafka.topics import partition_of

ALL_KINDS: tuple[DocumentKind, ...] = ("entry", "notes", "overview")
_READERS: dict[DocumentKind, TypeAdapter[Document]] = {
    kind: TypeAdapter(shape) for kind, shape in zip(ALL_KINDS, (Entry, DayNotes, Overview), strict=True)
}


class Outgoing(NamedTuple):
    topic: str
    partition: int
    value: bytes | None
    key: bytes | None = None
    headers: list[tuple[str, bytes]] | None = None


def to_message(change: Change, config: KafkaConfig, partitions: int) -> Outgoing:
    partition = partition_of(change.event, partitions)
    value = orjson.dumps(change.document) if change.document else None
    if change.kind != "entry":
        return Outgoing(config.output("desk"), partition, value, f"{change.kind}/{change.key}".encode())
    headers = {
        "ce_specversion": "1.0",
        # A replay repeats an entry's id. A withdrawal's is always new, so that no consumer takes it for a repeat.
        "ce_id": change.document.digest if isinstance(change.document, Entry) else uuid4().hex,
        "ce_source": f"/{config.prefix}/{quote(change.event)}",
        "ce_type": "socialtl.entry" if value else "socialtl.entry.withdrawn",
        "ce_subject": change.key,
        "content-type": "application/json",
    }
    encoded = [(name, text.encode()) for name, text in headers.items()]
    return Outgoing(config.output("timeline"), partition, value, change.key.encode(), encoded)


def _to_changes(messages: Iterable[Message], config: KafkaConfig, kinds: Container[DocumentKind]) -> Iterator[Change]:
    for message in messages:
        kind, key = "entry", (message.key or b"").decode(errors="replace")
        if message.topic != config.output("timeline"):
            kind, _, key = key.partition("/")
        for known in ALL_KINDS:
            if known == kind and known in kinds:
                at = datetime.fromtimestamp(message.timestamp / 1000, UTC)
                yield Change(known, key, _read(known, message) if message.value else None, at)


def _read(kind: DocumentKind, message: Message) -> Document:
    place = f"{message.topic}, partition {message.partition}, offset {message.offset}"
    try:
        document = _READERS[kind].validate_json(message.value)
    except ValidationError:
        raise SocialtlError(f"the message at {place} was not written by this version of socialtl") from None
    if isinstance(document, Entry) and document.schema > ENTRY_SCHEMA:
        raise SocialtlError(f"the entry at {place} has schema {document.schema}: upgrade socialtl to read it")
    return document


def _latest(messages: Iterable[Message], config: KafkaConfig, kinds: Container[DocumentKind]) -> list[Change]:
    newest = {(message.topic, message.key): message for message in messages}
    current = _to_changes((message for message in newest.values() if message.value), config, kinds)
    return sorted(current, key=lambda change: (change.event, change.key, change.kind))


def _topics(config: KafkaConfig, kinds: Iterable[DocumentKind]) -> set[str]:
    return {config.output("timeline" if kind == "entry" else "desk") for kind in kinds}


def current(
    config: KafkaConfig, kinds: tuple[DocumentKind, ...] = ALL_KINDS, only: Container[int] | None = None
) -> list[Change]:
    """The newest revision of each document, by event and day. `only` chooses partitions."""
    return _latest(read_topics(config, _topics(config, kinds), only), config, kinds)


def watch(config: KafkaConfig, kinds: tuple[DocumentKind, ...] = ALL_KINDS) -> Iterator[Change | None]:
    """The current documents, then None, then changes as they come. An old revision is never given."""
    with open_consumer(config) as consumer:
        while not _topics(config, kinds) <= consumer.topics():  # no worker has run yet
            yield None
            time.sleep(0.5)
        places = partitions_of(consumer, _topics(config, kinds))
        yield from _latest(read_spans(consumer, whole_spans(consumer, places)), config, kinds)
        yield None
        consumer.resume(*places)
        while True:
            for messages in consumer.poll(timeout_ms=1_000).values():
                yield from _to_changes(messages, config, kinds)
