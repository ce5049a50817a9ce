"""The command that runs a worker."""

from typing import Annotated

from typer import Option

from socialtl.engine.routing import MOST_WAITING
from socialtl.settings import Settings
from stream.cli.options import ModelFile, Refresh, clock_offset
from stream.kafka.config import KafkaConfig
from stream.worker.app import run_worker
from stream.worker.options import WorkerOptions


def worker(
    config: KafkaConfig,
    settings: Settings,
    refresh: Refresh = 60,
    most_waiting: Annotated[
        int, Option(min=1, help="Comments a partition that may await their article.")
    ] = MOST_WAITING,
    metrics_port: Annotated[int | None, Option(help="Serve /metrics, /healthz and /readyz on this port.")] = None,
    metrics_host: Annotated[str, Option(help="The address for those pages.")] = "127.0.0.1",
    now: Annotated[str | None, Option(help="Start the clock at this time, for a rehearsal.")] = None,
    accept_missing_input: Annotated[
        bool, Option(help="Start a new group although input has expired. Published days are kept.")
    ] = False,
    model_file: ModelFile = None,
) -> None:
    options = WorkerOptions(settings, model_file, refresh, clock_offset(now), config, most_waiting)
    run_worker(options, (metrics_host, metrics_port) if metrics_port else None, accept_missing_input)
