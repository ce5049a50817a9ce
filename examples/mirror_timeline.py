"""Keeps a SQLite copy of the timeline topic. Usage: python mirror_timeline.py BROKER TOPIC DATABASE"""

import sqlite3
import sys

from kafka import KafkaConsumer

broker, topic, path = sys.argv[1:]
database = sqlite3.connect(path)
database.execute("CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, entry TEXT)")
consumer = KafkaConsumer(
    topic, bootstrap_servers=broker, group_id=f"{topic}-mirror", auto_offset_reset="earliest", enable_auto_commit=False
)
while True:
    if not (batches := consumer.poll(timeout_ms=1000)):
        continue
    with database:
        for message in (message for batch in batches.values() for message in batch):
            # Apply every message by its key. A `ce_id` can recur, so none may be dropped as a repeat.
            key = message.key.decode()
            if message.value is None:
                database.execute("DELETE FROM entries WHERE key = ?", [key])
            else:
                database.execute("REPLACE INTO entries VALUES (?, ?)", [key, message.value.decode()])
    consumer.commit()  # after the database has, so that a crash repeats messages and loses none
