"""All that Kafka holds of one deployment, saved to a file and restored under another prefix."""

import gzip
from contextlib import closing
from pathlib import Path

import orjson
from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, OffsetAndMetadata, TopicPartition
from kafka.admin import ConfigResource, ConfigResourceType, OffsetSpec
from kafka.errors import NoError

from stream.kafka.clients import with_retries
from tests.workers import eventually

TOPICS = Path(__file__).with_name("topics.json.gz")
MODEL = Path(__file__).with_name("model.json")
PREFIX = "released"
PARTITIONS = 3
_STAMPING = "message.timestamp.type"


def save(address, decisions):
    """Names are stored without the prefix. `decisions` is the release's own list of them."""
    with closing(KafkaAdminClient(bootstrap_servers=address)) as admin:
        names = sorted(name for name in admin.list_topics() if name.startswith(PREFIX))
        topics = {name.removeprefix(PREFIX): _read_topic(admin, address, name) for name in names}
        groups = {
            suffix: sorted(
                [place.topic.removeprefix(PREFIX), place.partition, mark.offset]
                for place, mark in admin.list_group_offsets(PREFIX + suffix)[PREFIX + suffix].items()
            )
            for suffix in ("", "-settled")
        }
    TOPICS.write_bytes(
        gzip.compress(orjson.dumps({"topics": topics, "groups": groups, "decisions": decisions}), mtime=0)
    )


def _read_topic(admin, address, name):
    with closing(KafkaConsumer(bootstrap_servers=address, fetch_max_wait_ms=100)) as consumer:
        places = [TopicPartition(name, number) for number in sorted(consumer.partitions_for_topic(name))]
        return {"settings": _settings(admin, name), "partitions": [_read_partition(consumer, one) for one in places]}


def _settings(admin, name):
    described = admin.describe_configs([ConfigResource(ConfigResourceType.TOPIC, name)], config_filter="all")
    own = (one for one in described["topic"][name].items() if one[1]["config_source"] == "DYNAMIC_TOPIC_CONFIG")
    return {setting: one["value"] for setting, one in sorted(own)}


def _read_partition(consumer, place):
    first, end = consumer.beginning_offsets([place])[place], consumer.end_offsets([place])[place]
    consumer.assign([place])
    consumer.seek(place, first)
    messages = []
    while consumer.position(place) < end:
        messages += consumer.poll(timeout_ms=200).get(place, [])
    assert [one.offset for one in messages] == list(range(first, end)), "a gap in offsets cannot be restored"
    rows = [
        [one.timestamp, _text(one.key), _text(one.value), [[name, _text(value)] for name, value in one.headers]]
        for one in messages
    ]
    return {"first": first, "messages": rows}


def _text(data):
    return None if data is None else data.decode()


def _bytes(text):
    return None if text is None else text.encode()


def load():
    return orjson.loads(gzip.decompress(TOPICS.read_bytes()))


def stored_entries():
    """The bytes of each entry that the release left published, by key."""
    partitions = load()["topics"][".timeline"]["partitions"]
    newest = {key: value for partition in partitions for _, key, value, _ in partition["messages"]}
    return {key: value.encode() for key, value in newest.items() if value}


def restore(address, prefix):
    """The tables name each record by its time, partition and offset, so every message gets its own back."""
    stored = load()
    topics = {prefix + suffix: topic for suffix, topic in stored["topics"].items()}
    with closing(KafkaAdminClient(bootstrap_servers=address)) as admin:
        admin.create_topics({name: _before_filling(topic) for name, topic in topics.items()})
        admin.wait_for_topics(list(topics))
        firsts = _fill(address, prefix, topics)
        admin.delete_records({place: first for place, first in firsts.items() if first})
        for name, topic in topics.items():
            if _STAMPING in topic["settings"]:
                admin.alter_configs([ConfigResource(ConfigResourceType.TOPIC, name, dict(topic["settings"]))])
        eventually(lambda: all(_settings(admin, name) == topic["settings"] for name, topic in topics.items()))
        for suffix, offsets in stored["groups"].items():
            marks = {TopicPartition(prefix + name, n): OffsetAndMetadata(at, "", -1) for name, n, at in offsets}
            eventually(lambda: _commit(admin, prefix + suffix, marks))  # noqa: B023


def _before_filling(topic):
    settings = topic["settings"] | ({_STAMPING: "CreateTime"} if _STAMPING in topic["settings"] else {})
    return {"num_partitions": len(topic["partitions"]), "replication_factor": 1, "configs": settings}


def _fill(address, prefix, topics):
    """Gives each partition's first offset. Blanks stand in for the deleted messages before it."""
    firsts, sendings = {}, []
    with closing(KafkaProducer(bootstrap_servers=address)) as producer:
        for name, topic in topics.items():
            for number, partition in enumerate(topic["partitions"]):
                firsts[TopicPartition(name, number)] = partition["first"]
                blanks = [[None, None, "", []]] * partition["first"]
                for offset, (time, key, value, headers) in enumerate(blanks + partition["messages"]):
                    renamed = [
                        (header, text.replace(f"/{PREFIX}/", f"/{prefix}/").encode()) for header, text in headers
                    ]
                    parts = {"key": _bytes(key), "headers": renamed, "partition": number, "timestamp_ms": time}
                    sendings.append((offset, producer.send(name, _bytes(value), **parts)))
        assert all(sending.get(60).offset == offset for offset, sending in sendings)
    return firsts


def _commit(admin, group, marks):
    """A new broker refuses until it has a coordinator."""
    return set(with_retries(lambda: admin.alter_group_offsets(group, marks)).values()) == {NoError}


def expire(address, *topics):
    """Delete every message, as retention does."""
    with closing(KafkaAdminClient(bootstrap_servers=address)) as admin:
        places = [TopicPartition(topic, number) for topic in topics for number in range(PARTITIONS)]
        ends = admin.list_partition_offsets(dict.fromkeys(places, OffsetSpec.LATEST))
        admin.delete_records({place: end.offset for place, end in ends.items()})
