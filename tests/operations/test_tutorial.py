"""Runs the guide's first steps as written, but on free ports and with the tests' own installation and broker."""

import os
import shlex
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.broker import free_port
from tests.operations.manual import blocks, page
from tests.operations.story import ROOT
from tests.workers import environment, eventually


def fetch(address):
    with suppress(OSError), urlopen(address, timeout=60) as response:
        return response.read().decode()
    return ""


class Terminals(ExitStack):
    def __init__(self, folder):
        super().__init__()
        port, path = free_port(), os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        self.folder, self.variables = folder, {"PATH": path, "SOCIALTL_PORT": str(port)}
        self._address = f"http://127.0.0.1:{port}/events/bridge"
        (folder / "examples").symlink_to(ROOT / "examples")

    def _place(self):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("SOCIALTL_")}
        return {"env": inherited | self.variables, "cwd": self.folder, "stdin": subprocess.DEVNULL}

    def run(self, step):
        done = subprocess.run(["sh", "-ec", step], capture_output=True, text=True, **self._place())
        assert done.returncode == 0, done.stderr
        return done.stdout

    def start(self, line):
        process = self.enter_context(subprocess.Popen(shlex.split(line), **self._place()))
        self.callback(process.terminate)
        return process

    def page_has(self, *words, lacks=()):
        now = fetch(self._address)
        return all(one in now for one in words) and not any(one in now for one in lacks)


@pytest.fixture
def terminals(tmp_path):
    with Terminals(tmp_path) as opened:
        yield opened


def test_the_first_timeline_leads_from_a_feed_to_a_page_with_no_broker(terminals):
    feed_port = str(free_port())
    steps = [block.replace("8000", feed_port) for block in blocks("first-timeline", "sh")]
    _install, services, comments, explain, take_down, build = steps
    site, run = services.splitlines()
    assert "<http://127.0.0.1:8080/events/bridge>" in page("first-timeline")

    terminals.start(site)
    eventually(lambda: fetch(f"http://127.0.0.1:{feed_port}/feed.xml"))
    service = terminals.start(run)
    eventually(lambda: terminals.page_has("Bridge closure", "girder", "demolish", lacks=["library"]))
    assert (terminals.folder / "first/desk-token").exists()
    shown = terminals.run(comments)
    assert "were cheerful" in shown and "insurance" not in shown
    assert "link" in terminals.run(explain)
    terminals.run(take_down)
    eventually(lambda: terminals.page_has("girder", lacks=["demolish", "cheerful"]))

    service.terminate()
    assert service.wait(30) == 0
    terminals.start(run)
    eventually(lambda: terminals.page_has("girder", "school bus"))
    assert terminals.page_has("girder", lacks=["demolish", "cheerful"])
    terminals.run(build)
    assert "girder" in (terminals.folder / "bridge.html").read_text()


def test_the_steps_for_kafka_lead_to_a_page(terminals, kafka_config):
    terminals.variables = environment(kafka_config) | terminals.variables
    services, publish = (one for one in blocks("running", "sh") if "make kafka" in one or "examples/" in one)
    for line in services.removeprefix("make kafka\n").splitlines():
        terminals.start(line)
    terminals.run(publish)
    eventually(lambda: terminals.page_has("girder", "school bus"))
