from types import SimpleNamespace

import pytest

from stream.kafka.config import KafkaConfig
from stream.kafka.publisher import Publisher
from tests.broker import free_port
from tests.operations.story import INPUTS
from tests.workers import Worker, run


@pytest.fixture(scope="module")
def deployment(broker, tmp_path_factory):
    """A worker with a settings file that has taken in the demo story and one bad comment."""
    folder, port = tmp_path_factory.mktemp("deployment"), free_port()
    config = KafkaConfig(broker=broker.address, prefix=folder.name, partitions=2)
    (folder / "socialtl.toml").write_text("[timeline]\nfeatured = 2\n[kafka]\nreplication = 1\n")
    with Worker(config, folder, "--settings", "socialtl.toml", "--metrics-port", port) as worker:
        worker.wait_until_it_says('"caught up"')
        run(config, "publish", *INPUTS)
        with Publisher(config) as publisher:
            publisher.send_message(config.input_topic("comment"), 0, b'{"id": "bad", "text": "Private words."}')
        run(config, "status", "--wait", 180)
        yield SimpleNamespace(config=config, worker=worker, port=port)
