"""How far the workers have got, from offsets alone."""

from collections.abc import Iterable
from typing import NamedTuple

from kafka import KafkaAdminClient, OffsetAndMetadata, TopicPartition
from kafka.admin import OffsetSpec
from kafka.errors import NoError

from stream.kafka.clients import with_retries
from stream.kafka.config import KafkaConfig
from stream.kafka.topics.admin import partition_counts

Offsets = dict[TopicPartition, int]
# A settled offset's note. BUSY says that its partition has work which no message accounts for, such as a take-over.
READY, BUSY = "ready", "busy"


class StageOffsets(NamedTuple):
    topics: tuple[str, ...]
    group: str


def stages(config: KafkaConfig, *, published: bool) -> list[StageOffsets]:
    """Return the stages that a record passes. They end in the tables or, if `published`, in the timeline topic."""
    return [
        StageOffsets(tuple(config.inputs), config.workers),
        StageOffsets((config.internal("by-article"),), config.settled),
        StageOffsets((config.internal("by-event"),), config.settled if published else config.workers),
    ]


def _offsets(admin: KafkaAdminClient, topics: Iterable[str], which: OffsetSpec) -> Offsets:
    places = [TopicPartition(one, n) for one, count in partition_counts(admin, topics).items() for n in range(count)]
    found = with_retries(lambda: admin.list_partition_offsets(dict.fromkeys(places, which))) if places else {}
    return {place: one.offset for place, one in found.items()}


def end_offsets(admin: KafkaAdminClient, topics: Iterable[str]) -> Offsets:
    return _offsets(admin, topics, OffsetSpec.LATEST)


def first_offsets(admin: KafkaAdminClient, topics: Iterable[str]) -> Offsets:
    return _offsets(admin, topics, OffsetSpec.EARLIEST)


def committed_offsets(admin: KafkaAdminClient, group: str) -> Offsets:
    return {place: one.offset for place, one in with_retries(lambda: admin.list_group_offsets(group))[group].items()}


def offset_notes(admin: KafkaAdminClient, group: str) -> dict[TopicPartition, str]:
    return {place: one.metadata for place, one in with_retries(lambda: admin.list_group_offsets(group))[group].items()}


def next_offsets(admin: KafkaAdminClient, stage: StageOffsets) -> Offsets:
    """Return where the group will read next."""
    committed = committed_offsets(admin, stage.group)
    return {place: max(first, committed.get(place, 0)) for place, first in first_offsets(admin, stage.topics).items()}


def commit_settled(
    admin: KafkaAdminClient, config: KafkaConfig, offsets: dict[TopicPartition, tuple[int, str]]
) -> None:
    marks = {place: OffsetAndMetadata(offset, note, -1) for place, (offset, note) in offsets.items()}
    for result in admin.alter_group_offsets(config.settled, marks).values():
        if result is not NoError:
            raise result()


def lag(admin: KafkaAdminClient, config: KafkaConfig) -> dict[str, int]:
    """Return, for each topic on the way, the messages that have not had their full effect."""
    behind: dict[str, int] = {}
    for stage in stages(config, published=True):
        reached = next_offsets(admin, stage)
        for place, end in end_offsets(admin, stage.topics).items():
            behind[place.topic] = behind.get(place.topic, 0) + max(end - reached.get(place, 0), 0)
    return behind


def running_workers(admin: KafkaAdminClient, config: KafkaConfig) -> bool:
    states = {group["group_id"]: group["group_state"] for group in admin.list_groups()}
    return states.get(config.workers, "Empty") not in ("Empty", "Dead")


class Barrier:
    """A barrier that is passed once all the input that existed at the first `poll` has been through every stage."""

    def __init__(self, config: KafkaConfig, *, published: bool) -> None:
        self._stages = stages(config, published=published)
        self._goal: Offsets | None = None

    def poll(self, admin: KafkaAdminClient) -> bool:
        while self._stages:
            stage = self._stages[0]
            if self._goal is None:
                self._goal = end_offsets(admin, stage.topics)
            reached = next_offsets(admin, stage)
            if any(reached.get(place, end) < end for place, end in self._goal.items()):
                return False
            if any(note == BUSY and place in self._goal for place, note in offset_notes(admin, stage.group).items()):
                return False
            self._stages, self._goal = self._stages[1:], None
        return True
