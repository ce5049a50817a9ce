"""The shards of a worker's partitions. They have a process of their own, so that a day never holds up Faust."""

import gc
from collections.abc import Callable
from functools import cached_property
from typing import Any

from socialtl.engine.store import Notices
from socialtl.model import Model
from socialtl.timeline import load_pipelines
from stream.shard import Shard, ShardOptions


class ShardProcess:
    def __init__(self, options: ShardOptions, model: Model) -> None:
        self._options, self._model = options, model
        self._shards: dict[int, Shard] = {}

    @cached_property
    def _notices(self) -> Notices:
        return Notices.shared()

    def check(self) -> None:
        """Load all that computing a day needs, so that a worker which could compute none does not start."""
        load_pipelines(self._options.settings, self._model)

    def learn_removals(self, bundle: bytes) -> None:
        self._notices.load(bundle)

    def on_shard(self, partition: int, method: Callable[..., Any], *arguments: object) -> Any:
        """Call a method of the partition's shard, which is made if it is new."""
        if partition not in self._shards:
            self._shards[partition] = Shard(self._options, self._model, self._notices)
        return method(self._shards[partition], *arguments)

    def close(self, partition: int) -> None:
        self._shards.pop(partition, None)
        gc.collect()
