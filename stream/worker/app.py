"""The Faust app: its settings, its agents and tables, and what happens at a rebalance."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import faust
from faust.types import TableT

from stream.kafka.clients import BrokerError
from stream.kafka.config import KafkaConfig
from stream.worker.agents import Agent
from stream.worker.compaction import CompactionNudge
from stream.worker.context import Context
from stream.worker.failure import start_over
from stream.worker.intake import Intake
from stream.worker.logs import fields, log
from stream.worker.processes import Remote
from stream.worker.publishing import Publishing
from stream.worker.routing import Routing
from stream.worker.scorer import Scorer
from stream.worker.upkeep import Upkeep
from stream.worker.workshop import Workshop

_IDLE_SECONDS = 0.1


def make_app(config: KafkaConfig, folder: str) -> faust.App:
    credentials: Any = None
    if config.username:
        credentials = faust.SASLCredentials(
            username=config.username,
            password=config.password(),
            mechanism=config.sasl_mechanism,
            ssl_context=config.tls_context(),
        )
    elif context := config.tls_context():
        credentials = faust.SSLCredentials(context=context)
    return faust.App(
        config.workers,
        broker=[f"kafka://{server}" for server in config.servers],
        broker_credentials=credentials,
        datadir=folder,
        web_enabled=False,  # its pages show the tables to anyone
        stream_wait_empty=False,  # `_quiesce` does that, and Faust would wait for ever on a batch that is passed over
        topic_allow_declare=False,
        topic_disable_leader=True,
        table_standby_replicas=0,
        broker_commit_interval=0.3,  # the barrier reads committed offsets
        broker_heartbeat_interval=1,
        broker_session_timeout=10,
        broker_request_timeout=30,
        broker_rebalance_timeout=300,
        stream_buffer_maxsize=1_024,
        stream_processing_timeout=3_600,  # it only logs
        producer_max_batch_size=256_000,
        producer_max_request_size=1_048_576,
        producer_request_timeout=60,
        loop=asyncio.get_running_loop(),
    )


class Pipeline:
    def __init__(self, context: Context, scorer: Remote[Scorer], workshop: Remote[Workshop]) -> None:
        self._context, self.app, config = context, context.app, context.config
        self._routing = Routing(context, self._table("routes"))
        self.publishing = Publishing(context, self._table("items"), workshop)
        self._stages = [self._routing, self.publishing]
        self._agents = [
            Agent(context, config.inputs, Intake(context, scorer).handle),
            *(Agent(context, [stage.topic], stage.handle) for stage in self._stages),
        ]
        self._generation = 0
        self._interruptions = 0
        context.app.on_partitions_revoked.connect(self._on_revoked)
        context.app.on_partitions_assigned.connect(self._on_assigned)
        context.app.on_rebalance_complete.connect(self._on_recovered)

    def _table(self, name: str) -> TableT[bytes, bytes]:
        return self._context.app.Table(name, key_type=bytes, value_type=bytes, partitions=self._context.partitions)

    def background_work(self) -> list[Awaitable[None]]:
        context, config = self._context, self._context.config
        published = [config.internal("items-changelog"), config.output("timeline"), config.output("desk")]
        chores = (
            self._routing.work,
            self.publishing.work,
            Upkeep(context, self._stages).work,
            CompactionNudge(context, [config.internal("routes-changelog")], self._routing.lock).work,
            CompactionNudge(context, published, self.publishing.lock).work,
        )
        return [_repeat(chore) for chore in chores]

    async def stop(self) -> None:
        """Finish the batches in hand, commit, and leave the group."""
        await self._quiesce()
        await self.app.consumer.commit()
        await self.app.stop()

    async def _quiesce(self) -> None:
        """Let all work finish its writes, and start no more."""
        self._context.steady = False
        self._interruptions += 1
        for lock in [agent.lock for agent in self._agents] + [stage.lock for stage in self._stages]:
            async with lock:
                pass

    async def _on_revoked(self, *details: Any, **extra: Any) -> None:
        await self._quiesce()
        await self.app.consumer.commit()

    async def _on_assigned(self, *details: Any, **extra: Any) -> None:
        await self._quiesce()
        context = self._context
        owned = {place.partition for place in context.app.consumer.assignment() if place.topic == self.publishing.topic}
        lost = context.owned - owned
        # If a generation went by without this worker, another may have changed the partitions that it has again.
        missed_one = context.app.consumer_generation_id != self._generation + 1
        self._generation, unloaded, context.owned = (
            context.app.consumer_generation_id,
            context.owned if missed_one else lost,
            owned,
        )
        for stage in self._stages:
            await stage.give_up(unloaded, lost)

    async def _on_recovered(self, *details: Any, **extra: Any) -> None:
        # Faust now resumes the input before it seeks, then clears its queues, which drops what was fetched between.
        self._context.app.consumer.stop_flow()
        interruptions = self._interruptions
        try:
            for agent in self._agents:
                await agent.rewind()
        except BrokerError as error:
            start_over(error)
        if interruptions == self._interruptions:
            self._context.steady = True
            log.info("running", extra=fields(partitions=sorted(self._context.owned)))


async def _repeat(work: Callable[[], Awaitable[bool]]) -> None:
    while True:
        try:
            busy = await work()
        except BrokerError as error:  # only a request for offsets or a backfill's read, and both can be made again
            log.warning("Kafka did not answer", extra=fields(cause=str(error)))
            await asyncio.sleep(1)
        except Exception as error:
            start_over(error)
        else:
            await asyncio.sleep(0 if busy else _IDLE_SECONDS)
