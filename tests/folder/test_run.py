"""`socialtl run`, as a small newsroom uses it."""

import re
import sqlite3
import stat
from datetime import UTC, datetime, timedelta

from stream.folder.storage import FolderStorage
from stream.storage.records import definitions
from tests import workers
from tests.engine.newsroom import article, as_bytes, comment, decision, edit, event, notice, texts
from tests.formats.reading import item, rss
from tests.operations.story import INPUTS
from tests.sources.harness import FakeCoral
from tests.stream.deployment import Deployment
from tests.web.serving import Client
from tests.workers import Worker, eventually, json_lines

WRECK = "Divers found a second wreck beneath the ferry terminal."
GULLS = "Gulls have deserted the lighthouse cliffs after the storm."
REMARK = "I have dived beneath that ferry terminal for thirty years, and never once saw a second wreck down there."


def test_one_command_leads_from_a_feed_and_coral_to_a_branded_page(deployment, server, tmp_path):
    coral, items = FakeCoral(), [item("1", WRECK, more="<link>https://post.example/dam</link>")]
    server.answer = lambda request: coral(request) if request.command == "POST" else (200, {}, rss(*items).encode())
    (tmp_path / "coral").write_text("secret\n")
    (tmp_path / "own.css").write_text("h1 { letter-spacing: 3px }")
    (tmp_path / "s.toml").write_text('[pages]\nsite_name = "The Post"\naccent = "#B12"\nstylesheet = "own.css"')
    options = ["--feed", server.url, "--coral", server.url, "--coral-token-file", "coral", "--interval", 1]
    service = deployment.start(*options, "--settings", "s.toml", "--title", "The harbour")
    site = service.site
    page = eventually(lambda: WRECK in (text := site.request("/events/story").text) and text)
    assert "The harbour | The Post" in page
    assert re.search("#bb1122.*letter-spacing", site.request("/static/brand.css").text, re.S)
    coral.write("a", datetime.now(UTC) - timedelta(minutes=1), body=REMARK)
    eventually(lambda: deployment.holds(REMARK))

    token = deployment.storage.path / "desk-token"
    assert [stat.S_IMODE(path.stat().st_mode) for path in (token, token.with_name("socialtl.db"))] == [0o600] * 2
    assert token.read_text().strip() not in service.log.read_text()
    eventually(lambda: site.request("/desk/").status == 403)
    assert site.request("/desk/sign-in", {"name": "Ito", "token": token.read_text()}).status == 303
    assert b"another `socialtl run`" in deployment.run("run", "--port", 0, status=1).stderr
    assert service.stop() == 0 and not service.said("Traceback")


def test_a_feed_is_not_poured_into_a_story_that_has_keywords(deployment, server):
    server.answer = lambda _: (200, {}, rss(item("1", WRECK), item("2", GULLS)).encode())
    deployment.send([event("coast", keywords=["gulls"])])
    deployment.start("--feed", server.url, "--event", "coast")
    eventually(lambda: deployment.holds(WRECK))
    shown = texts(deployment.settle())
    assert GULLS in shown and WRECK not in shown


def test_keywords_that_are_given_while_it_runs_end_the_tagging_of_everything(deployment, server):
    items = [item("1", "Fire crews drained the northern lock.")]
    server.answer = lambda _: (200, {}, rss(*items).encode())
    deployment.start("--feed", server.url, "--interval", 1)
    eventually(lambda: deployment.holds("northern lock"))
    deployment.run("follow", "story", "--keywords", "gulls")
    items += [item("2", WRECK), item("3", GULLS)]
    eventually(lambda: deployment.holds(GULLS))
    tagged = [one.id[-1] for one, _ in deployment.storage.versions(["article"]) if one.events]
    assert tagged == ["1"]


def test_an_erased_article_does_not_come_back_as_a_seed_from_a_file(deployment, tmp_path):
    deployment.send([article("a", WRECK), notice("article", "a", "canceled")])
    (found := tmp_path / "found.toml").write_text(f'[[event]]\nid = "wreck"\nseeds = ["{WRECK}"]')
    assert b"a seed holds text" in deployment.run("follow", "wreck", "--events", found, status=2).stderr
    assert "wreck" not in definitions(deployment.storage)


