"""Makes the topics fit for use: creates the missing ones, mends the others, and says what only an administrator can."""

from collections.abc import Iterable

from kafka import KafkaAdminClient

from socialtl.errors import SocialtlError
from stream.kafka.clients import BrokerError
from stream.kafka.config import KafkaConfig
from stream.kafka.topics.admin import Denial, alter_command, create, describe, grow, mend, partition_counts, settings_of
from stream.kafka.topics.layout import infer_layout, read_layout, write_layout
from stream.kafka.topics.rules import RulesByTopic, input_rules, internal_rules, output_rules, side_rules, webhook_rules
from stream.logs import log


class _InputCounts(dict[str, int]):
    """The input topics' partitions. A producer with rights to only some is refused when it asks for another."""

    def __missing__(self, topic: str) -> int:
        raise BrokerError(f"the topic {topic} is missing or hidden, and this user may not create it")


def ensure_inputs(admin: KafkaAdminClient, config: KafkaConfig) -> dict[str, int]:
    """Create and mend the input topics as far as a producer's rights allow, and return their partition counts."""
    denied = _create_inputs(admin, config)
    if not (counts := partition_counts(admin, config.inputs)):
        _require(denied[:1])
    _refuse_compacted(admin, config, counts)
    rules = input_rules(config)
    for topic, actual in describe(admin, counts).items():
        if actual and (denial := mend(admin, config, topic, rules[topic], actual)):
            log.warning(_explain([denial]))
    return _InputCounts(counts)


def ensure_outputs(admin: KafkaAdminClient, config: KafkaConfig) -> int:
    """Create and mend the output topics, and return the number of partitions that events are spread over."""
    return _ensure_spread(admin, config, output_rules(config), [])


def ensure_webhooks(admin: KafkaAdminClient, config: KafkaConfig) -> None:
    _require(_create_missing(admin, config, webhook_rules(config), 1))
    _require(_mend_all(admin, config, webhook_rules(config)))


def ensure_all(admin: KafkaAdminClient, config: KafkaConfig) -> int:
    """Create and mend all of a worker's topics, and return the same number as `ensure_outputs`."""
    _require(_create_inputs(admin, config))
    _refuse_compacted(admin, config, config.inputs)
    _require(_create_missing(admin, config, side_rules(config), 1))
    denied = _mend_all(admin, config, input_rules(config) | side_rules(config))
    return _ensure_spread(admin, config, output_rules(config) | internal_rules(config), denied)


def _ensure_spread(admin: KafkaAdminClient, config: KafkaConfig, wanted: RulesByTopic, denied: list[Denial]) -> int:
    """Make the spread topics fit. `denied` is reported with what is denied here, so the administrator is asked once."""
    outputs = output_rules(config)
    spread = [*outputs, *internal_rules(config)]
    layout = recorded = read_layout(config)
    if layout is None:
        # With the outputs made first, workers that start together agree, whatever --partitions each was given.
        partitions = min(partition_counts(admin, spread).values(), default=config.partitions)
        _require(_create_missing(admin, config, outputs, partitions))
        layout = infer_layout(config, partition_counts(admin, spread))
    _require(_create_missing(admin, config, wanted, layout.partitions))
    small = {topic: count for topic, count in partition_counts(admin, wanted).items() if count < layout.partitions}
    growing = [grow(admin, config, topic, count, layout.partitions) for topic, count in small.items()]
    _require([*denied, *_mend_all(admin, config, wanted), *filter(None, growing)])
    if not recorded:
        write_layout(config, layout)
        log.info("events are spread over %d partitions of each topic, from now on", layout.partitions)
    return layout.partitions


def _create_inputs(admin: KafkaAdminClient, config: KafkaConfig) -> list[Denial]:
    items = input_rules(config)
    control = {topic: items.pop(topic) for topic in [config.input_topic("control")]}
    return _create_missing(admin, config, items, config.partitions) + _create_missing(admin, config, control, 1)


def _create_missing(
    admin: KafkaAdminClient, config: KafkaConfig, wanted: RulesByTopic, partitions: int
) -> list[Denial]:
    existing = partition_counts(admin, wanted)
    admin.wait_for_topics(list(existing))  # another process may have only just made them
    creating = (create(admin, config, topic, wanted[topic], partitions) for topic in wanted if topic not in existing)
    return list(filter(None, creating))


def _mend_all(admin: KafkaAdminClient, config: KafkaConfig, wanted: RulesByTopic) -> list[Denial]:
    mending = (
        mend(admin, config, topic, wanted[topic], actual)
        if actual
        else Denial(f"the settings of the topic {topic} cannot be read: this user needs DescribeConfigs on it")
        for topic, actual in describe(admin, wanted).items()
    )
    return list(filter(None, mending))


def _refuse_compacted(admin: KafkaAdminClient, config: KafkaConfig, topics: Iterable[str]) -> None:
    """Refuse a compacted input topic. It is not mended, as its owner may rely on the compaction."""
    for topic, actual in settings_of(admin, topics).items():
        if "compact" in actual.get("cleanup.policy", ""):
            # With `delete` alone, a retention that has had no effect so far would drop the old records at once.
            kept = {"cleanup.policy": "delete", "retention.ms": "-1", "retention.bytes": "-1"}
            raise SocialtlError(
                f"the topic {topic} has cleanup.policy={actual['cleanup.policy']}, so Kafka drops records that share "
                "a key. Give another --prefix or, if nothing else relies on the compaction, run: "
                + alter_command(config, topic, kept)
            )


def _require(denied: list[Denial]) -> None:
    if denied:
        raise BrokerError(_explain(denied))


def _explain(denied: list[Denial]) -> str:
    commands = " && ".join(denial.command for denial in denied if denial.command)
    return "; ".join(denial.need for denial in denied) + (f". An administrator can run: {commands}" if commands else "")
