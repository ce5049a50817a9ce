"""A worker's background chores: reporting progress and lag, deleting what it has read, and prompting compaction."""

import asyncio
import math
import time

from kafka import KafkaAdminClient, TopicPartition

from socialtl.text import clear_caches
from stream.kafka.clients import last_message
from stream.kafka.offsets import commit_settled, committed_offsets, end_offsets, lag
from stream.kafka.topics.admin import settings_of
from stream.kafka.transactions import Outgoing
from stream.processes import ChildProcess
from stream.worker import metrics
from stream.worker.context import Context
from stream.worker.stages.scorer import Scorer
from stream.worker.stages.stateful import StatefulStage

_CHORES_SECONDS = 10
_CACHE_SECONDS = 30  # routing and scoring cache the words of every item, and cannot tell whose they were

_CHECK_SECONDS = 10


class Maintenance:
    def __init__(self, context: Context, stages: list[StatefulStage], scorer: ChildProcess[Scorer]) -> None:
        self._context, self._stages, self._scorer = context, stages, scorer
        self._told: dict[TopicPartition, tuple[int, str]] = {}
        self._chores_due = self._caches_due = 0.0

    async def work(self) -> bool:
        if not self._context.steady:
            self._told.clear()
            return False
        if time.monotonic() >= self._caches_due:
            self._caches_due = time.monotonic() + _CACHE_SECONDS
            clear_caches()
            await self._scorer.call(Scorer.forget)
        settled = {TopicPartition(one.topic, n): mark for one in self._stages for n, mark in one.settled().items()}
        if time.monotonic() >= self._chores_due:
            self._chores_due = time.monotonic() + _CHORES_SECONDS
            await self._context.ask(lambda admin: self._do_chores(admin, list(settled)))
        if news := {place: mark for place, mark in settled.items() if mark != self._told.get(place)}:
            await self._context.ask(lambda admin: commit_settled(admin, self._context.config, news))
            self._told |= news
        return False

    def _do_chores(self, admin: KafkaAdminClient, places: list[TopicPartition]) -> None:
        config = self._context.config
        self._told.clear()  # Kafka forgets offsets that are not committed again for a week
        for topic, messages in lag(admin, config).items():
            metrics.LAG.labels(topic).set(messages)
        stored, settled = committed_offsets(admin, config.workers), committed_offsets(admin, config.settled)
        reached = {place: min(stored.get(place, 0), settled.get(place, 0)) for place in places}
        if done := {place: offset for place, offset in reached.items() if offset > 0}:
            admin.delete_records(done)


class CompactionTrigger:
    def __init__(self, stage: StatefulStage) -> None:
        self._stage, self._context = stage, stage.context
        self._idle_since: dict[TopicPartition, tuple[int, float]] = {}  # with the end offset
        self._due = time.monotonic() + _CHECK_SECONDS

    async def work(self) -> bool:
        if time.monotonic() < self._due:
            return False
        self._due, topics = time.monotonic() + _CHECK_SECONDS, self._stage.compacted
        settings = await self._context.ask(lambda admin: settings_of(admin, topics))
        async with self._stage.lock:
            ends = await self._context.ask(lambda admin: end_offsets(admin, topics))
            for place, end in ends.items():
                if not (end and self._context.steady and place.partition in self._stage.tables):
                    continue
                known_end, since = self._idle_since.get(place, (0, 0))
                if end != known_end:
                    self._idle_since[place] = end, time.monotonic()
                elif time.monotonic() - since > int(settings[place.topic]["segment.ms"]) / 1000:
                    await self._repeat(place, end)
        return False

    async def _repeat(self, place: TopicPartition, end: int) -> None:
        if last := await asyncio.to_thread(last_message, self._context.config, place, end):
            again = Outgoing(place.topic, place.partition, last.value, last.key, last.headers)
            await self._stage.store(place.partition, {}, [again])
        self._idle_since[place] = end + (2 if last else 0), math.inf  # the message, and its transaction's marker
