"""Sends records to the input topics."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from types import TracebackType
from typing import Any, Self
from zlib import crc32

from socialtl.records import Article, Comment, Notice, Record, dump_record
from stream.kafka.clients import kafka_errors, new_producer, open_admin
from stream.kafka.config import KafkaConfig
from stream.kafka.topics.setup import ensure_inputs
from stream.storage.interface import NEWSROOM
from stream.tables import bundled

_BATCH = 2_000
SENDER_HEADER = "socialtl-sender"


class Publisher:
    """Sends records in bundles. The versions of a record share a partition, so they keep their order."""

    def __init__(self, config: KafkaConfig) -> None:
        self._config = config
        with open_admin(config) as admin:
            self._partitions = ensure_inputs(admin, config)
        self._producer = new_producer(config)
        self._unconfirmed: list[Any] = []

    def send(self, records: Iterable[Record], sender: str = NEWSROOM) -> int:
        """Send the records, and return their number. They are safe once `flush` has returned."""
        headers = [(SENDER_HEADER, sender.encode())] if sender else []  # nothing in a source's answer can set one
        remaining, sent = iter(records), 0
        while batch := list(islice(remaining, _BATCH)):
            self.flush()
            lines: defaultdict[tuple[str, int], list[bytes]] = defaultdict(list)
            for record in batch:
                lines[self._place(record)].append(dump_record(record) + b"\n")
            for (topic, partition), group in lines.items():
                for bundle in bundled(group):
                    self.send_message(topic, partition, bundle, headers=headers)
                if topic == self._config.input_topic("control"):
                    self.flush()  # a definition that comes before its articles needs no backfill
            sent += len(batch)
        return sent

    def store(self, records: Iterable[Record], sender: str) -> int:
        sent = self.send(records, sender)
        self.flush()
        return sent

    def _place(self, record: Record) -> tuple[str, int]:
        if not isinstance(record, Article | Comment | Notice):
            return self._config.input_topic("control"), 0
        topic = self._config.input_topic(record.type)
        return topic, crc32(record.id.encode()) % self._partitions[topic]

    def send_message(self, topic: str, partition: int, value: bytes | None, **parts: Any) -> None:
        with kafka_errors(self._config):
            self._unconfirmed.append(self._producer.send(topic, value, partition=partition, **parts))

    def flush(self) -> None:
        """Wait until the broker has everything. Raises BrokerError if it refused any of it."""
        unconfirmed, self._unconfirmed = self._unconfirmed, []
        with kafka_errors(self._config):
            for sending in unconfirmed:
                sending.get()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        try:
            if error is None:
                self.flush()
        finally:
            self._producer.close(timeout=5)
