"""Writes that are awaited. Faust's own buffered ones can fail with only a log line, while offsets move on.

They are not fenced, as they need not be: each carries records with their arrivals, and a repeat changes nothing.
"""

import asyncio
from collections.abc import Iterable, Iterator

import faust

from socialtl.engine.routing.tables import EVERYWHERE
from socialtl.engine.store.journal import version_lines
from socialtl.records import Record
from socialtl.records.versions import Version
from stream.kafka.publisher import bundled
from stream.kafka.topics.layout import partition_of
from stream.kafka.transactions import Outgoing
from stream.worker.context import Context


async def send(app: faust.App, messages: Iterable[Outgoing]) -> None:
    """Returns when the broker has them all, in order within each partition. Raises if it refused one."""
    sendings = [
        await app.producer.send(one.topic, one.key, one.value, one.partition, None, one.headers) for one in messages
    ]
    await asyncio.gather(*sendings)


def forward(
    topic: str, partitions: Iterable[int], versions: Iterable[Version[Record]], key: str | None = None
) -> Iterator[Outgoing]:
    """The copies as bundles, for each of the partitions of an internal topic."""
    bundles = list(bundled(version_lines(versions)))
    return (
        Outgoing(topic, partition, bundle, key.encode() if key else None)
        for partition in partitions
        for bundle in bundles
    )


def to_events(context: Context, address: str, versions: Iterable[Version[Record]]) -> Iterator[Outgoing]:
    """The copies as bundles for one event, or for EVERYWHERE."""
    partitions = range(context.partitions) if address == EVERYWHERE else [partition_of(address, context.partitions)]
    return forward(context.config.internal("by-event"), partitions, versions, address)
