"""The settings that each topic should have."""

from typing import Literal, NamedTuple

from stream.kafka.config import KafkaConfig

HOUR = 3_600_000
DAY = 24 * HOUR


class TopicSetting(NamedTuple):
    value: str
    on_topic: bool  # and not just the broker's default


class TopicRule(NamedTuple):
    """Records can be lost while a `needed` rule is broken. The others give way to the broker."""

    value: int | str
    how: Literal["exactly", "at least", "at most", "unless set"] = "exactly"
    needed: bool = True

    def is_met(self, setting: TopicSetting | None) -> bool:
        if setting is None:  # a broker hides its defaults from some users, and a larger one must not be lowered
            return self.how == "at least"
        if self.how == "at least":
            return int(setting.value) >= int(self.value)
        if self.how == "at most":
            return int(setting.value) <= int(self.value)
        return setting.value == str(self.value) or (self.how == "unless set" and setting.on_topic)


TopicRules = dict[str, TopicRule]
RulesByTopic = dict[str, TopicRules]

_ROOMY = {"max.message.bytes": TopicRule(1_048_576, "at least")}
_FOR_EVER = _ROOMY | {"cleanup.policy": TopicRule("delete")}
_FOR_EVER |= dict.fromkeys(("retention.ms", "retention.bytes"), TopicRule(-1))
# These bound how long removed text stays on the broker's disk.
_HOURLY = TopicRule(HOUR, "at most", needed=False)
_COMPACTED = _ROOMY | {
    "cleanup.policy": TopicRule("compact"),  # `compact,delete` would drop whatever has not changed lately
    "segment.ms": _HOURLY,
    "min.compaction.lag.ms": _HOURLY,  # first, as Kafka refuses a greatest lag that is below the least
    "max.compaction.lag.ms": _HOURLY,
}


def input_rules(config: KafkaConfig) -> RulesByTopic:
    control = _FOR_EVER | {"message.timestamp.type": TopicRule("LogAppendTime")}
    items = control | {
        "retention.ms": TopicRule(config.retention_days * DAY if config.retention_days else -1, "unless set"),
        "retention.bytes": TopicRule(-1, "unless set"),
    }
    return {topic: control if kind == "control" else items for topic, kind in config.inputs.items()}


def output_rules(config: KafkaConfig) -> RulesByTopic:
    published = _COMPACTED | {"delete.retention.ms": TopicRule(30 * DAY, "at least", needed=False)}
    return {config.output(name): published for name in ("timeline", "desk", "seals")}


def webhook_rules(config: KafkaConfig) -> RulesByTopic:
    return {config.output("webhooks"): _COMPACTED}


def internal_rules(config: KafkaConfig) -> RulesByTopic:
    """Return the rules of the internal topics that events and routes are spread over."""
    # Workers delete what they have read. Expiry by age could lose records while they are stopped.
    queue = _FOR_EVER | {"segment.ms": _HOURLY}
    # A worker that is reading its table back must not miss the tombstone of a chunk that it has just read.
    table = _COMPACTED | {"delete.retention.ms": TopicRule(DAY, "at least", needed=False)}
    queues = {config.internal("by-article"): queue, config.internal("by-event"): queue}
    return queues | {config.internal("routes-changelog"): table, config.internal("items-changelog"): table}


def side_rules(config: KafkaConfig) -> RulesByTopic:
    """Return the rules of the workers' other topics, which need only one partition."""
    week, month = (_ROOMY | {"retention.ms": TopicRule(days * DAY, "unless set", needed=False)} for days in (7, 30))
    return {
        config.internal("removals"): _FOR_EVER | {"segment.ms": _HOURLY},
        config.output("scores"): week | {"cleanup.policy": TopicRule("delete")},  # its messages have no key
        config.output("dead-letters"): month,
    }
