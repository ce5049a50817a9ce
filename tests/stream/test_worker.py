"""The main job, through the commands, on one shared worker."""

import random
from datetime import UTC, datetime, timedelta

import orjson
from kafka import KafkaProducer

from stream.cli.commands.demo import STORY
from tests.engine.newsroom import article, at, comment, news, notice, opinion, texts
from tests.workers import eventually, json_lines

DEMO = [STORY / "articles.jsonl", "--comments", STORY / "comments.jsonl", "--events", STORY / "events.toml"]
WRECK = "Divers found a second wreck beneath the ferry terminal."


def shown(live, event):
    return texts(entry for entry in live.settle() if entry.event == event)


def raw(**fields):
    return orjson.dumps({"published": at(10)} | fields)


def test_tail_prints_the_same_bytes_as_build(live):
    live.run("publish", *DEMO)
    [status] = json_lines(live.run("status", "--wait", 120))
    built = live.run("build", *DEMO).stdout
    assert built.count(b"\n") >= 10
    assert live.run("tail", "--once", "--event", "tessel-spill").stdout == built
    assert live.run("replay", "--event", "tessel-spill").stdout == built
    assert (status["lag"], status["workers_running"]) == (0, True)
    assert "The Tessel River spill (an invented story)" in [event["title"] for event in status["events"]]


def test_entries_have_keys_and_cloudevents_headers_and_are_withdrawn_by_tombstones(live):
    live.send([article("keyed", WRECK, events=["keys"])])
    live.settle()
    live.send([notice("article", "keyed", "canceled")])
    live.settle()
    first, last = (one for one in live.messages(live.config.output("timeline")) if one.key == b"keys/2024-03-11")
    headers = dict(first.headers)
    assert (headers["ce_specversion"], headers["ce_type"]) == (b"1.0", b"socialtl.entry")
    assert headers["ce_id"] != dict(last.headers)["ce_id"]
    assert last.value is None


def test_every_item_is_scored_without_its_text(live):
    live.send([article("scored", WRECK, events=[]), comment("scored-too", opinion(random.Random(1)))])
    live.settle()
    messages = live.messages(live.config.output("scores"))
    scores = [score for message in messages for score in orjson.loads(message.value)]
    assert [set(one) for one in scores if one["article_id"] == "scored"] == [{"type", "article_id", "index", "score"}]
    assert any(one.get("id") == "scored-too" for one in scores)


def test_bad_messages_become_dead_letters_and_nothing_around_them_is_lost(live):
    bad = {
        b"secret, not json": "not JSON",
        b'{"id": "u", "text": "secret \xff"}': "text: not JSON",
        b" ": "empty",
        b'{"id": "n", "published": NaN, "text": "secret"}': "published: not JSON",
        b"[" * 100_000: "not JSON",
        b'{"id": "m", "text": "secret"}': "published",
        raw(id="t", text="secret", published="soon"): "published",
        raw(id="y", text="secret", published="9999-01-01"): "year 9999",
        raw(id="h", text="secret " * 130_000): "at most",
        raw(type="event", id="z", timezone="Mars/Olympus"): "time zone",
        raw(id="f", text="Le secret est dans la ville.", language="fr"): "another language",
    }
    before, after = "Crews towed the burnt tanker out to sea.", "The council voted to rebuild the fish market."
    mixed = b"[%b, 7]" % raw(id="after", text=after, events=["mixed"])
    live.send_raw("article", raw(id="before", text=before, events=["mixed"]), *bad, mixed)
    assert sorted(shown(live, "mixed")) == [before, after]
    listed = live.run("dead-letters")
    letters = [one for one in json_lines(listed) if one["topic"].endswith("articles")]
    assert len(letters) == len(bad) + 1
    for letter, cause in zip(sorted(letters, key=lambda one: one["offset"]), [*bad.values(), "object"], strict=True):
        assert cause in letter["cause"]
    assert b"secret" not in listed.stdout
    assert not live.workers[0].said("secret")
    [refused] = json_lines(live.run("dead-letters", "--cause", "year", "--records"))
    assert refused["id"] == "y"
    assert b"Sent 1 of 1" in live.run("dead-letters", "--cause", "language", "--resend").stderr


