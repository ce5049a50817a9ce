"""Reads the state of a deployment from its topics and offsets, with how long erased text can stay there."""

import math
from typing import Any

from kafka import KafkaAdminClient

from stream.kafka.config import KafkaConfig
from stream.kafka.offsets import end_offsets, first_offsets, lag, running_workers
from stream.kafka.topics.admin import partition_counts, settings_of
from stream.kafka.topics.rules import DAY, HOUR, internal_rules, output_rules

_NEVER = 100 * 365 * DAY  # brokers write "never" as one huge number or another


def read_status(admin: KafkaAdminClient, config: KafkaConfig) -> dict[str, Any]:
    behind, dead = lag(admin, config), [config.output("dead-letters")]
    return {
        "workers_running": running_workers(admin, config),
        "lag": sum(behind.values()),
        "lag_by_topic": behind,
        "dead_letters": sum(end_offsets(admin, dead).values()) - sum(first_offsets(admin, dead).values()),
        "erasure_hours": erasure_hours(admin, config),
    }


def erasure_hours(admin: KafkaAdminClient, config: KafkaConfig) -> float | None:
    """Return how long erased text can stay while workers run. None if there is no bound, or none can be read."""
    rules = output_rules(config) | internal_rules(config)
    longest = max(
        (
            _milliseconds(settings, compacted=rules[topic]["cleanup.policy"].value == "compact")
            for topic, settings in settings_of(admin, partition_counts(admin, rules)).items()
        ),
        default=math.inf,
    )
    return math.ceil(longest * 100 / HOUR) / 100 if longest < _NEVER else None


def _milliseconds(settings: dict[str, str], *, compacted: bool) -> float:
    segment = float(settings.get("segment.ms", math.inf))
    if not compacted:  # a worker deletes what it has read, but the disk keeps the segment that is being written
        return segment
    if "compact" not in settings.get("cleanup.policy", ""):
        return math.inf
    least = float(settings.get("min.compaction.lag.ms", 0))
    greatest = float(settings.get("max.compaction.lag.ms", math.inf))
    # A segment takes writes for this long. A worker closes it once it has then been idle for `segment.ms`.
    written_for = min(segment, greatest)
    return max(written_for + segment, written_for + least, greatest)


def erasure_in_words(hours: float | None) -> str:
    if hours is None:
        return "no known limit"
    number, unit = (round(hours / 24, 1), "day") if hours > 48 else (hours, "hour")
    return f"within about {number:g} {unit}{'' if number == 1 else 's'}"
