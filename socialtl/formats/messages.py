"""The records in one Kafka message."""

from collections.abc import Iterator

from socialtl.errors import BadRecordError
from socialtl.formats.importers.ninjs import is_ninjs, ninjs_article
from socialtl.formats.importers.values import attempt
from socialtl.formats.reading import Reading
from socialtl.formats.validation import imported_record, native_record
from socialtl.records import Kind, Record
from socialtl.records.codec import split_message


def decode_message(payload: bytes | None, kind: Kind) -> Iterator[Record | BadRecordError]:
    """One result for each value in the message, in order. `kind` is what the topic implies."""
    if not payload or payload.isspace():
        yield BadRecordError("the message is null" if payload is None else "the message is empty")
        return
    for value in split_message(payload):
        if kind == "article" and isinstance(value, dict) and "published" not in value and is_ninjs(value):
            found = attempt(ninjs_article, value)
            yield found if isinstance(found, BadRecordError) else imported_record(found, Reading())
        else:
            yield native_record(value, kind)
