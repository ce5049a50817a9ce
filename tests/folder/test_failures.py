"""Whenever the service dies, the timeline ends as `build` makes it, and nothing that was taken down returns."""

import random
import subprocess
import time
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta

import orjson
import pytest

from socialtl.settings import Settings
from stream import shard
from stream.folder.database import Database
from stream.folder.worker import FolderWorker
from tests.engine.newsroom import Feed, article, as_bytes, build, comment, decision, event, notice, texts
from tests.stream.chaos import Load, Witness, with_children
from tests.workers import eventually

WRECK = "Divers found a second wreck beneath the ferry terminal."
BRIBES = "Harbour master Tobias Wrenfield took bribes from the salvage firm for years."
REMARK = "I have watched the gulls on those lighthouse cliffs for thirty years, and never seen the ledges so empty."


class CrashError(Exception):
    pass


@pytest.fixture(autouse=True)
def no_rest(monkeypatch):
    monkeypatch.setattr(shard, "rest_after", lambda seconds: 0)
    monkeypatch.setattr("stream.folder.worker._IDLE_SECONDS", 0)


def work(deployment, **settings):
    """Start a worker in this process, and stop it once all is done."""
    worker = FolderWorker(deployment.storage, shard.ShardOptions(Settings(**settings), None, 0, timedelta()))
    worker.lock()
    with closing(worker):
        worker.start()
        while not deployment.storage.progress(0)[0]:
            worker.step()
        worker.step()
    return deployment.entries()


def test_kill_9_under_load_with_takedowns_in_flight(deployment):
    rng, load = random.Random(5), Load(6, seed=5)
    witness = Witness(load.taken_down)

    def look():
        found = {f"{one.event}/{one.day}": orjson.dumps(one) for one in deployment.entries()}
        for key in found | witness.held:
            witness.apply(key, found.get(key), 0)
        assert not witness.undone

    for kind in ["article", "comment"] * 2:
        service = deployment.start()
        deployment.send(load.new_targets() + load.records(60))
        eventually(lambda: look() or all(witness.shows(one.text) for one in load.targets.values()))
        deployment.send(load.records(30) + load.takedowns(kind, witness.shows))
        time.sleep(rng.uniform(0, 0.1))
        family = with_children(service.process.pid)
        service.kill()
        look()
        eventually(lambda family=family: not any(map(is_running, family)))
    site = deployment.start().site
    eventually(lambda: site.request("/readyz").status == 200)
    first_sight = "".join(site.request(f"/api/events/{name}/entries").text for name, _ in load.targets)
    assert len(load.taken_down) == 16 and not any(text in first_sight for text in load.taken_down)
    deployment.assert_same_as_build()
    look()


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return state[:1] not in ("", "Z")


@pytest.mark.parametrize("seed", range(4))
def test_a_crash_inside_any_transaction_leaves_no_trace(deployment, monkeypatch, seed):
    rng, feed, publish = random.Random(seed), Feed(seed), Database.publish

    def publish_or_crash(database, changes):
        publish(database, changes)
        if rng.random() < 0.25:
            raise CrashError

    with monkeypatch.context() as patch:
        patch.setattr(Database, "publish", publish_or_crash)
        for _ in range(12):
            deployment.send(feed.records(10))
            with suppress(CrashError):
                work(deployment)
    expected = build(deployment.records, datetime.now(UTC))
    assert expected and as_bytes(work(deployment)) == as_bytes(expected)


@pytest.mark.parametrize(
    ("erasure", "gone"),
    [
        (decision("erase", article="bribes"), BRIBES),
        (notice("article", "bribes", "canceled"), BRIBES),
        (decision("erase", comment="gulls"), REMARK),
        (decision("erase", author="Ottoline Marsh"), REMARK),
        (notice("comment", "gulls", "deleted"), REMARK),
    ],
)
def test_erased_text_leaves_the_file_and_a_redelivery_does_not_bring_it_back(deployment, erasure, gone):
    items = [article("bribes", BRIBES), comment("gulls", REMARK, author="Ottoline Marsh", events=["fire"])]
    deployment.send(
        [article("wreck", WRECK), *items, decision("pin", comment="gulls"), event(archived=True)]
    )  # which seals the day
    assert gone in texts(work(deployment)) and deployment.holds(gone)
    for records in ([event(), erasure], items):
        deployment.send(records)
        shown = texts(work(deployment))
        assert WRECK in shown and gone not in shown
        assert not deployment.holds(gone[:30]) and not deployment.holds(gone[-30:])
        assert deployment.holds(WRECK)


def test_other_settings_leave_closed_days_as_they_were(deployment):
    deployment.send([one for one in Feed(3).records(80) if one.type in ("article", "comment", "event")])
    before = work(deployment)
    assert as_bytes(build(deployment.records, words=15, featured=0)) != as_bytes(before)
    assert as_bytes(work(deployment, words=15, featured=0)) == as_bytes(before)


def test_a_definition_is_not_sent_again_after_a_start_that_left_it_out(deployment):
    first, second, sent = event(title="First"), event(title="Second"), []
    for given in ([first], [article("a", WRECK)], [first], [second], [first]):
        with deployment.storage.new_since_last_start(given) as new:
            sent += [one.title for one in new if one.type == "event"]
    assert sent == ["First", "Second", "First"]
