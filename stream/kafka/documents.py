"""Documents as Kafka messages, and the build information that says what made them.

Entries go to the timeline topic, seals to theirs, and the rest to the desk.
"""

import time
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote
from uuid import uuid4

import orjson
from pydantic import TypeAdapter, ValidationError

from socialtl.errors import SocialtlError
from socialtl.model import Model
from socialtl.records import Change, DayNotes, Entry, Overview, Seal
from socialtl.records.changes import Document, DocumentKind
from socialtl.records.outputs import ENTRY_SCHEMA
from socialtl.settings import Settings
from stream.kafka.clients import Message, open_consumer, read_spans, read_topics, whole_spans
from stream.kafka.config import KafkaConfig
from stream.kafka.topics.layout import partition_of
from stream.kafka.transactions import Outgoing

PUBLISHED: tuple[DocumentKind, ...] = ("entry", "notes", "overview")
ALL_KINDS: tuple[DocumentKind, ...] = (*PUBLISHED, "seal")
_READERS: dict[DocumentKind, TypeAdapter[Document]] = {
    kind: TypeAdapter(shape) for kind, shape in zip(ALL_KINDS, (Entry, DayNotes, Overview, Seal), strict=True)
}

_BUILD_INFO_KEY = b"stamp"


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
            yield Change(*name, _read(name[0], message) if message.value else None, at)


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
    """Yield the current documents, then None, then changes as they come. An old revision is never given."""
    with open_consumer(config) as consumer:
        while not _topics(config, kinds) <= consumer.topics():  # no worker has run yet
            yield None
            time.sleep(0.5)
        spans = whole_spans(consumer, _topics(config, kinds))
        yield from _latest(read_spans(consumer, spans), config, kinds)
        yield None
        consumer.resume(*spans)
        while True:
            for messages in consumer.poll(timeout_ms=1_000).values():
                yield from _to_changes(messages, config, kinds)


def release() -> str:
    """Return the release without its patch number, since one that changes entries raises its minor number."""
    return ".".join(version("socialtl").split(".")[:2])


@dataclass(frozen=True)
class BuildInfo:
    release: str
    model: str
    settings: dict[str, Any]

    @classmethod
    def of(cls, settings: Settings, model: Model) -> "BuildInfo":
        values = settings.model_dump(
            mode="json", exclude={"wordnet", "encoder"}
        )  # where a folder lies may differ by machine
        values["spacy_model"] = Path(settings.spacy_model or "").name or None
        return cls(release(), model.fingerprint, values)

    def differences(self, other: "BuildInfo") -> list[str]:
        mine, theirs = ({"release": one.release, "model": one.model} | one.settings for one in (self, other))
        names = sorted(name for name in mine.keys() | theirs.keys() if mine.get(name) != theirs.get(name))
        return [f"{name} {theirs.get(name)} (now {mine.get(name)})" for name in names]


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
