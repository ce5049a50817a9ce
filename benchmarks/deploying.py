"""A worker on a real broker, which shares the machine's cores with it."""

import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

import orjson

from stream.kafka.clients import open_admin
from stream.kafka.config import KafkaConfig
from stream.kafka.offsets import Barrier
from stream.kafka.publisher import Publisher
from tests.broker import LocalBroker
from tests.stream.deployment import Deployment
from tests.workers import eventually

PATIENCE = 1_800


@contextmanager
def deployed(folder):
    with (
        LocalBroker(Path(mkdtemp(dir=folder))) as broker,
        Deployment(KafkaConfig(broker=broker.address), folder) as one,
    ):
        yield one


def ready_worker(deployment, *options):
    worker = deployment.start(*options)
    worker.wait_until_it_says("caught up", deployment.config.partitions)
    return worker


def send_raw(deployment, kind, records, per_message=1):
    topic, partitions = deployment.config.input_topic(kind), deployment.config.partitions
    with Publisher(deployment.config) as publisher:
        for number, start in enumerate(range(0, len(records), per_message)):
            publisher.send_message(topic, number % partitions, orjson.dumps(records[start : start + per_message]))


def seconds_into_tables(deployment):
    """From when a new worker begins to read, until its backlog is in the tables."""
    worker = deployment.start()
    worker.wait_until_it_says('"running"')
    started = time.monotonic()
    wait_until_stored(deployment)
    return time.monotonic() - started, worker


def wait_until_stored(deployment):
    with open_admin(deployment.config) as admin:
        barrier = Barrier(deployment.config, published=False)
        eventually(lambda: barrier.poll(admin), PATIENCE)
