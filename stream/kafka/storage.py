"""Kafka's topics as a deployment's storage."""

import asyncio
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

from socialtl.engine.routing import TimeSpan
from socialtl.records import Change, Kind, Record, Version
from socialtl.records.changes import DocumentKind
from stream.kafka import documents
from stream.kafka.changelogs import stored_lines
from stream.kafka.clients import kafka_errors, new_producer, open_admin, read_topics
from stream.kafka.config import KafkaConfig
from stream.kafka.following import SIGN_OUT, follow_inputs
from stream.kafka.inputs import expired_inputs, read_input_versions
from stream.kafka.newsroom import KafkaNewsroom
from stream.kafka.offsets import Barrier, running_workers
from stream.kafka.publisher import Publisher
from stream.kafka.status import read_status
from stream.kafka.topics.setup import ensure_outputs, ensure_webhooks
from stream.kafka.transactions import FencedWriter, Outgoing, events_writer_id
from stream.storage.build_info import BuildInfo
from stream.storage.interface import KINDS, PUBLISHED, InputBatch, Send, wait_for


@dataclass(frozen=True)
class KafkaStorage:
    config: KafkaConfig

    @property
    def name(self) -> str:
        return f"the topics of {self.config.prefix}"

    @contextmanager
    def sending(self) -> Iterator[Send]:
        with Publisher(self.config) as publisher:
            yield publisher.store

    def versions(self, kinds: Iterable[Kind] = KINDS, window: TimeSpan | None = None) -> Iterator[Version[Record]]:
        return read_input_versions(self.config, kinds, window)

    def follow(self, kinds: tuple[Kind, ...]) -> Generator[InputBatch, None, None]:
        return follow_inputs(self.config, kinds)

    def expired(self) -> list[str]:
        return expired_inputs(self.config)

    def stored_lines(self) -> Iterator[bytes]:
        return stored_lines(self.config)

    def newsroom(self, kinds: Iterable[Kind] = KINDS) -> KafkaNewsroom:
        return KafkaNewsroom(self.config, kinds)

    def sign_out(self, session_id: str) -> None:
        with Publisher(self.config) as publisher:
            publisher.send_message(self.config.input_topic("control"), 0, b"[]", key=SIGN_OUT + session_id.encode())

    def current(self, kinds: tuple[DocumentKind, ...] = PUBLISHED) -> list[Change]:
        return documents.current(self.config, kinds)

    def watch(self, kinds: tuple[DocumentKind, ...] = PUBLISHED) -> Iterator[Change | None]:
        return documents.watch(self.config, kinds)

    def build_info(self) -> BuildInfo | None:
        return documents.read_build_info(self.config)

    def rewrite(self, changes: Sequence[Change], build_info: BuildInfo | None) -> None:
        with open_admin(self.config) as admin:
            partitions = ensure_outputs(admin, self.config)
        messages = [documents.to_message(change, self.config, partitions) for change in changes]
        if build_info:
            for partition in range(partitions):
                messages += documents.build_info_messages(self.config, build_info, partition)
        asyncio.run(_write(self.config, messages))

    def is_running(self) -> bool:
        with open_admin(self.config) as admin:
            return running_workers(admin, self.config)

    def progress(self, wait: float | None) -> tuple[bool, dict[str, Any]]:
        barrier = Barrier(self.config, published=True)
        with open_admin(self.config) as admin:
            return wait is None or wait_for(lambda: barrier.poll(admin), wait), read_status(admin, self.config)

    def receipts(self) -> dict[str, bytes]:
        with open_admin(self.config) as admin:
            ensure_webhooks(admin, self.config)
        newest = {one.key.decode(): one.value for one in read_topics(self.config, [self.config.output("webhooks")])}
        return {key: value for key, value in newest.items() if value}

    def keep_receipts(self, receipts: Mapping[str, bytes | None]) -> None:
        topic = self.config.output("webhooks")
        with kafka_errors(self.config), closing(new_producer(self.config)) as producer:
            for sending in [producer.send(topic, value, key.encode(), partition=0) for key, value in receipts.items()]:
                sending.get()


async def _write(config: KafkaConfig, messages: list[Outgoing]) -> None:
    """Write the messages, taking each partition as a worker does, which shuts out one that is only paused."""
    by_partition: defaultdict[int, list[Outgoing]] = defaultdict(list)
    for message in messages:
        by_partition[message.partition].append(message)
    for partition, share in by_partition.items():
        writer = await FencedWriter.open(config, events_writer_id(config, partition))
        try:
            await writer.commit(share)
        finally:
            await writer.close()
