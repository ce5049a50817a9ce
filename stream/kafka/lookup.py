"""Finds the current copy of a record in the input topics."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from socialtl.engine.copies import Copy, rank
from socialtl.records import Article, Comment, Event, Kind
from stream.kafka.config import KafkaConfig
from stream.kafka.inputs import read_copies

Found = TypeVar("Found", Article, Comment, Event)
_KINDS: dict[type, Kind] = {Article: "article", Comment: "comment", Event: "control"}


def newest(config: KafkaConfig, shape: type[Found], wanted: Callable[[Found], bool]) -> dict[str, Found]:
    """By id, the newest of the copies that are wanted."""
    copies: Iterable[Copy[Found]] = (
        Copy(record, arrival)
        for record, arrival in read_copies(config, [_KINDS[shape]])
        if isinstance(record, shape) and wanted(record)
    )
    return {copy.record.id: copy.record for copy in sorted(copies, key=rank)}
