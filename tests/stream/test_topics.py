"""Topics that an administrator has made or grown, and brokers that bound their settings."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import orjson
import pytest
from kafka import KafkaProducer

from socialtl.errors import SocialtlError
from stream.cli.commands.storage import status
from stream.kafka.clients import new_producer, open_admin, read_topics
from stream.kafka.config import KafkaConfig
from stream.kafka.status import erasure_hours
from stream.kafka.storage import KafkaStorage
from stream.kafka.topics.admin import partition_counts, settings_of
from stream.kafka.topics.layout import partition_of
from stream.kafka.topics.setup import ensure_all, ensure_inputs, ensure_outputs
from tests.broker import HAS_POLICY
from tests.topics import alter, grow, make_topic, obey

HOUR = 3_600_000
DAY = 24 * HOUR
needs_policy = pytest.mark.skipif(not HAS_POLICY, reason="needs javac")


@pytest.fixture(scope="module")
def admin(broker):
    with open_admin(KafkaConfig(broker=broker.address)) as client:
        yield client


def compacted(config):
    tables = [config.internal("routes-changelog"), config.internal("items-changelog")]
    return [*map(config.output, ("timeline", "desk", "seals")), *tables]


def queues(config):
    return [config.internal("by-article"), config.internal("by-event")]


def spread(config):
    return compacted(config) + queues(config)


def values(admin, topics, *names):
    """Each distinct row of these settings."""
    return {tuple(settings[name] for name in names) for settings in settings_of(admin, topics).values()}


def changed(config, **fields):
    return config.model_copy(update=fields)


def test_topics_with_kafkas_defaults_are_mended_once(admin, kafka_config, caplog):
    config, kept = kafka_config, [*queues(kafka_config), kafka_config.internal("removals")]
    for topic in {*config.inputs, *spread(config), *kept}:
        make_topic(admin, topic)
    assert ensure_all(admin, config) == 3
    assert values(admin, config.inputs, "message.timestamp.type") == {("LogAppendTime",)}
    assert values(admin, [*config.inputs, *kept], "retention.ms", "retention.bytes") == {("-1", "-1")}
    assert values(admin, compacted(config), "cleanup.policy") == {("compact",)}
    assert values(admin, compacted(config)[:3], "delete.retention.ms") == {(str(30 * DAY),)}
    assert erasure_hours(admin, config) == 2
    assert f"changed the topic {config.input_topic('control')}: retention.ms from {7 * DAY} to -1" in caplog.text
    caplog.clear()
    ensure_all(admin, config)
    assert "the topic" not in caplog.text


def test_only_articles_and_comments_keep_a_retention_of_their_own(admin, kafka_config):
    config, own = changed(kafka_config, retention_days=90), {"retention.ms": 7 * DAY, "retention.bytes": 10**9}
    articles, comments, control = config.inputs
    for topic, settings in ((articles, own), (comments, {}), (control, own)):
        make_topic(admin, topic, 2, settings)
    assert ensure_inputs(admin, config) == dict.fromkeys(config.inputs, 2)
    ensure_inputs(admin, kafka_config)
    assert [values(admin, [topic], *own) for topic in config.inputs] == [
        {(str(7 * DAY), str(10**9))},
        {(str(90 * DAY), "-1")},
        {("-1", "-1")},
    ]


def test_settings_that_would_lose_or_keep_too_much_are_mended_and_better_ones_stay(admin, kafka_config):
    timeline, desk, scores = map(kafka_config.output, ("timeline", "desk", "scores"))
    wrong = {"min.compaction.lag.ms": 9 * DAY, "max.message.bytes": 50_000, "delete.retention.ms": 0}
    better = {"segment.ms": 600_000, "max.message.bytes": 8_000_000, "delete.retention.ms": 90 * DAY}
    make_topic(admin, timeline, 3, wrong | {"cleanup.policy": "compact,delete"})
    make_topic(admin, desk, 3, better)
    for topic in (scores, kafka_config.internal("by-event")):
        make_topic(admin, topic, 3, {"cleanup.policy": "compact", "retention.bytes": 10**6})
    ensure_all(admin, kafka_config)
    assert values(admin, [timeline], "cleanup.policy", *wrong) == {("compact", str(HOUR), "1048576", str(30 * DAY))}
    assert values(admin, [desk], *better) == {tuple(map(str, better.values()))}
    assert values(admin, [scores], "cleanup.policy") == {("delete",)}
    assert values(admin, queues(kafka_config), "cleanup.policy", "retention.bytes") == {("delete", "-1")}
    assert erasure_hours(admin, kafka_config) == 2


@pytest.mark.parametrize("policy", ["compact", "compact,delete"])
@pytest.mark.parametrize("ensure", [ensure_inputs, ensure_all])
def test_a_compacted_input_is_refused_untouched_and_the_advice_expires_nothing(admin, kafka_config, ensure, policy):
    topic = kafka_config.input_topic("comment")
    make_topic(admin, topic, 1, {"cleanup.policy": policy, "retention.ms": DAY})
    before = settings_of(admin, [topic])
    with pytest.raises(SocialtlError, match=f"cleanup.policy={policy},") as refusal:
        ensure(admin, kafka_config)
    assert settings_of(admin, [topic]) == before
    obey(admin, str(refusal.value))
    ensure_inputs(admin, kafka_config)
    assert values(admin, [topic], "cleanup.policy", "retention.ms") == {("delete", "-1")}


def test_added_partitions_change_nothing(admin, kafka_config):
    assert ensure_all(admin, kafka_config) == 3
    grow(admin, [kafka_config.output("timeline")], 5)
    assert ensure_outputs(admin, kafka_config) == 3
    grow(admin, [*spread(kafka_config), *kafka_config.inputs], 6)
    other = changed(kafka_config, partitions=8, group=f"{kafka_config.prefix}-next")
    assert ensure_all(admin, kafka_config) == ensure_all(admin, other) == 3
    assert ensure_inputs(admin, kafka_config) == dict.fromkeys(kafka_config.inputs, 6)
    [record] = read_topics(kafka_config, [kafka_config.output("desk")])
    assert (record.partition, record.key, orjson.loads(record.value)) == (0, b"layout", {"partitions": 3})


def test_the_record_is_found_among_transactions(admin, kafka_config):
    desk = kafka_config.output("desk")
    for topic in compacted(kafka_config)[:3]:
        make_topic(admin, topic)
    with closing(KafkaProducer(bootstrap_servers=kafka_config.broker, transactional_id=desk)) as producer:
        producer.init_transactions()
        producer.begin_transaction()
        producer.send(desk, b"{}", key=b"other", partition=0).get()
        assert ensure_outputs(admin, kafka_config) == 3
        grow(admin, compacted(kafka_config)[:3], 4)
        assert ensure_outputs(admin, kafka_config) == 3
        producer.commit_transaction()
    assert ensure_outputs(admin, kafka_config) == 3


def test_topics_of_differing_sizes_are_used_as_they_are(admin, kafka_config):
    made = dict(zip(spread(kafka_config), (12, 6, 8, 5, 7, 9, 6), strict=True))
    for topic, count in made.items():
        make_topic(admin, topic, count)
    assert ensure_all(admin, kafka_config) == 5
    assert partition_counts(admin, made) == made


def test_a_topic_with_too_few_partitions_is_grown(admin, kafka_config):
    ensure_outputs(admin, kafka_config)
    make_topic(admin, kafka_config.internal("by-event"), 1)
    assert ensure_all(admin, kafka_config) == 3
    assert set(partition_counts(admin, spread(kafka_config)).values()) == {3}


def test_workers_that_start_together_agree(admin, kafka_config):
    def start(partitions):
        with open_admin(kafka_config) as own:
            return ensure_all(own, changed(kafka_config, partitions=partitions))

    with ThreadPoolExecutor() as pool:
        assert set(pool.map(start, (2, 3, 5))) == {ensure_all(admin, kafka_config)}


def entries(config, count):
    for event in ("fire", "flood", "storm", "trial", "quake"):
        yield config.output("timeline"), partition_of(event, count), f"{event}/2024-03-11", "{}"
        yield config.output("desk"), partition_of(event, count), f"overview/{event}", "{}"


def definition(config, count, *, stored=True):
    line = '1f {"type":"event","id":"fire"}\n'
    for partition in range(count):
        if stored:
            yield config.internal("routes-changelog"), partition, f"1/{partition}/events/0", line
        else:
            yield config.internal("by-article"), partition, None, line


def routes(config, count):
    for route in range(100, 112):
        line = f"{route:x} [[],0,false]\n"
        yield config.internal("routes-changelog"), route % count, f"1/{route % count}/routes/0", line


def leave_unrecorded(admin, config, sizes, messages):
    """Topics as the workers of 0.1 left them, with no seals topic and no record of the layout."""
    for topic, count in zip([one for one in spread(config) if one != config.output("seals")], sizes, strict=True):
        make_topic(admin, topic, count, {"cleanup.policy": "compact" if topic in compacted(config) else "delete"})
    with closing(new_producer(config)) as producer:
        for topic, partition, key, value in [(config.output("desk"), 0, "stamp", "{}"), *messages]:
            producer.send(topic, value.encode(), key=key and key.encode(), partition=partition).get()


@pytest.mark.parametrize(
    ("sizes", "evidence"),
    [
        ([3] * 6, lambda config: []),
        ([6] * 6, lambda config: entries(config, 3)),
        ([6] * 6, lambda config: definition(config, 3)),
        ([6] * 6, lambda config: definition(config, 3, stored=False)),
        ([6] * 6, lambda config: routes(config, 3)),
        ([9, 4, 3, 6, 3, 5], lambda config: [*entries(config, 3), *definition(config, 3), *routes(config, 3)]),
        ([3] * 6, lambda config: [*definition(config, 2), *definition(config, 3, stored=False)]),
    ],
    ids=["empty", "entries", "definition", "unread definition", "routes", "some grown", "stopped halfway"],
)
def test_an_unrecorded_layout_is_found_from_the_contents(admin, kafka_config, sizes, evidence):
    leave_unrecorded(admin, kafka_config, sizes, evidence(kafka_config))
    assert ensure_all(admin, changed(kafka_config, partitions=8)) == 3


@pytest.mark.parametrize(
    "evidence",
    [
        lambda config: [*entries(config, 3), *entries(config, 6)],
        lambda config: [*routes(config, 3), *routes(config, 6)],
        lambda config: [*definition(config, 3), *routes(config, 6)],
    ],
    ids=["entries", "routes", "definition"],
)
def test_topics_that_workers_used_at_two_sizes_are_refused(admin, kafka_config, evidence):
    leave_unrecorded(admin, kafka_config, [6] * 6, evidence(kafka_config))
    for ensure in (ensure_all, ensure_outputs):
        with pytest.raises(SocialtlError, match=r"socialtl export.*--untagged.*new --prefix"):
            ensure(admin, kafka_config)


@needs_policy
@pytest.mark.parametrize("made_before", [False, True])
@pytest.mark.parametrize(
    ("policy", "segment", "lag", "hours"), [("bounded", 5 * HOUR, 7 * DAY, 168), ("fixed", 7 * DAY, 2**63 - 1, None)]
)
def test_a_brokers_bounds_are_used_and_reported(admin, kafka_config, made_before, policy, segment, lag, hours):
    config = changed(kafka_config, prefix=policy + kafka_config.prefix)
    for topic in spread(config) if made_before else ():
        make_topic(admin, topic)
    assert ensure_all(admin, config) == 3
    assert values(admin, spread(config), "segment.ms") == {(str(segment),)}
    assert values(admin, compacted(config), "cleanup.policy", "max.compaction.lag.ms") == {("compact", str(lag))}
    assert erasure_hours(admin, config) == hours


@needs_policy
def test_a_broker_that_would_expire_decisions_is_refused_with_its_reason(admin, kafka_config):
    config = changed(kafka_config, prefix=f"fixed-brief-{kafka_config.prefix}", retention_days=5)
    with pytest.raises(SocialtlError, match=r"create the topic \S+control: retention.ms is out of bounds"):
        ensure_all(admin, config)
    make_topic(admin, config.input_topic("control"), 1)
    make_topic(admin, config.internal("removals"), 1)
    for topic in queues(config):
        make_topic(admin, topic)
    for name in ("scores", "dead-letters"):
        make_topic(admin, config.output(name), 1)
    ensure_inputs(admin, config)
    with pytest.raises(SocialtlError, match=r"control has retention.ms=604800000.*out of bounds.*kafka-configs.sh"):
        ensure_all(admin, config)


def test_status_reports_the_time_to_erasure(admin, kafka_config, capsys, monkeypatch):
    def report(terminal):
        monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
        status(KafkaStorage(kafka_config))
        return capsys.readouterr().out

    assert orjson.loads(report(False))["erasure_hours"] is None
    ensure_all(admin, kafka_config)
    assert "Erasure       within about 2 hours\n" in report(True)
    table = kafka_config.internal("items-changelog")
    alter(admin, table, {"segment.ms": 7 * DAY, "max.compaction.lag.ms": 7 * DAY})
    assert orjson.loads(report(False))["erasure_hours"] == 14 * 24
    assert "within about 14 days" in report(True)
    alter(admin, table, {"cleanup.policy": "delete"})
    assert "no known limit" in report(True)
