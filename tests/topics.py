"""What an administrator does to topics."""

import shlex

from kafka.admin import ConfigResource, ConfigResourceType

from stream.kafka.inputs import read_input_versions
from stream.kafka.topics.admin import partition_counts, settings_of
from stream.storage.interface import KINDS
from tests.workers import eventually


def make_topic(admin, topic, partitions=3, settings=None):
    configs = {name: str(value) for name, value in (settings or {}).items()}
    wanted = {topic: {"num_partitions": partitions, "replication_factor": 1, "configs": configs}}
    admin.create_topics(wanted, wait_for_metadata=True)


def grow(admin, topics, partitions):
    admin.create_partitions(dict.fromkeys(topics, partitions))
    eventually(lambda: set(partition_counts(admin, topics).values()) == {partitions})
    admin.wait_for_topics(topics)


def alter(admin, topic, settings):
    settings = {name: str(value) for name, value in settings.items()}
    assert admin.alter_configs([ConfigResource(ConfigResourceType.TOPIC, topic, settings)])["topic"][topic] == "OK"
    eventually(lambda: settings.items() <= settings_of(admin, [topic])[topic].items())


def obey(admin, message):
    """Do what the commands at the end of a message say. Gives their topics."""
    topics = []
    for command in message.partition("run: ")[2].split(" && "):
        match shlex.split(command):
            case ["kafka-configs.sh", "--bootstrap-server", _, "--alter", "--topic", topic, "--add-config", values]:
                alter(admin, topic, dict(value.split("=") for value in values.split(",")))
            case ["kafka-topics.sh", "--bootstrap-server", _, "--alter", "--topic", topic, "--partitions", count]:
                grow(admin, [topic], int(count))
            case _:
                raise AssertionError(f"no command in: {message}")
        topics.append(topic)
    return topics


def read_input(config, kinds=KINDS):
    """The records in the input topics, in order of arrival."""
    return [record for record, _ in sorted(read_input_versions(config, kinds), key=lambda version: version.arrival)]
