"""A former owner's writes have no effect, and what it left half written is repaired."""

import asyncio
from dataclasses import replace

import orjson
import pytest

from socialtl.engine.store.journal import to_line
from stream.kafka.clients import open_admin, open_consumer, read_spans, whole_spans
from stream.kafka.documents import read_partition
from stream.kafka.topics.layout import partition_of
from stream.kafka.topics.setup import ensure_outputs
from stream.kafka.transactions import FencedError, FencedWriter, Outgoing, events_writer_id
from tests.engine.newsroom import article
from tests.stream.chaos import JOIN, KILL, PAUSE, play_under_load

WRECK = "Divers found a second wreck beneath the ferry terminal."


def held_by_a_subscriber(config, committed):
    with open_consumer(config, committed=committed) as consumer:
        spans = whole_spans(consumer, [config.output("timeline")])
        return {one.key: one.value for one in read_spans(consumer, spans)}


def test_a_former_owner_cannot_write_even_for_a_reader_of_aborted_messages(kafka_config):
    async def take_over():
        name, topic = events_writer_id(kafka_config, 0), kafka_config.output("timeline")
        former = await FencedWriter.open(kafka_config, name)
        await former.commit([Outgoing(topic, 0, b"first", b"key")])
        owner = await FencedWriter.open(kafka_config, name)
        await owner.commit([Outgoing(topic, 0, b"taken down", b"key")])
        with pytest.raises(FencedError):
            await former.commit([Outgoing(topic, 0, b"stale", b"key")])
        await asyncio.gather(former.close(), owner.close())

    with open_admin(kafka_config) as admin:
        ensure_outputs(admin, kafka_config)
    asyncio.run(take_over())
    assert held_by_a_subscriber(kafka_config, committed=False) == {b"key": b"taken down"}


def test_every_key_of_an_aborted_write_is_written_again(deployment):
    config = deployment.config
    deployment.send([article("a", WRECK)])
    worker = deployment.start()
    [entry] = deployment.settle()
    worker.kill()
    partition, timeline = partition_of("fire", config.partitions), config.output("timeline")

    stripped = orjson.dumps(replace(entry, sentences=()))

    async def die_while_writing():
        writer = await FencedWriter.open(config, events_writer_id(config, partition))
        # The table names a third key, as if compaction had already removed its aborted message.
        named = to_line(0, ["entry", "fire/2024-03-13"])
        await writer.commit(
            [Outgoing(config.internal("items-changelog"), partition, named, b"1/%d/unconfirmed/0" % partition)]
        )
        await writer._producer.begin_transaction()
        for key in (b"fire/2024-03-11", b"fire/2024-03-12"):
            await writer._producer.send_and_wait(timeline, stripped, key, partition)
        await writer.close()

    async def take_the_id():
        await (await FencedWriter.open(config, events_writer_id(config, partition))).close()

    asyncio.run(die_while_writing())
    assert set(held_by_a_subscriber(config, committed=False).values()) == {stripped}
    # A new group would have no table to tell it what the write took down. Taking the id ends the transaction.
    asyncio.run(take_the_id())
    documents, _ = read_partition(config, partition, trust_aborted=True)
    assert [one.document.sentences for one in documents if one.kind == "entry"] == [(), ()]
    deployment.start().wait_until_it_says("caught up", 3)
    expected = {b"fire/2024-03-11": orjson.dumps(entry), b"fire/2024-03-12": None, b"fire/2024-03-13": None}
    assert held_by_a_subscriber(config, committed=False) == held_by_a_subscriber(config, committed=True) == expected


def test_a_worker_is_paused_past_its_session_and_another_is_killed_with_takedowns_in_flight(deployment):
    play_under_load(deployment, [[PAUSE], [KILL, JOIN]], seed=7)
