"""A worker's chores: telling how far it has got, measuring the lag, and deleting what it has read."""

import time

from kafka import KafkaAdminClient, TopicPartition

from stream.kafka.offsets import Offsets, commit_settled, committed_offsets, lag
from stream.worker import metrics
from stream.worker.context import Context
from stream.worker.stateful import StatefulStage

_CHORES_SECONDS = 10


class Upkeep:
    def __init__(self, context: Context, stages: list[StatefulStage]) -> None:
        self._context, self._stages = context, stages
        self._told: Offsets = {}
        self._chores_due = 0.0

    async def work(self) -> bool:
        if not self._context.steady:
            return False
        settled = {
            TopicPartition(stage.topic, one): offset
            for stage in self._stages
            for one, offset in stage.settled().items()
        }
        if time.monotonic() >= self._chores_due:
            self._chores_due = time.monotonic() + _CHORES_SECONDS
            await self._context.ask(lambda admin: self._do_chores(admin, list(settled)))
        # Zero is what a partition reports while it is taken over, and says less than the last owner did.
        if news := {place: offset for place, offset in settled.items() if offset > self._told.get(place, 0)}:
            await self._context.ask(lambda admin: commit_settled(admin, self._context.config, news))
            self._told |= news
        return False

    def _do_chores(self, admin: KafkaAdminClient, places: list[TopicPartition]) -> None:
        config = self._context.config
        self._told.clear()  # Kafka forgets offsets that are not committed again for a week
        for topic, messages in lag(admin, config).items():
            metrics.LAG.labels(topic).set(messages)
        stored, settled = committed_offsets(admin, config.workers), committed_offsets(admin, config.settled)
        if done := {
            place: offset for place in places if (offset := min(stored.get(place, 0), settled.get(place, 0))) > 0
        }:
            admin.delete_records(done)
