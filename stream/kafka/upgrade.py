"""What is done once for each group, before its first worker of this release reads anything."""

from collections.abc import Iterator

from socialtl.engine.store import Decisions, Journal, key_of, read_versions, version_lines, without_name
from socialtl.formats.read import attempt, message_values
from socialtl.records import Decision, Notice, Record, Version, parse_record
from socialtl.records.versions import only
from stream.kafka.changelogs import stored_lines
from stream.kafka.clients import open_consumer, read_spans, read_topics, whole_spans
from stream.kafka.config import KafkaConfig
from stream.kafka.documents import current, read_build_info
from stream.kafka.inputs import InputDecoder
from stream.kafka.publisher import Publisher
from stream.tables import bundled

_MARKER = b"whole"  # the key of a message in the group's removals topic, which says that this has been done


def is_prepared(config: KafkaConfig) -> bool:
    return any(message.key == _MARKER for message in read_topics(config, [config.internal("removals")]))


def prepare_group(config: KafkaConfig) -> None:
    """Carry over what release 0.1 had accepted and this one would miss. Doing it twice does no harm.

    Removals that it left in its queues, or took for events as they had no `type`, go to the removals topic. It took a
    decision with a stray field for one on the whole event, and those in force are sent again with no such field.
    """
    queues = read_topics(config, [config.internal("by-event"), config.internal("by-article")])
    queued = [version for message in queues if not message.key for version in read_versions(message.value)]
    control = list(_control_as_it_was_read(config))
    notices = set(only([*queued, *(version for version, _ in control)], Notice))
    with Publisher(config) as publisher:
        if any(is_refused for _, is_refused in control):
            publisher.send(_refused_but_in_force(config, control, {version.arrival for version in queued}))
        for bundle in bundled(version_lines(notices)):
            publisher.send_message(config.internal("removals"), 0, bundle)
        publisher.flush()
        publisher.send_message(config.internal("removals"), 0, b"", key=_MARKER)


def _refused_but_in_force(
    config: KafkaConfig, control: list[tuple[Version[Record], bool]], queued: set[int]
) -> list[Decision]:
    accepted = queued | {key_of(line) for line in stored_lines(config) if b'{"type":"decision"' in line}
    # A new group cannot see what the old one accepted, but it can see that an event has been taken down.
    build_info = read_build_info(config)
    is_new_group = not any(stored_lines(config)) and build_info and build_info.release == "0.1"
    published = {change.event for change in current(config, ("entry",))}
    known = {change.event for change in current(config, ("overview",))}
    decisions, refused = Decisions(Journal(kept=False)), []
    for (record, arrival), is_refused in control:
        if not isinstance(record, Decision):
            continue
        took_effect = is_new_group and record.action in ("veto", "erase") and record.event in known - published
        if not is_refused or arrival in accepted or took_effect:
            decisions.add(Version(without_name(record), arrival))
            refused += [record] if is_refused else []
    return [one for one in refused if one in decisions.in_force(one.event)]


def _control_as_it_was_read(config: KafkaConfig) -> Iterator[tuple[Version[Record], bool]]:
    """Yield each record of the control topic, and whether this release refuses it."""
    decoder = InputDecoder(config)
    with open_consumer(config) as consumer:
        for message in read_spans(consumer, whole_spans(consumer, [config.input_topic("control")])):
            values = message_values(message.value or b"")
            for (record, arrival), value in zip(decoder.decode(message, message.timestamp), values, strict=False):
                if isinstance(record, Record):
                    yield Version(record, arrival), False
                elif isinstance(value, dict):
                    known = {name: one for name, one in value.items() if name in Decision.__slots__ and one is not None}
                    if isinstance(accepted := attempt(parse_record, known, "control"), Decision):
                        yield Version(accepted, arrival), True
