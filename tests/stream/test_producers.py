"""Kafka as producers use it: transactions, null values, their own timestamps, and partitions that are added."""

import time
from contextlib import closing
from uuid import uuid4

import orjson
import pytest
from kafka import KafkaProducer, TopicPartition

from socialtl.records import Position
from stream.kafka.clients import open_admin, read_topics
from stream.kafka.config import KafkaConfig
from stream.kafka.inputs import InputDecoder, read_input_versions
from stream.kafka.offsets import lag
from stream.kafka.topics.admin import partition_counts
from tests.engine.newsroom import article, at, comment, decision, notice, texts
from tests.stream.deployment import Deployment
from tests.workers import eventually, json_lines

WRECK = "Divers found a second wreck beneath the ferry terminal."
MARKET = "The council voted to rebuild the fish market on Tern Island."
REMARK = "I dive at that ferry terminal every summer, and we have known about the second wreck for many years."
EDITED = "I dive at that ferry terminal every summer, and the water round the second wreck was clear last year."


def raw(name, text=None, event=None, **fields):
    content = {"published": at(10), "text": text, "events": event} if text else {}
    return orjson.dumps({"id": name} | content | fields)


def producer(live, **options):
    return closing(KafkaProducer(bootstrap_servers=live.config.broker, **options))


def shown(live, event):
    return texts(entry for entry in live.settle() if entry.event == event)


@pytest.fixture(scope="module")
def live(broker, tmp_path_factory):
    """An administrator has made the input topics with Kafka's defaults, and a producer with a bad clock used them."""
    config = KafkaConfig(broker=broker.address, prefix=f"t{uuid4().hex[:8]}", partitions=3)
    with Deployment(config, tmp_path_factory.mktemp("live")) as shared:
        with open_admin(config) as admin:
            admin.create_topics({topic: {"num_partitions": 2, "replication_factor": 1} for topic in config.inputs})
            admin.wait_for_topics(list(config.inputs))
        with producer(shared) as early:
            topic, now = config.input_topic("comment"), int(time.time() * 1000)
            early.send(config.input_topic("article"), raw("clock", WRECK, "clock"), partition=0)
            early.send(topic, raw("c", REMARK, article_id="clock", status="approved"), partition=0, timestamp_ms=now)
            early.send(topic, raw("c", status="rejected"), partition=0, timestamp_ms=now - 600_000)
        shared.start().wait_until_it_says("caught up", 3)
        yield shared


def test_order_within_a_partition_is_by_offset_from_wherever_it_is_read(live):
    assert shown(live, "clock") == [WRECK]
    place = TopicPartition(live.config.input_topic("comment"), 0)
    rejection, decoder = list(read_topics(live.config, [place.topic], {0}))[1], InputDecoder(live.config)
    decoder.start_at({place: (rejection.offset, rejection.timestamp)})
    [(_, arrival)] = decoder.decode(rejection, rejection.timestamp)
    assert arrival in [copy.arrival for copy in read_input_versions(live.config, ["comment"])]
    assert Position.of(arrival).time == rejection.timestamp + 600_000


def test_aborted_records_are_not_read_and_markers_leave_no_lag(live):
    topic = live.config.input_topic("article")
    with producer(live, transactional_id=uuid4().hex) as careful:
        careful.init_transactions()
        steps = [(raw("kept", WRECK, "txn"), True), *[(raw("kept", status="canceled"), False)] * 2]
        for value, commits in [*steps, (raw("kept", WRECK, "txn"), True), (raw("dropped", MARKET, "txn"), False)]:
            careful.begin_transaction()
            careful.send(topic, value, partition=1).get()
            careful.commit_transaction() if commits else careful.abort_transaction()
    assert shown(live, "txn") == [WRECK]
    assert [one["sentences"][0]["text"] for one in json_lines(live.run("replay", "--event", "txn"))] == [WRECK]
    with open_admin(live.config) as admin:
        eventually(lambda: not any(lag(admin, live.config).values()))
    assert not live.workers[0].said("passed over")


