"""Runs a worker: the checks before it starts, the Faust app with its agents, rebalances, and a clean stop."""

import asyncio
import signal
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from tempfile import TemporaryDirectory
from typing import Any

import faust

from socialtl.errors import SocialtlError
from socialtl.model_file import load_model
from stream.kafka.clients import BrokerError, kafka_errors, new_admin
from stream.kafka.config import KafkaConfig
from stream.kafka.offsets import StageOffsets, next_offsets
from stream.kafka.status import erasure_hours, erasure_in_words
from stream.kafka.topics.setup import ensure_all
from stream.kafka.upgrade import is_prepared, prepare_group
from stream.logs import fields, log, set_up_logging
from stream.processes import ChildProcess
from stream.worker.checks import check_input, require_tables
from stream.worker.context import Context
from stream.worker.faust.agents import RUNS_AT_ONCE, Agent
from stream.worker.faust.consumer import install_consumer
from stream.worker.faust.failure import failures_so_far, start_over
from stream.worker.maintenance import CompactionTrigger, Maintenance
from stream.worker.metrics import serve_metrics
from stream.worker.options import WorkerOptions
from stream.worker.shards import ShardProcess
from stream.worker.stages.intake import Intake
from stream.worker.stages.publishing import Publishing
from stream.worker.stages.routing import Routing
from stream.worker.stages.scorer import Scorer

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
        web_enabled=False,
        stream_wait_empty=False,  # `_quiesce` does that, and Faust would wait for ever on a batch that is passed over
        topic_allow_declare=False,
        topic_disable_leader=True,
        table_standby_replicas=1,  # there are none, but this selects the assignor that moves few partitions
        consumer_metadata_max_age_ms=3_000,  # how soon a partition that is added to an input topic is read
        broker_commit_interval=0.3,  # the barrier reads committed offsets
        broker_heartbeat_interval=1,
        broker_session_timeout=10,
        broker_request_timeout=30,
        broker_rebalance_timeout=300,
        stream_buffer_maxsize=RUNS_AT_ONCE,
        stream_processing_timeout=3_600,  # it only logs
        producer_max_batch_size=256_000,
        producer_max_request_size=1_048_576,
        producer_request_timeout=60,
        loop=asyncio.get_running_loop(),
    )


class Pipeline:
    def __init__(self, context: Context, scorer: ChildProcess[Scorer], shards: ChildProcess[ShardProcess]) -> None:
        self._context, self.app, config = context, context.app, context.config
        install_consumer(context.app, context.progress)
        self._scorer, self._intake = scorer, Intake(context, scorer)
        self._routing, self.publishing = Routing(context), Publishing(context, shards)
        self._stages = [self._routing, self.publishing]
        self._agents = [Agent(context, config.inputs, self._intake.handle)]
        self._agents += [Agent(context, [stage.topic], stage.handle) for stage in self._stages]
        self._generation = 0
        self._interruptions = 0
        context.app.on_partitions_revoked.connect(self._on_revoked)
        context.app.on_partitions_assigned.connect(self._on_assigned)
        context.app.on_rebalance_complete.connect(self._on_recovered)

    def background_work(self) -> list[Awaitable[None]]:
        triggers, upkeep = map(CompactionTrigger, self._stages), Maintenance(self._context, self._stages, self._scorer)
        chores = [*(stage.work for stage in self._stages), *(trigger.work for trigger in triggers), upkeep.work]
        return [_repeat(chore) for chore in chores]

    async def stop(self) -> None:
        """Finish the batches in hand, commit, and leave the group."""
        await self._quiesce()
        await self.app.consumer.commit()
        await self.app.stop()
        for stage in self._stages:
            await stage.close()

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
        context.progress.reset({})
        self._intake.rewind()
        # If a generation went by without this worker, another may have changed the partitions that it has again.
        missed_one = context.app.consumer_generation_id != self._generation + 1
        self._generation = context.app.consumer_generation_id
        assigned = [place for place in context.app.consumer.assignment() if place.partition < context.partitions]
        for stage in self._stages:
            await stage.assign({place.partition for place in assigned if place.topic == stage.topic}, anew=missed_one)

    async def _on_recovered(self, *details: Any, **extra: Any) -> None:
        # Faust now resumes the input before it seeks, then clears its queues, which drops what was fetched between.
        self._context.app.consumer.stop_flow()
        context, interruptions = self._context, self._interruptions
        read = StageOffsets((*context.config.inputs, *(stage.topic for stage in self._stages)), context.config.workers)
        try:
            offsets = await context.ask(lambda admin: next_offsets(admin, read))
        except BrokerError as error:
            start_over(error)
        if interruptions == self._interruptions:
            context.progress.reset({(place.topic, place.partition): offset for place, offset in offsets.items()})
            context.steady = True
            log.info("running", extra=fields(partitions=sorted(self.publishing.owned)))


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


def run_worker(options: WorkerOptions, metrics_at: tuple[str, int] | None, accept_missing_input: bool) -> None:
    set_up_logging()
    config, model = options.kafka, load_model(options.model_file)
    time.sleep(2 ** failures_so_far() // 4)
    try:
        admin = new_admin(config)
        with kafka_errors(config):
            require_tables(admin, config)
            partitions = ensure_all(admin, config)
            check_input(admin, config, accept_missing_input)
            if not is_prepared(config):
                prepare_group(config)
            erasure = erasure_in_words(erasure_hours(admin, config))
        log.info("erased text leaves the workers' topics", extra=fields(when=erasure))
    except BrokerError as error:
        if failures_so_far():  # it was running before, so the address is right and the broker may come back
            start_over(error)
        raise

    async def run() -> None:
        with closing(admin), TemporaryDirectory(prefix="socialtl-") as folder:
            await _run(Context(make_app(config, folder), options, model, partitions, admin), metrics_at)

    asyncio.run(run())


async def _run(context: Context, metrics_at: tuple[str, int] | None) -> None:
    scorer = ChildProcess(Scorer(context.config, context.model))
    with closing(scorer), closing(ChildProcess(ShardProcess(context.options, context.model))) as shards:
        await shards.call(ShardProcess.check)
        pipeline = Pipeline(context, scorer, shards)
        server = await serve_metrics(*metrics_at, pipeline.publishing.is_caught_up) if metrics_at else None
        await _run_until_signalled(pipeline)
        if server:
            await server.cleanup()


async def _run_until_signalled(pipeline: Pipeline) -> None:
    stopping = asyncio.Event()
    for name in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(name, stopping.set)
    tasks = [asyncio.ensure_future(work) for work in (_run_faust(pipeline, stopping), *pipeline.background_work())]
    await stopping.wait()
    log.info("stopping")
    await pipeline.stop()
    for task in tasks:
        task.cancel()


async def _run_faust(pipeline: Pipeline, stopping: asyncio.Event) -> None:
    try:
        await pipeline.app.start()
        await pipeline.app.wait_until_stopped()
        cause = pipeline.app.crash_reason
    except Exception as error:
        cause = error
    if not stopping.is_set():
        start_over(cause or SocialtlError("Faust stopped"))
