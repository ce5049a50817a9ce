"""Webhooks, from a real storage to a receiver on loopback."""

import asyncio
import hmac
import json
import threading
import time
from base64 import b64encode
from contextlib import contextmanager, suppress
from dataclasses import replace

import pytest

from socialtl.errors import UsageError
from socialtl.records import DayNotes, Event, Volume
from stream.folder.storage import FolderStorage
from stream.kafka.storage import KafkaStorage
from stream.storage.interface import send_records
from stream.webhooks import delivery, outbox
from stream.webhooks.settings import read_receivers
from tests.broker import free_port
from tests.engine.newsroom import article, notice
from tests.folder.deployment import FolderDeployment
from tests.web.serving import put, withdraw
from tests.web.story import ENTRIES, HOSTILE_ENTRIES, OVERVIEW, day, without
from tests.workers import Worker, eventually

KEY, OLD_KEY = b"k" * 32, b"o" * 24
SITE = "https://post.example/timelines/"
OK = 204, {}, b""


@pytest.fixture(autouse=True)
def hurry(monkeypatch, server):
    monkeypatch.setattr(delivery, "FIRST_PAUSE", 0.05)
    monkeypatch.setattr(outbox, "DRAFT_SECONDS", 0.2)
    monkeypatch.setattr("stream.folder.storage.HEARTBEAT_SECONDS", 0.05)
    server.answer = lambda _: OK


@pytest.fixture
def storage(tmp_path):
    FolderStorage(tmp_path).create()
    return FolderStorage(tmp_path)


@pytest.fixture
def settings(tmp_path, server):
    """Writes a settings file. Each receiver has a path of its own on the server."""

    def write(**receivers):
        (tmp_path / "secret").write_text("".join(f"whsec_{b64encode(key).decode()}\n" for key in (KEY, OLD_KEY)))
        lines = []
        for name, own in (receivers or {"cms": {}}).items():
            values = {"url": f"{server.url}/{name}", "secret_file": str(tmp_path / "secret")} | own
            lines += [f"[webhooks.{name}]", *(f"{key} = {json.dumps(one)}" for key, one in values.items() if one)]
        (tmp_path / "settings.toml").write_text("\n".join(lines))
        return tmp_path / "settings.toml"

    return write


@contextmanager
def notifying(storage, settings_file):
    loop = asyncio.new_event_loop()
    task = loop.create_task(delivery.Notifier(storage, read_receivers(settings_file)).run(SITE))

    def run():
        with suppress(asyncio.CancelledError):
            loop.run_until_complete(task)
        loop.run_until_complete(loop.shutdown_default_executor())
        loop.close()

    (thread := threading.Thread(target=run)).start()
    try:
        yield
    finally:
        assert thread.is_alive()
        loop.call_soon_threadsafe(task.cancel)
        thread.join()


def bodies(server, name="cms"):
    return [json.loads(one.body) for one in server.requests if one.path == f"/{name}"]


def after(server, storage, *changes):
    """Publishes, and gives the next notification."""
    count = len(bodies(server))
    storage.rewrite(changes, None)
    return eventually(lambda: bodies(server)[count:], 30)[0]


def is_signed(request, key):
    """The check of the Standard Webhooks specification, written out."""
    headers = request.headers
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + request.body
    is_fresh = abs(time.time() - int(headers["webhook-timestamp"])) < 300
    return (
        is_fresh
        and f"v1,{b64encode(hmac.digest(key, signed, 'sha256')).decode()}" in headers["webhook-signature"].split()
    )


def test_a_days_life_is_told_and_signed_and_older_days_are_no_news(server, storage, settings):
    storage.rewrite([put(ENTRIES[0])], None)
    with notifying(storage, settings()):
        published = after(server, storage, put(ENTRIES[2]))
        changed = after(server, storage, put(without(ENTRIES[2], "s4")))
        withdrawn = after(server, storage, withdraw(ENTRIES[0]))
    assert [one["type"] for one in bodies(server)] == ["entry.published", "entry.changed", "entry.withdrawn"]
    assert published["data"]["entry"]["digest"] == ENTRIES[2].digest and "Quill" not in str(changed)
    url = f"{SITE}events/fire?day=2024-03-01#day-2024-03-01"
    assert withdrawn["data"] == {"event": "fire", "day": "2024-03-01", "url": url}
    assert all(is_signed(one, KEY) and is_signed(one, OLD_KEY) and not is_signed(one, b"x") for one in server.requests)
    assert len({one.headers["webhook-id"] for one in server.requests}) == 3


@pytest.mark.parametrize("status", [500, 429, 302])
def test_a_refused_message_keeps_its_id_through_a_restart_and_is_then_sent_no_more(server, storage, settings, status):
    server.answer = lambda _: (status, {"Location": "/elsewhere"}, b"")
    with notifying(storage, settings()):
        after(server, storage, put(ENTRIES[0]))
        eventually(lambda: len(server.requests) >= 3)
    server.answer, refused = lambda _: OK, len(server.requests)
    with notifying(storage, settings()):
        eventually(lambda: b'"delivered":true' in storage.receipts()["cms/entry/fire/2024-03-01"])
    assert len(server.requests) > refused
    assert len({(one.path, one.headers["webhook-id"]) for one in server.requests}) == 1
    with notifying(storage, settings()):
        assert after(server, storage, put(ENTRIES[1]))["data"]["day"] == "2024-03-02"


