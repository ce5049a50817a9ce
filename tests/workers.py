"""Runs the real commands, and real workers, against a broker."""

import os
import subprocess
import sys
import time

import orjson

from stream.folder.storage import FolderStorage

COMMAND = [sys.executable, "-m", "stream.cli"]


def environment(config):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("SOCIALTL_")}
    if isinstance(config, FolderStorage):
        return inherited | {"SOCIALTL_DATA": str(config.path)}
    own = {"BROKER": config.broker, "PREFIX": config.prefix, "PARTITIONS": config.partitions, "GROUP": config.workers}
    return inherited | {f"SOCIALTL_{name}": str(value) for name, value in own.items()}


def run(config, *arguments, status=0, stdin=b""):
    command = [*COMMAND, *map(str, arguments)]
    done = subprocess.run(command, env=environment(config), input=stdin, capture_output=True, timeout=600)
    assert done.returncode == status, done.stderr.decode()
    return done


def json_lines(done):
    return [orjson.loads(line) for line in done.stdout.splitlines()]


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result


class Worker:
    def __init__(self, config, folder, *options, command="worker"):
        self.log = folder / f"worker-{time.monotonic_ns()}.log"
        with self.log.open("wb") as output:
            command = [*COMMAND, command, *map(str, options)]
            self.process = subprocess.Popen(command, env=environment(config), stdout=output, stderr=output, cwd=folder)

    def said(self, text):
        return self.log.read_text().count(text)

    def wait_until_it_says(self, text, times=1):
        def has_spoken():
            assert self.process.poll() is None, self.log.read_text()
            return self.said(text) >= times

        eventually(has_spoken)

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, kind, *error):
        self.kill()
        if kind:
            print(self.log.read_text())
