"""Runs deploy/kafka/run.sh, the broker of `make kafka`."""

import os
import signal
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from stream.kafka.clients import BrokerError, open_admin
from stream.kafka.config import KafkaConfig

SCRIPT = Path(__file__).parent.parent / "deploy" / "kafka" / "run.sh"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class LocalBroker:
    def __init__(self, folder, port=None):
        self.folder, self.port = folder, port or free_port()
        self.address = f"127.0.0.1:{self.port}"

    def start(self):
        log = self.folder / "broker.log"
        with log.open("ab") as output:
            command = [SCRIPT, str(self.port), self.folder]
            self.process = subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True)
        deadline = time.monotonic() + 300
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(BrokerError), open_admin(KafkaConfig(broker=self.address)) as admin:
                if admin.describe_cluster()["brokers"]:
                    return
        raise RuntimeError(f"Kafka did not start:\n{log.read_text()}")

    def kill(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()
