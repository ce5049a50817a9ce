"""What the stages of one worker share."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TypeVar

import faust
from kafka import KafkaAdminClient

from socialtl.model import Model
from stream.kafka.clients import kafka_errors
from stream.kafka.config import KafkaConfig
from stream.worker.faust.consumer import Progress
from stream.worker.options import WorkerOptions

Result = TypeVar("Result")


@dataclass
class Context:
    app: faust.App
    options: WorkerOptions
    model: Model
    partitions: int  # that are in use, of each internal topic
    admin: KafkaAdminClient
    progress: Progress = field(default_factory=Progress)
    steady: bool = False  # no rebalance is under way
    _admin_thread: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(1))

    @property
    def config(self) -> KafkaConfig:
        return self.options.kafka

    async def ask(self, request: Callable[[KafkaAdminClient], Result]) -> Result:
        """Use the admin client, which blocks, away from the event loop."""
        with kafka_errors(self.config):
            return await asyncio.get_running_loop().run_in_executor(self._admin_thread, request, self.admin)