def test_comments_past_the_waiting_limit_are_dead_letters_yet_count_once_their_article_comes(live):
    rng = random.Random(2)
    live.send([comment(f"early{n}", opinion(rng), article_id="slow") for n in range(80)])
    live.settle()
    assert len(json_lines(live.run("dead-letters", "--cause", "waiting"))) == 30
    live.send([article("slow", WRECK, events=["slow"])])
    [status] = json_lines(live.run("status", "--wait", 120))
    assert [event["comments"] for event in status["events"] if event["id"] == "slow"] == [80]


def test_follow_backfills_widens_and_narrows(live, tmp_path):
    gulls, seals = "Gulls have deserted the lighthouse cliffs.", "Seals returned to the estuary sandbanks at dawn."
    remark = "I have watched the gulls on those lighthouse cliffs for thirty years, and never seen the ledges so empty."
    live.send([article("gulls", gulls, events=[]), article("seals", seals, events=[])])
    live.send([comment("on-gulls", remark, article_id="gulls")])
    live.settle()
    live.run("follow", "coast", "--keywords", "GULLS", "--title", "The coast")
    assert shown(live, "coast") == [gulls, remark]
    previewed = json_lines(live.run("follow", "coast", "--keywords", "seals", "--preview"))
    assert {one["article_id"]: one["change"] for one in previewed} == {"gulls": "leaves", "seals": "joins"}
    assert shown(live, "coast") == [gulls, remark]
    live.run("follow", "coast", "--keywords", "seals,gulls", "--exclude", "lighthouse")
    assert shown(live, "coast") == [seals]
    [definition] = json_lines(live.run("follow", "coast", "--keywords", "seals", "--exclude", ""))
    assert "exclude" not in definition
    assert definition["title"] == "The coast"
    assert shown(live, "coast") == [seals]
    live.run("follow", "by-example", "--seed-id", "gulls")
    assert shown(live, "by-example") == [gulls, remark]
    assert b"no article" in live.run("follow", "x", "--seed-id", "absent", status=2).stderr


def test_an_embargo_lifts_by_the_clock_on_an_idle_stream(live):
    lifts = datetime.now(UTC) + timedelta(seconds=6)
    live.send([article("held", WRECK, events=["embargo"], embargoed=lifts)])
    eventually(lambda: any(entry.event == "embargo" for entry in live.entries()))
    [message] = (one for one in live.messages(live.config.output("timeline")) if one.key.startswith(b"embargo/"))
    assert message.timestamp >= int(lifts.timestamp() * 1000)


def test_compressed_and_transactional_producers_are_read_to_the_end(live):
    rng = random.Random(3)
    for number, codec in enumerate(["gzip", "snappy", "lz4", "zstd"]):
        producer = KafkaProducer(bootstrap_servers=live.config.broker, compression_type=codec, transactional_id=codec)
        producer.init_transactions()
        producer.begin_transaction()
        payload = raw(id=codec, text=news(rng), events=[f"codec{number}"], padding="x" * 999)
        producer.send(live.config.input_topic("article"), payload, partition=1)
        producer.commit_transaction()
        producer.close()
    assert len({entry.event for entry in live.settle() if entry.event.startswith("codec")}) == 4
    assert len(json_lines(live.run("replay", "--event", "codec3"))) == 1


def test_a_day_closes_on_time_when_no_message_arrives(deployment):
    deployment.send([article("today", WRECK)])
    deployment.start("--now", "2024-03-11T23:59:15Z")
    eventually(lambda: [entry.status for entry in deployment.entries()] == ["closed"])
    revisions = deployment.messages(deployment.config.output("timeline"))
    assert [orjson.loads(message.value)["status"] for message in revisions][-2:] == ["open", "closed"]


def test_a_live_blog_is_read_post_by_post_and_its_tags_and_takedown_cover_them(live):
    raised = "Two floating cranes raised the wreck from the harbour bed."
    post = '<article class="live-post"><time datetime="{}"/><p>{}</p></article>'
    copies = [
        raw(id="blog", title="Live", html=post.format(at(hours), text)) for hours, text in ((10, WRECK), (34, raised))
    ]
    producer = KafkaProducer(bootstrap_servers=live.config.broker)
    for value in [*copies, raw(id="blog", title="Live", events=["blogged"])]:
        producer.send(live.config.input_topic("article"), value, partition=0).get()
    producer.close()
    assert shown(live, "blogged") == [WRECK, raised]
    live.send([notice("article", "blog", "withheld")])
    assert shown(live, "blogged") == []
