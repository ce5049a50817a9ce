import os
from uuid import uuid4

import pytest

from stream.kafka.config import KafkaConfig
from tests.broker import LocalBroker

pytest_plugins = ["tests.mock_server"]
os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ["JDK_JAVA_OPTIONS"] = "-XX:TieredStopAtLevel=1"  # a test's broker does too little to repay the full compiler

SLOWEST = ("upgrade", "web", "stream", "folder", "webhooks", "operations")


def pytest_collection_modifyitems(items):
    """Start the slowest folders first, or one of them ends the run alone."""
    places = {name: place for place, name in enumerate(SLOWEST)}
    items.sort(key=lambda item: places.get(item.path.parent.name, len(SLOWEST)))


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    """One real Apache Kafka for the whole run."""
    with LocalBroker(tmp_path_factory.mktemp("kafka")) as running:
        yield running


@pytest.fixture
def kafka_config(broker):
    return KafkaConfig(broker=broker.address, prefix=f"t{uuid4().hex[:8]}", partitions=3)
