import json
import random
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from socialtl.records import Decision, Event, Notice, dump_record
from stream.cli.main import make_app
from stream.kafka.publisher import Publisher
from tests.tracking.stories import CARS, CHESS, FIRE, OTHER_FIRE, articles

FEED = articles(FIRE, prefix="fire") + articles(CHESS, prefix="chess") + articles([*CARS, OTHER_FIRE])


def run(*arguments):
    result = CliRunner().invoke(make_app(), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture
def file(tmp_path):
    def write(records, name="feed.jsonl"):
        (tmp_path / name).write_bytes(b"\n".join(map(dump_record, records)))
        return tmp_path / name

    return write


def test_what_is_discovered_can_be_tracked_and_is_then_not_listed(file, tmp_path):
    feed, events = file(FEED), tmp_path / "events.jsonl"
    fire, chess = run("discover", feed)
    assert "Kelmouth" in fire["keywords"] and (fire["articles"], chess["articles"]) == (5, 4)
    events.write_text(json.dumps(fire))
    lines = run("track", feed, "--events", events)
    assert [(line["event"], line["article_id"]) for line in lines] == [(fire["id"], f"fire{n}") for n in range(5)]
    assert [line["shift"] for line in lines] == [True, False, False, False, False]
    assert run("discover", feed, "--events", events) == [chess]


def test_order_and_redelivery_leave_no_trace(file):
    events = file([Event(id="fire", seeds=(FIRE[0],)), Event(id="port", keywords=("harbour",))], "events.jsonl")
    shuffled = file(random.Random(0).sample(FEED * 2, 2 * len(FEED)), "shuffled.jsonl")
    lines = run("track", shuffled, "--events", events)
    assert lines == run("track", file(FEED), "--events", events)
    assert [line["event"] for line in lines] == ["fire"] * 5 + ["port"] * 5
    assert run("discover", shuffled) == run("discover", file(FEED))


def test_rejected_articles_come_with_their_reason(file):
    feed = file([*FEED, Decision(action="veto", article="fire2")])
    left = [line for line in run("track", feed, "--keywords", "Kelmouth", "--rejected") if not line["accepted"]]
    assert [(line["article_id"], line["reason"]) for line in left] == [("fire2", "it is vetoed")]


@pytest.mark.parametrize(
    "removal",
    [
        Notice(type="article", id="fire2", status="withheld"),
        Decision(action="veto", phrase="9,000 tonnes"),
        replace(FEED[2], embargoed=FEED[2].published.replace(year=2190)),
    ],
)
def test_removed_text_is_in_no_seed(file, removal):
    found = run("discover", file([*FEED, removal]))
    assert [story["articles"] for story in found] == [4, 4]
    assert "tonnes" not in json.dumps(found)


def test_stories_that_have_ended_or_are_too_small_can_be_left_out(file):
    assert len(run("discover", file(FEED), "--days", 2, "--now", "2024-03-07")) == 1
    assert run("discover", file(FEED), "--least", 6) == run("discover", file([])) == []


def test_discover_reads_the_topics(kafka_config):
    with Publisher(kafka_config) as publisher:
        publisher.send([*FEED, Event(id="chess", keywords=("chess",))])
    (story,) = run("discover", "--broker", kafka_config.broker, "--prefix", kafka_config.prefix)
    assert "Kelmouth" in story["keywords"]
