"""All that a worker is started with. It is small and picklable, so the shards' process gets it too."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from socialtl.settings import Settings
from stream.kafka.config import KafkaConfig


@dataclass(frozen=True)
class WorkerOptions:
    kafka: KafkaConfig
    settings: Settings
    model_file: Path | None
    refresh_seconds: float
    most_waiting: int
    clock_offset: timedelta

    def now(self) -> datetime:
        return datetime.now(UTC) + self.clock_offset
