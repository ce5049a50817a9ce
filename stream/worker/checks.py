"""What a worker makes sure of before it starts."""

from kafka import KafkaAdminClient

from socialtl.errors import SocialtlError
from stream.kafka.config import KafkaConfig
from stream.kafka.offsets import committed_offsets, end_offsets, first_offsets, offset_notes
from stream.kafka.topics.admin import partition_counts
from stream.kafka.upgrade import is_prepared
from stream.logs import fields, log


class LostTableError(SocialtlError):
    def __init__(self, config: KafkaConfig, topic: str) -> None:
        super().__init__(
            f"the topic {topic} has been deleted or emptied, so the workers of {config.workers} have lost records that "
            "they had read. Nothing published has changed. Start all workers with a new --group, and they read the "
            "input again. If input has expired, follow the steps for a purge, whose `socialtl export` keeps what the "
            "other tables hold"
        )


def require_tables(admin: KafkaAdminClient, config: KafkaConfig) -> None:
    """Refuse to start a group that has read records and lost its tables. Call it before missing topics are made."""
    read = {place.topic for place, offset in committed_offsets(admin, config.workers).items() if offset > 0}
    sources = {
        config.internal("routes-changelog"): config.internal("by-article"),
        config.internal("items-changelog"): config.internal("by-event"),
    }
    present = partition_counts(admin, sources)
    for topic, source in sources.items() if read else ():
        if topic not in present or (source in read and not any(end_offsets(admin, [topic]).values())):
            raise LostTableError(config, topic)
    if any(offset_notes(admin, config.settled).values()) and not is_prepared(config):  # release 0.1 left no notes
        raise LostTableError(config, config.internal("removals"))


def check_input(admin: KafkaAdminClient, config: KafkaConfig, accept_missing: bool) -> None:
    """Refuse to start a new group on expired input, as it lacks what the old one kept. One with tables carries on."""
    committed, firsts = committed_offsets(admin, config.workers), first_offsets(admin, config.inputs)
    missed = sorted({place.topic for place, first in firsts.items() if first > max(committed.get(place, 0), 0)})
    if not missed:
        return
    has_tables = any(end_offsets(admin, [config.internal("items-changelog")]).values())
    if not has_tables and not accept_missing and any(end_offsets(admin, [config.output("timeline")]).values()):
        raise SocialtlError(
            f"records that the workers of {config.workers} never read are gone from {', '.join(missed)}. Start the "
            "group that read them, or give --accept-missing-input: published days are then kept as they are, and "
            "their other items and expired takedowns are lost"
        )
    log.warning("input has expired that these workers may not have read", extra=fields(topics=missed))
