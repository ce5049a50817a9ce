"""Reads the workers' tables back from their changelogs."""

from collections.abc import Iterator

from stream.kafka.clients import open_consumer, read_topics, whole_spans
from stream.kafka.config import KafkaConfig
from stream.tables import Table


def read_table(config: KafkaConfig, changelog: str, partition: int) -> Table:
    return Table(partition, ((one.key, one.value) for one in read_topics(config, [changelog], {partition})))


def stored_lines(config: KafkaConfig) -> Iterator[bytes]:
    """Yield the line of each record in the workers' tables and removals. A record can come more than once."""
    changelogs = [config.internal("items-changelog"), config.internal("routes-changelog")]
    with open_consumer(config) as consumer:
        places = whole_spans(consumer, changelogs)
    for place in places:
        table = read_table(config, place.topic, place.partition)
        for _, chunk in table.chunks(table.groups()):
            if chunk.partition(b" ")[2].startswith(b"{"):  # the other groups hold rows, not records
                yield from chunk.splitlines()
    for message in read_topics(config, [config.internal("removals")]):
        yield from message.value.splitlines()
