"""Keeps a worker's events and computes their days. It lives in a process of its own."""

import gc
from collections.abc import Callable
from typing import Any

from socialtl.scoring.model import Model
from stream.worker.options import WorkerOptions
from stream.worker.shard import Shard


class Workshop:
    def __init__(self, options: WorkerOptions, model: Model) -> None:
        self._options, self._model = options, model
        self._shards: dict[int, Shard] = {}

    def on_shard(self, partition: int, method: Callable[..., Any], *arguments: object) -> Any:
        """Call a method of the partition's shard, which is made if it is new."""
        if partition not in self._shards:
            self._shards[partition] = Shard(self._options, self._model)
        return method(self._shards[partition], *arguments)

    def close(self, partition: int) -> None:
        self._shards.pop(partition, None)
        gc.collect()