def test_a_null_value_removes_the_item_that_came_with_its_id_as_the_key(live):
    articles, comments = live.config.input_topic("article"), live.config.input_topic("comment")
    with producer(live) as source:

        def send(*messages):
            for topic, key, value in messages:
                source.send(topic, value, key=key).get()
            return sorted(shown(live, "nulls"))

        remark = comments, b'{"id": 17}', raw(17, REMARK, article_id="keyed")
        market = articles, b"desk", raw("unkeyed", MARKET, "nulls")
        assert send((articles, b"keyed", raw("keyed", WRECK, "nulls")), market, remark) == [WRECK, REMARK, MARKET]
        assert send((comments, b'{"id": 17}', None), (articles, b"desk", None), (articles, b"unkeyed", None)) == [
            WRECK,
            MARKET,
        ]
        assert send((articles, b"keyed", None)) == [MARKET]
        assert send((articles, b"keyed", raw("keyed", WRECK, "nulls")), remark) == [WRECK, REMARK, MARKET]


def test_a_takedown_with_no_type_on_the_control_topic_takes_effect(live):
    live.send([article("untyped", WRECK, events=["untyped"])])
    assert shown(live, "untyped") == [WRECK]
    live.send_raw("control", raw("untyped", status="canceled"))
    assert shown(live, "untyped") == []


def test_an_edit_and_a_ban_reach_other_partitions(live):
    live.send(
        [article("moving", WRECK, events=["moves"]), *(comment(f"m{n}", REMARK, article_id="moving") for n in range(4))]
    )
    assert shown(live, "moves") == [WRECK, REMARK]
    live.send([comment(f"m{n}", EDITED, article_id=f"other{n}" if n else None) for n in range(4)])
    assert shown(live, "moves") == [WRECK, EDITED]
    bribes = "Harbour master Tobias Wrenfield took bribes from the salvage firm for years."
    live.send(
        [article("source", bribes, events=[]), *(article(f"wire{n}", bribes, events=[f"wire{n}"]) for n in range(4))]
    )
    assert texts(live.settle()).count(bribes) == 4
    live.send([notice("article", "source", "canceled"), decision("erase", article="source")])
    assert bribes not in texts(live.settle())


def test_every_change_has_its_own_id_when_a_day_returns_to_an_earlier_state(live):
    for record in (
        article("ids", MARKET, events=["ids"]),
        *(notice("article", "ids", one) for one in ("withheld", "usable")),
    ):
        live.send([record])
        live.settle()
    messages = [one for one in live.messages(live.config.output("timeline")) if one.key.startswith(b"ids/")]
    assert messages[0].value == messages[-1].value
    assert len({dict(one.headers)["ce_id"] for one in messages}) == len(messages) == 3


def test_removals_of_what_no_event_holds_are_stored_once_and_hold_when_it_comes(live):
    config = live.config
    live.send([notice("comment", f"spam{n}", "rejected" if n % 2 else "deleted") for n in range(5_000)])
    live.send([article("late", WRECK, events=["spam"]), comment("spam7", REMARK, article_id="late")])
    assert shown(live, "spam") == [WRECK]
    stored = live.messages(*map(config.internal, ("items-changelog", "routes-changelog", "removals")))
    assert sum((one.value or b"").count(b'"spam4998"') for one in stored) == 1


def test_any_topic_may_be_given_more_partitions_while_the_worker_runs(live):
    config, before = live.config, live.settle()
    with open_admin(config) as admin:
        topics = [name for name in admin.list_topics() if name.startswith(config.prefix) and "removals" not in name]
        admin.create_partitions({name: 5 if name.endswith("by-event") else 7 for name in topics})
        eventually(lambda: min(partition_counts(admin, topics).values()) == 5)
    with producer(live) as source:
        source.send(config.input_topic("article"), raw("grown", MARKET, "grown"), partition=6).get()
    assert [entry for entry in live.settle(seconds=60) if entry.event != "grown"] == before
    assert shown(live, "grown") == [MARKET]
    live.send([notice("article", "clock", "canceled")])
    assert shown(live, "clock") == []
    assert not live.workers[0].said("starting over")