def test_what_came_down_while_the_receiver_was_away_is_never_sent(server, storage, settings):
    server.answer = lambda _: (503, {}, b"")
    with notifying(storage, settings()):
        after(server, storage, put(ENTRIES[1]), put(ENTRIES[2]))
        eventually(lambda: len({one["data"]["day"] for one in bodies(server)}) == 2)
    assert not any(b"Quill" in value for value in storage.receipts().values())
    storage.rewrite([withdraw(ENTRIES[1]), put(without(ENTRIES[2], "s4"))], None)
    time.sleep(0.2)
    server.answer, server.requests = lambda _: OK, []
    with notifying(storage, settings()):
        eventually(lambda: len(server.requests) == 2)
    assert sorted(one["type"] for one in bodies(server)) == ["entry.published", "entry.withdrawn"]
    assert "on time again" in str(bodies(server)) and not {"Quill.", "rebuild."} & set(
        str(bodies(server)).replace("'", " ").split()
    )


def test_a_dead_a_silent_and_a_gone_receiver_hold_up_no_other(server, storage, settings):
    ended = threading.Event()
    answers = {"/silent": lambda: ended.wait(60) and OK, "/gone": lambda: (410, {}, b""), "/cms": lambda: OK}
    server.answer = lambda request: answers[request.path]()
    with notifying(storage, settings(dead={"url": f"http://127.0.0.1:{free_port()}/"}, silent={}, gone={}, cms={})):
        for entry in ENTRIES:
            assert after(server, storage, put(entry))["data"]["day"] == str(entry.day)
        assert [len(bodies(server, name)) for name in ("silent", "gone")] == [1, 1]
        ended.set()


def test_a_day_that_is_always_refused_holds_up_no_other_day(server, storage, settings):
    server.answer = lambda request: (413, {}, b"") if b"Quill" in request.body else OK
    with notifying(storage, settings()):
        after(server, storage, put(ENTRIES[2]))
        storage.rewrite([put(ENTRIES[3])], None)
        eventually(lambda: "reopened" in str(bodies(server)), 30)


def test_drafts_and_slack_get_a_link_and_no_text(server, storage, settings):
    draft = DayNotes(event="fire", day=day(2), draft=ENTRIES[2])
    with notifying(storage, settings(cms={"types": ["draft.waiting"]}, chat={"format": "slack", "secret_file": None})):
        waiting = after(server, storage, put(OVERVIEW), put(HOSTILE_ENTRIES[0]), put(draft))
        eventually(lambda: len(bodies(server, "chat")) == 2)
    url = f"{SITE}desk/events/fire?day=2024-03-03#day-2024-03-03"
    assert (waiting["type"], waiting["data"]) == ("draft.waiting", {"event": "fire", "day": "2024-03-03", "url": url})
    hostile, plain = bodies(server, "chat")
    assert plain["text"] == f"<{url}|fire, 3 March 2024> has a draft that waits for approval."
    assert [hostile["text"].count(mark) for mark in "<|>"] == [1, 1, 1] and "window.hit" not in hostile["text"]
    assert not plain["unfurl_links"]


def test_a_story_that_goes_quiet_is_told_once_unless_it_has_ended(server, storage, settings):
    send_records(storage, [Event(id="over", end=day(3))])
    with notifying(storage, settings(cms={"quiet_hours": 0.3 / 3600, "events": ["fire", "over"]})):
        others = [put(replace(OVERVIEW, event=name)) for name in ("over", "unwanted")]
        assert after(server, storage, *others, put(OVERVIEW))["type"] == "event.quiet"
        assert after(server, storage, put(replace(OVERVIEW, title="New")), put(ENTRIES[0]))["type"] == "entry.published"
        after(server, storage, put(replace(OVERVIEW, volumes=(Volume(day=day(9), articles=99, comments=0),))))
    assert [one["data"]["event"] for one in bodies(server) if one["type"] == "event.quiet"] == ["fire", "fire"]


@pytest.mark.parametrize(
    ("own", "message"),
    [
        ({"url": "ftp://post.example/hunter2"}, "http"),
        ({"url": None}, "either `url` or `url_file`"),
        ({"secret_file": None}, "secret_file"),
        ({"secret_file": "absent"}, "absent"),
        ({"types": ["entry"]}, "types"),
        ({"secret": "hunter2"}, "secret"),
    ],
)
def test_wrong_settings_are_named_without_their_secrets(settings, own, message):
    with pytest.raises(UsageError, match=message) as refusal:
        read_receivers(settings(cms=own))
    assert "hunter2" not in str(refusal.value)


def test_run_tells_of_a_takedown_that_came_while_it_was_dead(server, settings, tmp_path):
    with FolderDeployment(tmp_path) as deployment:
        deployment.send([article("a", "Divers found a second wreck beneath the ferry terminal.")])
        with deployment.start("--settings", settings()) as service:
            [published] = eventually(lambda: bodies(server))
            assert published["data"]["url"].startswith(f"{service.site.url}events/fire")
        deployment.send([notice("article", "a", "canceled")])
        deployment.start("--settings", settings())
        eventually(lambda: len(bodies(server)) > 1)
    assert bodies(server)[1]["type"] == "entry.withdrawn"


def test_the_command_delivers_from_kafka_through_kill_9(server, settings, kafka_config, tmp_path):
    storage, options = KafkaStorage(kafka_config), ["--settings", settings(), "--public-url", SITE]
    with Worker(kafka_config, tmp_path, *options, command="webhooks") as first:
        first.wait_until_it_says("Notifying cms")
        assert after(server, storage, put(ENTRIES[2]))["type"] == "entry.published"
        eventually(lambda: b'"delivered":true' in storage.receipts()["cms/entry/fire/2024-03-03"])
    storage.rewrite([put(ENTRIES[1]), withdraw(ENTRIES[1]), put(without(ENTRIES[2], "s4"))], None)
    with Worker(kafka_config, tmp_path, *options, command="webhooks") as second:
        eventually(lambda: len(bodies(server)) > 1)
        assert second.stop() == 0
    assert [one["type"] for one in bodies(server)] == ["entry.published", "entry.changed"]
