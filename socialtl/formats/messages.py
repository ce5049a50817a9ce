"""The records in one Kafka message."""

from collections.abc import Iterator

from socialtl.errors import BadRecordError
from socialtl.records import Kind, Record, parse_record
from socialtl.records.codec import split_message


def decode_message(payload: bytes | None, kind: Kind) -> Iterator[Record | BadRecordError]:
    """One result for each value in the message, in order. `kind` is what the topic implies."""
    if not payload or payload.isspace():
        yield BadRecordError("the message is null" if payload is None else "the message is empty")
        return
    for value in split_message(payload):
        try:
            yield parse_record(value, kind)
        except BadRecordError as error:
            yield error
