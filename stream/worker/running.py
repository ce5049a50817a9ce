"""A worker's life: the checks before it starts, and a clean stop."""

import asyncio
import signal
import time
from contextlib import closing
from tempfile import TemporaryDirectory

from kafka import KafkaAdminClient

from socialtl.errors import SocialtlError
from socialtl.scoring.model import Model, load_model
from socialtl.text.pipeline import ensure_pipeline
from stream.kafka.clients import BrokerError, explained, new_admin
from stream.kafka.config import KafkaConfig
from stream.kafka.offsets import committed_offsets, end_offsets, first_offsets
from stream.kafka.stamp import Stamp, require_stamp
from stream.kafka.topics import ensure_all, settings_of
from stream.worker.app import Pipeline, make_app
from stream.worker.context import Context
from stream.worker.failure import failures_so_far, start_over
from stream.worker.logs import fields, log, set_up_logging
from stream.worker.metrics import serve_metrics
from stream.worker.options import WorkerOptions
from stream.worker.processes import Remote
from stream.worker.scorer import Scorer
from stream.worker.workshop import Workshop


def run_worker(options: WorkerOptions, metrics_at: tuple[str, int] | None, accept_missing_input: bool) -> None:
    set_up_logging()
    config, model = options.kafka, load_model(options.model_file)
    time.sleep(2 ** failures_so_far() // 4)
    try:
        admin = new_admin(config)
        with explained(config):
            partitions = ensure_all(admin, config)
            if not accept_missing_input:
                _require_whole_input(admin, config)
            _warn_of_producers_clocks(admin, config)
        ensure_pipeline(options.settings)
        require_stamp(config, Stamp.of(options.settings, model))
    except BrokerError as error:
        if failures_so_far():  # it was running before, so the address is right and the broker may come back
            start_over(error)
        raise
    with closing(admin), TemporaryDirectory(prefix="socialtl-") as folder:
        asyncio.run(_run(options, model, partitions, admin, folder, metrics_at))


def _require_whole_input(admin: KafkaAdminClient, config: KafkaConfig) -> None:
    """Without the records that they were made from, published days would be withdrawn or rewritten."""
    committed = committed_offsets(admin, config.workers)
    firsts = first_offsets(admin, config.inputs)
    missed = sorted({place.topic for place, first in firsts.items() if first > max(committed.get(place, 0), 0)})
    if missed and any(end_offsets(admin, [config.output("timeline")]).values()):
        raise SocialtlError(
            f"records that the workers of {config.workers} never read are gone from {', '.join(missed)}. "
            "To make the timelines from what is left, give --accept-missing-input"
        )


def _warn_of_producers_clocks(admin: KafkaAdminClient, config: KafkaConfig) -> None:
    for topic, settings in settings_of(admin, config.inputs).items():
        if settings["message.timestamp.type"] != "LogAppendTime":
            advice = "set message.timestamp.type=LogAppendTime"
            log.warning("producers' clocks decide which copy came later", extra=fields(topic=topic, advice=advice))


async def _run(
    options: WorkerOptions,
    model: Model,
    partitions: int,
    admin: KafkaAdminClient,
    folder: str,
    metrics_at: tuple[str, int] | None,
) -> None:
    context = Context(make_app(options.kafka, folder), options, model, partitions, admin)
    with closing(Remote(Scorer(options.kafka, model))) as scorer, closing(Remote(Workshop(options, model))) as workshop:
        pipeline = Pipeline(context, scorer, workshop)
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
