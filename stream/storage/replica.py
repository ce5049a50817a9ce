"""Keeps a replica of a deployment's events current from its input."""

import atexit
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from socialtl.engine import Question
from socialtl.engine.desk import Replica
from socialtl.engine.routing import TimeSpan
from socialtl.model_file import load_model
from socialtl.records import Comment, Item, Record, Version
from socialtl.settings import Settings
from socialtl.timeline import Explanation
from stream.storage.history import RecordHistory
from stream.storage.interface import ALL_KINDS, InputBatch, Storage
from stream.storage.records import items_among

_SLICE_SECONDS = 0.5
_OF_THIS_MACHINE = ("spacy_model", "encoder", "wordnet")


def workers_settings(storage: Storage, own: Settings) -> Settings:
    """Return the settings that the workers have recorded, or else our own."""
    recorded = build_info.settings if (build_info := storage.build_info()) else {}
    shared = {name: recorded[name] for name in recorded.keys() & Settings.model_fields.keys() - set(_OF_THIS_MACHINE)}
    return Settings.model_validate(own.model_dump() | shared)


@dataclass
class LiveReplica:
    """It opens nothing until it is first used, so it can be sent to a process of its own."""

    storage: Storage
    settings: Settings
    model_file: Path | None
    is_loaded: bool = False
    revision: int = 0  # counts the batches that held more than comments

    @cached_property
    def _replica(self) -> Replica:
        def reread(window: TimeSpan) -> Iterator[Version[Item]]:
            return items_among(self.storage.versions(window=window))

        def articles() -> list[Record]:
            return RecordHistory(self.storage).records(("control", "article"))

        return Replica(self.settings, load_model(self.model_file), articles, reread)

    @cached_property
    def _batches(self) -> Iterator[InputBatch]:
        batches = self.storage.follow(("control", "article", "comment"))
        atexit.register(batches.close)  # any later, the consumer would wait for ever on a thread that has gone
        return batches

    def catch_up(self) -> tuple[bool, int]:
        """Read until nothing more has come, for a slice of time at most. Return `is_loaded` and `revision`."""
        deadline = time.monotonic() + _SLICE_SECONDS
        for versions, _, caught_up in self._batches:
            self.is_loaded = caught_up
            self._replica.add(versions, datetime.now(UTC))
            self.revision += any(not isinstance(record, Comment) or record.status for record, _ in versions)
            if (self.is_loaded and not versions) or time.monotonic() >= deadline:
                break
        return self.is_loaded, self.revision

    def ask(self, method: Callable[..., Any], *arguments: object) -> Any:
        self.catch_up()
        return method(self._replica, *arguments)

    def explain(self, event: str | None, question: Question) -> list[Explanation]:
        while not self.catch_up()[0]:
            pass
        return self._replica.explain(event, question, self.storage.current(ALL_KINDS))
