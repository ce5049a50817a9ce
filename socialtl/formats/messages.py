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
        try:
            yield _decode(value, kind)
        except Exception as error:  # the topic keeps the record for ever, so it must never stop a reader
            yield BadRecordError(f"decoding failed with {type(error).__name__}")


def _decode(value: object, kind: Kind) -> Record | BadRecordError:
    if kind == "article" and isinstance(value, dict) and "published" not in value and is_ninjs(value):
        found = attempt(ninjs_article, value)
        return found if isinstance(found, BadRecordError) else imported_record(found, Reading())
    return native_record(value, kind)
