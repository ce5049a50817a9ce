"""All that a worker is started with. It is small and picklable, so the shards' process gets it too."""

from dataclasses import dataclass

from stream.kafka.config import KafkaConfig
from stream.shard import ShardOptions


@dataclass(frozen=True)
class WorkerOptions(ShardOptions):
    kafka: KafkaConfig
    most_waiting: int