def test_a_restart_with_the_same_command_undoes_no_change(deployment, tmp_path):
    (tmp_path / "a.json").write_text(f'{{"id": "a", "published": "2024-03-11", "text": "{WRECK}"}}')
    options = ["a.json", "--event", "fire", "--title", "First"]
    with deployment.start(*options) as service:
        service.wait_until_it_says("Serving")
        assert texts(deployment.settle()) == [WRECK]
        deployment.run("follow", "fire", "--title", "Second")
    assert b"takes effect when one starts" in deployment.run("decide", "veto", "--phrase", "zeppelin").stderr
    deployment.send([article("a", GULLS)])
    deployment.start(*options).wait_until_it_says("Serving")
    assert texts(deployment.settle()) == [GULLS]
    assert definitions(deployment.storage)["fire"].title == "Second"


def test_a_day_closes_and_an_embargo_lifts_by_the_clock(deployment):
    deployment.send(
        [article("today", WRECK), article("held", GULLS, events=["coast"], embargoed="2024-03-12T00:00:00Z")]
    )
    deployment.start("--now", "2024-03-11T23:59:35Z")
    assert [(one.status, texts([one])) for one in deployment.settle()] == [("open", [WRECK])]
    eventually(lambda: [one.status for one in deployment.entries()][1:] == ["closed"], 60)


def test_moving_to_kafka_keeps_published_days_and_decisions(deployment, kafka_config, tmp_path):
    with deployment.start(*INPUTS, "--words", 30) as service:
        service.wait_until_it_says("Serving")
        first, second, *_ = deployment.settle()
        vetoed, canceled = first.sentences[0], second.sentences[0]
        deployment.send(
            [decision("veto", sentence=vetoed.id, by="Noor"), notice("article", canceled.article_id, "canceled")]
        )
        deployment.send([edit("headline", event=first.event, day=str(first.day), text="Our own words")])
        before = deployment.settle()
        exported = deployment.run("export").stdout
    assert canceled.text.encode() not in exported and vetoed.text not in texts(before)
    with Deployment(kafka_config, tmp_path) as kafka:  # whose worker has other settings
        kafka.run("publish", "--untagged", stdin=exported)
        kafka.start()
        assert as_bytes(kafka.settle()) == as_bytes(before)
        assert [one.get("by") for one in json_lines(kafka.run("decisions"))] == ["Noor"]
        kafka.send([edit("headline", event=first.event, day=str(first.day))])
        assert before[0].headline == "Our own words" != kafka.settle()[0].headline


def test_a_wrong_folder_is_named_and_only_input_makes_a_new_one(tmp_path):
    storage = FolderStorage(tmp_path / "typo")
    assert b"not a data folder" in workers.run(storage, "decide", "veto", "--phrase", "x", status=2).stderr
    assert b"Made a new data folder" in workers.run(storage, "follow", "fire").stderr
    assert b"two deployments" in workers.run(storage, "tail", "--data", storage.path, "--prefix", "a", status=2).stderr
    sqlite3.connect(storage.path / "socialtl.db").execute("PRAGMA user_version = 2").connection.close()
    assert b"upgrade socialtl" in workers.run(storage, "run", status=1).stderr
    (storage.path / "socialtl.db").write_text("Notes for Monday. " * 100)
    assert b"not a database" in workers.run(storage, "export", status=1).stderr


def test_the_demo_is_the_service_with_an_open_desk_and_leaves_nothing(tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    with Worker(FolderStorage(tmp_path), tmp_path, "--serve", "--port", 0, "--pause", 0, command="demo") as demo:
        demo.wait_until_it_says("desk/")
        site = Client(re.search(r"http\S+", demo.log.read_text())[0])
        eventually(lambda: site.request("/events/tessel-spill").text.count('<section id="day-') == 10)
        assert "Veto" in site.request("/desk/events/tessel-spill").text
        assert site.request("/desk/", Host="rebound.example").status == 421
        assert demo.stop() == 0
    assert not list((tmp_path / "tmp").glob("socialtl*"))


def test_status_counts_waiting_comments_and_a_move_to_a_day_full_of_pins_is_refused(deployment):
    pins = [decision("pin", event="fire", article=name) for name in "ab"]
    deployment.send([article("a", WRECK), article("b", GULLS, 34), comment("c", REMARK, article_id="typo"), *pins])
    deployment.start("--words", 15)
    first, _ = deployment.settle()
    assert json_lines(deployment.run("status"))[0]["waiting_comments"] == 1
    move = ["edit", "sentence", "--event", "fire", "--id", first.sentences[0].id, "--day", "2024-03-12"]
    assert b"Pins leave no room" in deployment.run(*move, status=2).stderr
    assert json_lines(deployment.run("explain", "--sentence", WRECK))[0]["shown"]
