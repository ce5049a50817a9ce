from uuid import uuid4

import pytest

from stream.kafka.config import KafkaConfig
from tests.stream.deployment import Deployment


@pytest.fixture
def deployment(kafka_config, tmp_path):
    with Deployment(kafka_config, tmp_path) as fresh:
        yield fresh


@pytest.fixture(scope="module")
def live(broker, tmp_path_factory):
    """A running worker that the tests of one module share, each with events of its own."""
    config = KafkaConfig(broker=broker.address, prefix=f"t{uuid4().hex[:8]}", partitions=3)
    with Deployment(config, tmp_path_factory.mktemp("live")) as shared:
        shared.start("--most-waiting", 50).wait_until_it_says("caught up", 3)
        yield shared
