"""Kills workers at random moments under load, then compares the timeline with `build`.

python -m tests.stream.chaos [KILLS [SEED]]
"""

import random
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from stream.kafka.config import KafkaConfig
from stream.kafka.publisher import Publisher
from tests.broker import LocalBroker
from tests.engine.newsroom import Feed
from tests.stream.deployment import Deployment

RECORDS_A_SECOND = 30


def kill_under_load(deployment, kills, seed, workers=2):
    """A worker dies while it recovers its tables, or while it computes days."""
    rng, feed = random.Random(seed), Feed(seed, articles=20 * kills + 20, comments=200 * kills, days=5 + kills // 2)
    running = [deployment.start() for _ in range(workers)]
    rare = min(0.1, 1 / kills)  # or in a long run the removals and vetoes would leave nothing to compare
    with Publisher(deployment.config) as publisher:

        def load(until):
            while not until():
                records = [one for one in feed.records(RECORDS_A_SECOND // 10) if is_usual(one) or rng.random() < rare]
                deployment.records += records
                publisher.send(records)
                publisher.flush()
                time.sleep(0.1)

        for _ in range(kills):
            victim = running.pop(0)
            sign, patience = rng.choice(['"running"', '"running"', '"caught up"']), time.monotonic() + 60
            load(lambda: victim.said(sign) or time.monotonic() > patience)  # noqa: B023
            moment = time.monotonic() + rng.uniform(0, 3)
            load(lambda: time.monotonic() > moment)  # noqa: B023
            victim.kill()
            running.append(deployment.start())


def is_usual(record):
    return record.type in ("article", "comment")


def main(kills=100, seed=1):
    with TemporaryDirectory() as folder, LocalBroker(Path(folder)) as broker:
        config = KafkaConfig(broker=broker.address, partitions=4)
        with Deployment(config, Path(folder)) as deployment:
            kill_under_load(deployment, kills, seed)
            deployment.assert_same_as_build(seconds=900)
            restarts = sum(worker.said("starting over") for worker in deployment.workers)
            print(f"{kills} kills, {len(deployment.records):,} records, {restarts} restarts after an error:")
            print(f"all {len(deployment.entries())} entries are byte-identical to those of build")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
