"""Rebuilds timelines from the input topics, and replaces the published ones with them."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from socialtl.engine import Change, Engine
from socialtl.engine.copies import Copy, time_of
from socialtl.engine.edition import Edition
from socialtl.engine.ledger import sort_out
from socialtl.errors import SocialtlError
from socialtl.records import Decision, Notice, Record
from socialtl.records.items import HIDING
from socialtl.scoring.model import Model
from socialtl.settings import Settings
from stream.kafka.clients import open_admin
from stream.kafka.config import KafkaConfig
from stream.kafka.documents import current, to_message
from stream.kafka.inputs import read_copies, read_items
from stream.kafka.offsets import running_workers
from stream.kafka.publisher import Publisher
from stream.kafka.stamp import Stamp, read_stamp, write_stamp
from stream.kafka.topics import ensure_outputs


def engine_on_topics(
    config: KafkaConfig, settings: Settings, model: Model, only: str | None = None, input_until: datetime | None = None
) -> Engine:
    last = input_until.timestamp() * 1000 if input_until else float("inf")
    engine = Engine(
        settings,
        model,
        reread=lambda window: (copy for copy in read_items(config, window) if time_of(copy.arrival) <= last),
        only=only,
    )
    engine.add_copies(_until(read_copies(config, ("control", "article", "comment")), last))
    return engine


def _until(copies: Iterable[Copy[Record]], last: float) -> Iterator[Copy[Record]]:
    """Later removals still count: looking back must not bring up what has been taken down."""
    for copy in copies:
        if time_of(copy.arrival) <= last:
            yield copy
        else:
            yield from (one for one in sort_out([copy])[0] if _removes(one.record))


def _removes(record: Record) -> bool:
    if isinstance(record, Decision):
        return record.action in ("veto", "erase")
    return isinstance(record, Notice) and record.status in HIDING


def check_publishing(config: KafkaConfig, stamp: Stamp, only: str | None) -> None:
    with open_admin(config) as admin:
        if running_workers(admin, config):
            raise SocialtlError(f"nothing is published: the workers of {config.workers} are running. Stop them first")
    stored = read_stamp(config)
    if only and stored and stamp.differences(stored):
        raise SocialtlError("nothing is published: another model or other settings must cover all events. Drop --event")


def publish_replay(config: KafkaConfig, engine: Engine, only: str | None) -> int:
    """Gives the number of entries that were written or withdrawn. An archived event keeps its timeline."""
    stamp = Stamp.of(engine.settings, engine.model)
    check_publishing(config, stamp, only)
    with open_admin(config) as admin:
        partitions = ensure_outputs(admin, config)
    live: dict[str, Edition] = {story.event.id: Edition(story.event.id) for story in engine.stories()}
    for change in current(config):
        if only in (None, change.event):
            live.setdefault(change.event, Edition(change.event)).adopt([change])
    changes = list(_repairs(engine, live))
    with Publisher(config) as publisher:
        for change in changes:
            one = to_message(change, config, partitions)
            publisher.send_message(one.topic, one.partition, one.value, key=one.key, headers=one.headers)
        publisher.flush()
        write_stamp(publisher, config, stamp)
    return sum(change.kind == "entry" for change in changes)


def _repairs(engine: Engine, live: dict[str, Edition]) -> Iterator[Change]:
    stories = {story.event.id: story for story in engine.stories()}
    for event_id, edition in live.items():
        story = stories.get(event_id)
        if story and story.event.archived and edition.entries:
            continue
        rebuilt = story.edition if story else Edition(event_id)
        for day in sorted(edition.days() | rebuilt.days()):
            yield from edition.set_day(day, rebuilt.entries.get(day), rebuilt.notes.get(day))
        yield from edition.set_overview(story.overview() if story else None)
