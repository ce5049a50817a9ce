"""The command that runs a worker."""

from datetime import UTC, datetime, timedelta
from typing import Annotated

from typer import Option

from socialtl.settings import Settings
from stream.cli.options import ModelFile, read_moment
from stream.kafka.config import KafkaConfig
from stream.worker.app import run_worker
from stream.worker.options import WorkerOptions


def worker(
    config: KafkaConfig,
    settings: Settings,
    refresh: Annotated[float, Option(min=0, help="The least seconds between revisions of today's entry.")] = 60,
    most_waiting: Annotated[int, Option(min=1, help="Comments a partition that may await their article.")] = 100_000,
    metrics_port: Annotated[int | None, Option(help="Serve /metrics, /healthz and /readyz on this port.")] = None,
    metrics_host: Annotated[str, Option(help="The address for those pages.")] = "127.0.0.1",
    now: Annotated[str | None, Option(help="Start the clock at this time, for a rehearsal.")] = None,
    accept_missing_input: Annotated[
        bool, Option(help="Start a new group although input has expired. Published days are kept.")
    ] = False,
    model_file: ModelFile = None,
) -> None:

    offset = read_moment("--now", now) - datetime.now(UTC) if now else timedelta()
    options = WorkerOptions(config, settings, model_file, refresh, most_waiting, offset)
    run_worker(options, (metrics_host, metrics_port) if metrics_port else None, accept_missing_input)
