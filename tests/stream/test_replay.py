"""Replay, upgrades, and what a worker refuses to start on."""

from datetime import UTC, datetime

import orjson
import pytest

from socialtl import Change, parse_record
from socialtl.lang.en.lists import SHIPPED_MODEL
from socialtl.records import Seal
from stream.kafka.clients import open_admin
from stream.kafka.documents import current, to_message
from stream.kafka.publisher import Publisher
from stream.worker.checks import LostTableError, require_tables
from tests.engine.newsroom import Feed, article, as_bytes, at, build, comment, notice, texts
from tests.upgrade.snapshot import expire
from tests.workers import eventually, json_lines

REMARK = "I dive at that ferry terminal every summer, and we have known about the second wreck for many years."
WRECK = "Divers found a second wreck beneath the ferry terminal."


def test_other_settings_rewrite_history_only_through_replay(deployment, tmp_path):
    model = orjson.loads(SHIPPED_MODEL.read_bytes())
    model["objective"]["continuity"] += 0.01
    (tmp_path / "model.json").write_bytes(orjson.dumps(model))
    new = ["--words", 20, "--model", tmp_path / "model.json"]
    deployment.send(Feed(21, articles=30).records(150))
    deployment.run("replay", "--publish")
    before = deployment.entries()
    assert any(one["lost"] for one in json_lines(deployment.run("replay", "--diff", *new)))
    worker = deployment.start(*new)
    worker.wait_until_it_says("caught up", 3)
    assert deployment.settle() == before
    assert not deployment.run("replay", "--diff", *new).stdout
    assert b"Stop them first" in deployment.run("replay", "--publish", *new, status=1).stderr
    assert worker.stop() == 0
    expire(deployment.config.broker, *map(deployment.config.input_topic, ("article", "comment")))
    rebuilt = deployment.run("replay", "--publish", *new).stdout
    assert as_bytes(deployment.entries()) == rebuilt != as_bytes(before)
    assert not any(change.document.entry for change in current(deployment.config, ("seal",)))
    deployment.start(*new).wait_until_it_says("caught up", 3)
    assert as_bytes(deployment.settle()) == rebuilt


def test_looking_back_by_the_clock_and_by_the_input(deployment):
    killed = article("killed", "The harbour master took bribes from the salvage firm.")
    deployment.send(
        [article("first", WRECK), article("second", "The council voted to rebuild the fish market.", 40), killed]
    )
    assert deployment.run("replay", "--now", at(20)).stdout == as_bytes(
        build(deployment.records, datetime.fromisoformat(at(20)))
    )
    cut = datetime.now(UTC)
    deployment.send(
        [article("first", "Divers found nothing beneath the ferry terminal."), notice("article", "killed", "canceled")]
    )
    then = deployment.run("replay", "--input-until", cut.isoformat()).stdout
    assert WRECK.encode() in then
    assert b"bribes" not in then


def test_published_days_outlast_their_input_with_no_table_to_fall_back_on(deployment):
    remark = comment("c", REMARK, article_id="first", author="Wilhelmina Quirke")
    deployment.send([article("first", WRECK), remark])
    deployment.run("replay", "--publish")
    [published] = deployment.entries()
    expire(deployment.config.broker, *map(deployment.config.input_topic, ("article", "comment")))
    assert b"retention has removed" in deployment.run("replay", "--publish", status=1).stderr
    assert b"--accept-missing-input" in deployment.run("worker", status=1).stderr
    [seal] = map(parse_record, json_lines(deployment.run("export", status=1)))
    assert build([seal]) == [published]
    deployment.run("replay", "--publish", "--accept-missing-input", "--words", 20)
    deployment.start("--accept-missing-input").wait_until_it_says("caught up", 3)
    assert deployment.settle() == [published]
    deployment.run("decide", "erase", "--author-of", "c", "--yes")
    assert texts(deployment.settle()) == [WRECK]
    seals = current(deployment.config, ("seal",))
    assert WRECK in repr(seals)
    assert "Quirke" not in repr(seals)


def test_an_old_seal_does_not_undo_a_takedown_whose_record_is_lost(deployment):
    market = "The council voted to rebuild the fish market."
    [whole] = build(records := [article("first", WRECK), article("second", market)])
    seal = Seal(event="fire", day=whole.day, updated=datetime.now(UTC), entry=whole)
    deployment.send([*records, notice("article", "second", "withheld")])
    deployment.run("replay", "--publish")
    with Publisher(deployment.config) as publisher:
        stored = to_message(Change("seal", f"fire/{whole.day}", seal), deployment.config, 3)
        publisher.send_message(stored.topic, stored.partition, stored.value, key=stored.key)
    expire(deployment.config.broker, deployment.config.input_topic("article"))
    assert market.encode() not in deployment.run("export", status=1).stdout
    deployment.run("replay", "--publish", "--accept-missing-input")
    assert texts(deployment.entries()) == [WRECK]


def test_a_worker_refuses_to_start_if_it_cannot_compute_or_has_lost_a_table(deployment):
    deployment.send([article("first", WRECK)])
    assert b"cannot load the spaCy pipeline" in deployment.run("worker", "--spacy-model", "en_core_wb", status=2).stderr
    worker = deployment.start()
    published = deployment.settle()
    assert worker.stop() == 0
    with open_admin(deployment.config) as admin:
        for topic in map(deployment.config.internal, ("removals", "items-changelog", "routes-changelog")):
            admin.delete_topics([topic])
            eventually(lambda: topic not in admin.list_topics())  # noqa: B023
            with pytest.raises(LostTableError, match=topic):
                require_tables(admin, deployment.config)
            admin.create_topics({topic: {"num_partitions": 3, "replication_factor": 1}})
            admin.wait_for_topics([topic])
            with pytest.raises(LostTableError, match=topic):
                require_tables(admin, deployment.config)
    assert b"new --group" in deployment.run("worker", status=1).stderr
    assert deployment.entries() == published != []


def test_status_says_when_no_worker_is_running(deployment):
    deployment.send([article("first", WRECK)])
    assert b"no worker is running" in deployment.run("status", "--wait", 1, status=1).stderr
