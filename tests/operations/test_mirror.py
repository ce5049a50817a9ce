"""examples/mirror_timeline.py, against a real broker."""

import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

from kafka import KafkaProducer

from stream.kafka.clients import open_admin
from stream.kafka.topics.setup import ensure_outputs
from tests.operations.story import ROOT
from tests.workers import eventually


def test_each_database_gets_the_committed_entries_that_it_lacks(kafka_config, tmp_path):
    topic = kafka_config.output("timeline")

    def write(commit=True, **entries):
        producer.begin_transaction()
        for key, entry in entries.items():
            producer.send(topic, entry, key=key.encode(), partition=0).get()
        producer.commit_transaction() if commit else producer.abort_transaction()

    def rows(name):
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(tmp_path / name)) as database:
            return dict(database.execute("SELECT * FROM entries"))
        return None

    def mirror(name, last):
        command = [sys.executable, ROOT / "examples/mirror_timeline.py", kafka_config.broker, topic, tmp_path / name]
        with subprocess.Popen(command) as process:
            try:
                eventually(lambda: last in (rows(name) or ()))
            finally:
                process.kill()
        return rows(name)

    with open_admin(kafka_config) as admin:
        ensure_outputs(admin, kafka_config)
    with closing(KafkaProducer(bootstrap_servers=kafka_config.broker, transactional_id=topic)) as producer:
        producer.init_transactions()
        write(a=b"1", b=b"2")
        write(commit=False, a=None, never=b"0")
        write(c=b"3")
        assert mirror("first.db", "c") == {"a": "1", "b": "2", "c": "3"}
        with closing(sqlite3.connect(tmp_path / "first.db")) as database, database:
            database.execute("UPDATE entries SET entry = 'not read again' WHERE key = 'a'")
        write(b=None, d=b"4")
    assert mirror("first.db", "d") == {"a": "not read again", "c": "3", "d": "4"}
    assert mirror("second.db", "d") == {"a": "1", "c": "3", "d": "4"}
