"""Runs docs/tutorial.md as written, but on free ports and with the tests' own installation and broker."""

import os
import shlex
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.request import urlopen

from tests.broker import free_port
from tests.operations.manual import blocks, page
from tests.operations.story import ROOT
from tests.workers import environment, eventually


def fetch(address):
    with suppress(OSError), urlopen(address, timeout=60) as response:
        return response.read().decode()
    return ""


def test_the_tutorial_leads_from_a_feed_to_a_page(kafka_config, tmp_path):
    feed_port, web_port = str(free_port()), str(free_port())
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    place = {"env": environment(kafka_config) | {"PATH": path, "SOCIALTL_PORT": web_port}, "cwd": tmp_path}
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    steps = [block.replace("8000", feed_port) for block in blocks("tutorial", "sh")]
    _install, convert, build, explain, html, services, follow, cancel, veto = steps

    def run(step):
        done = subprocess.run(["sh", "-ec", step], stdin=subprocess.DEVNULL, capture_output=True, text=True, **place)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "central library" in run(convert)
    built = run(build)
    assert "girder" in built and "library" not in built and "insurance" not in built
    assert "c2" in run(explain)
    run(html)
    assert "girder" in (tmp_path / "bridge.html").read_text()

    assert "<http://127.0.0.1:8080/events/bridge>" in page("tutorial")
    address = f"http://127.0.0.1:{web_port}/events/bridge"
    with ExitStack() as stack:
        for line in services.removeprefix("make kafka\n").splitlines():
            stack.callback(stack.enter_context(subprocess.Popen(shlex.split(line), **place)).terminate)
        eventually(lambda: fetch(f"http://127.0.0.1:{feed_port}/feed.xml"))
        assert "girder" in run(follow)
        eventually(lambda: all(words in fetch(address) for words in ("Bridge closure", "demolish", "were cheerful")))
        run(cancel + veto)
        eventually(lambda: "girder" in (now := fetch(address)) and "demolish" not in now and "cheerful" not in now)
