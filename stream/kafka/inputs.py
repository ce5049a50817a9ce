"""Reads the records in the input topics, each with its arrival, and the current definitions among them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import TypeVar

from kafka import TopicPartition

from socialtl.engine.desk import redefinition
from socialtl.engine.routing import TimeSpan
from socialtl.errors import BadRecordError, UsageError
from socialtl.formats.read import indexed_results, is_null, key_id
from socialtl.records import Article, Comment, Decision, Entry, Event, Item, Kind, Notice, Position, Record, Version
from socialtl.records.items import FINAL
from socialtl.records.versions import items_in, only, rank, updated_key
from stream.kafka.clients import Message, open_consumer, read_spans, whole_spans
from stream.kafka.config import KINDS, KafkaConfig
from stream.kafka.documents import current

Decoded = Iterator[tuple[Record | BadRecordError, int]]

Found = TypeVar("Found", Article, Comment, Event)


class InputDecoder:
    """Decodes input messages. Give it each partition's messages in order.

    A message arrives at the latest timestamp in its partition so far. Order there is then by offset, even where
    producers have set the timestamps.
    """

    def __init__(self, config: KafkaConfig) -> None:
        self._config, self._kinds = config, config.inputs
        self.times: dict[tuple[str, int], int] = {}

    def start_at(self, firsts: Mapping[TopicPartition, tuple[int, int]]) -> None:
        """Prepare to read from the middle of partitions, given the first offset and timestamp of each."""
        self.times |= dict.fromkeys(firsts, 0)
        if not (wanted := {place: max(time, 0) + 1 for place, (offset, time) in firsts.items() if offset}):
            return
        with open_consumer(self._config) as consumer:
            later = consumer.offsets_for_times(wanted)
            spans = {place: range(found.offset, firsts[place][0]) for place, found in later.items() if found}
            for message in read_spans(consumer, {place: span for place, span in spans.items() if span}):
                self.time_of(message, message.timestamp)

    def time_of(self, message: Message, milliseconds: int) -> int:
        place = message.topic, message.partition
        time = self.times[place] = max(milliseconds, self.times.get(place, 0))
        return time

    def decode(self, message: Message, milliseconds: int) -> Decoded:
        """Yield each record of a message, or why it is refused, with its arrival."""
        kind = self._kinds[message.topic]
        time, topic = self.time_of(message, milliseconds), KINDS.index(kind)
        for place, record in _records(kind, message.key, message.value):
            yield record, Position(time, message.partition, message.offset, place, topic).arrival()


def _records(kind: Kind, key: bytes | None, value: bytes | None) -> Iterator[tuple[int, Record | BadRecordError]]:
    item_id = key_id(key) if key else None
    if item_id and kind != "control" and is_null(value):
        yield 0, Notice(type=kind, id=item_id, status="withheld" if kind == "article" else "rejected", keyed=True)
        return
    for place, record in indexed_results(value, kind):
        if item_id and isinstance(record, Item) and record.id == item_id:
            object.__setattr__(record, "keyed", True)  # it is fresh and unshared, and this is far cheaper than a copy
        yield place, record


def read_input_versions(
    config: KafkaConfig, kinds: Iterable[Kind] = KINDS, window: TimeSpan | None = None
) -> Iterator[Version[Record]]:
    """Yield the good records that the topics hold now, one topic after another."""
    decoder = InputDecoder(config)
    with open_consumer(config) as consumer:
        for kind in kinds:
            spans = whole_spans(consumer, [config.input_topic(kind)])
            if window and spans:
                firsts = consumer.offsets_for_times(dict.fromkeys(spans, window.since))
                spans = {one: range(firsts[one].offset, span.stop) for one, span in spans.items() if firsts[one]}
            for message in read_spans(consumer, spans):
                if window and decoder.time_of(message, message.timestamp) > window.until:
                    continue
                # An article on another topic says that it is one, so most messages there need no decoding.
                if window and window.articles_only and kind != "article" and b'"article"' not in (message.value or b""):
                    continue
                for record, arrival in decoder.decode(message, message.timestamp):
                    if not isinstance(record, BadRecordError):
                        yield Version(record, arrival)


def items_among(versions: Iterable[Version[Record]]) -> Iterator[Version[Item]]:
    """Yield the articles and comments that a router would be given, for a backfill."""
    return (version for version in items_in(versions) if version.record.status not in FINAL)


def read_decisions(config: KafkaConfig) -> list[Decision]:
    """Return every decision on the control topic, in order of arrival."""
    found = only(read_input_versions(config, ["control"]), Decision)
    return [decision for decision, _ in sorted(found, key=lambda version: version.arrival)]


def expired_inputs(config: KafkaConfig) -> list[str]:
    """Return the input topics that have lost their first records."""
    with open_consumer(config) as consumer:
        spans = whole_spans(consumer, config.inputs)
    return sorted({place.topic for place, span in spans.items() if span.start > 0})


def newest(versions: Iterable[Version[Found]]) -> dict[str, Found]:
    """Return the newest version of each record, by id."""
    return {version.record.id: version.record for version in sorted(versions, key=rank)}


def definitions(config: KafkaConfig) -> dict[str, Event]:
    return newest(only(read_input_versions(config, ["control"]), Event))


def changed(stored: Event | None, given: Event, *, must_win: bool) -> Event:
    """Return the stored definition with what is given. A definition with no `updated` loses to one that has it."""
    if stored is None:
        return given
    if must_win and stored.updated:
        given = replace(given, updated=max(datetime.now(UTC), updated_key(stored.updated) + timedelta(seconds=1)))
    try:
        return given.over(stored)
    except ValueError as error:
        raise UsageError(f"wrong definition of {given.id}, with what is stored of it: {error}") from None


def redefined(config: KafkaConfig, old: Event | None, new: Event) -> list[Decision | Event]:
    def published() -> Iterator[Entry]:  # read only if review begins, since a producer may lack the right
        yield from (one.document for one in current(config, ("entry",)) if isinstance(one.document, Entry))

    return redefinition(old, new, published(), datetime.now(UTC))


def over_stored(config: KafkaConfig, records: Iterable[Record], from_options: Event) -> Iterator[Record]:
    """Yield the records, with each definition laid over the stored one."""
    stored = cache(lambda: definitions(config))  # read only if there is one, since a producer may lack the right
    for record in records:
        if isinstance(record, Event):
            old = stored().get(record.id)
            yield from redefined(config, old, changed(old, record, must_win=record is from_options))
        else:
            yield record
