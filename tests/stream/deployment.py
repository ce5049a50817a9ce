"""One prefix on a real broker, with helpers that send to it and read from it."""

from datetime import UTC, datetime

from socialtl.records import Entry
from stream.kafka.clients import open_admin, read_topics
from stream.kafka.offsets import Barrier
from stream.kafka.publisher import Publisher
from stream.kafka.storage import KafkaStorage
from tests.engine.newsroom import as_bytes, build
from tests.workers import Worker, eventually, run


class Deployment:
    def __init__(self, config, folder):
        self.config, self.folder = config, folder
        self.records, self.workers = [], []

    @property
    def storage(self):
        return KafkaStorage(self.config)

    def start(self, *options, config=None):
        self.workers.append(Worker(config or self.config, self.folder, "--refresh", 0, *options))
        return self.workers[-1]

    def send(self, records):
        self.records += records
        with Publisher(self.config) as publisher:
            publisher.send(records)

    def send_raw(self, kind, *values):
        with Publisher(self.config) as publisher:
            for value in values:
                publisher.send_message(self.config.input_topic(kind), 0, value, key=b"raw")

    def run(self, *arguments, **options):
        return run(self.config, *arguments, **options)

    def settle(self, config=None, seconds=180):
        config = config or self.config
        with open_admin(config) as admin:
            barrier = Barrier(config, published=True)
            eventually(lambda: barrier.poll(admin), seconds)
        return self.entries()

    def entries(self):
        return [change.document for change in self.storage.current(("entry",)) if isinstance(change.document, Entry)]

    def messages(self, *topics):
        return list(read_topics(self.config, topics))

    def assert_same_as_build(self, **waiting):
        expected = build(self.records, datetime.now(UTC))
        assert expected
        assert as_bytes(self.settle(**waiting)) == as_bytes(expected)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for worker in self.workers:
            worker.__exit__(*error)
