"""Reads a Kafka message: one record, an array or one a line, bare or as Schema Registry or Connect wraps them."""

import re
from collections.abc import Iterator
from itertools import count, islice
from typing import Any

from socialtl.errors import BadRecordError
from socialtl.formats.read.importers.registry import imported_articles
from socialtl.formats.read.json import filled_lines, is_braced, unwrapped
from socialtl.formats.read.json_recovery import JsonRecovery, is_envelope, is_record
from socialtl.formats.read.live_blogs import native_parts
from socialtl.formats.read.reader import results_of
from socialtl.formats.read.results import ReadOptions, Skipped, attempt
from socialtl.records import Kind, Record, limits, parse_record
from socialtl.records.codec import parse_json

_MOST_SCHEMA_BYTES = 2**20  # of a key or a null, with Connect's schema around it
_EDGE_BYTES = 64
_FURTHER_RECORDS = 2**20  # above `limits.MESSAGE_VALUES`
_WHOLE_FLOAT = re.compile(rb"-?\d+\.0")

PREFIX_BYTES = 5  # Schema Registry's: a zero, and the schema's id
_JSON_AFTER_PREFIX = re.compile(rb'\0.{4}\s*+(?:\{\s*+["}]|\[\s*+[{\]]|null\s*+\Z)', re.S)
_OPENS_ARRAY = re.compile(rb"(?:\xef\xbb\xbf)?\s*+\[")
_ALONE_ON_ITS_LINE = re.compile(rb"[ \t]*+[\r\n]\s*+\{[^\r\n]*+[\r\n]\s*+")


def decode_message(payload: bytes | None, kind: Kind) -> Iterator[Record | BadRecordError]:
    """Yield the results of each value in the message, in order. `kind` is what the topic implies."""
    return (result for _, result in indexed_results(payload, kind))


def indexed_results(payload: bytes | None, kind: Kind) -> Iterator[tuple[int, Record | BadRecordError]]:
    """Yield each result with its index, which is stored as part of its arrival.

    That is the place of its value. A value's further records, such as a blog's posts, are numbered after all places.
    """
    faults, further = 0, count(_FURTHER_RECORDS)
    for index, value in enumerate(message_values(payload)):
        if faults >= limits.FAULTS:
            yield index, Unread(f"the message holds {faults:,} faults, and the rest was not read")
            return
        try:
            results = [value] if isinstance(value, BadRecordError) else _decode(value, kind)
        except Exception as error:  # the topic keeps the record for ever, so it must never stop a reader
            results = [BadRecordError(f"decoding failed with {type(error).__name__}")]
        for number, result in enumerate(results):
            is_error = isinstance(result, BadRecordError)
            faults += is_error and not isinstance(result, Gap)
            yield next(further) if number and not is_error else index, result


def _decode(value: object, kind: Kind) -> list[Record | BadRecordError]:
    if kind != "article" or not isinstance(value, dict):
        return [attempt(parse_record, value, kind)]
    if "published" in value or not (found := imported_articles(value)):
        results = [attempt(parse_record, one, kind) for one in native_parts(value)]
    else:
        imported = (result for one in found for result in results_of(one, ReadOptions()))
        results = [result for result in imported if isinstance(result, Record | BadRecordError)]
    return results[:1] + [result for result in results[1:] if not isinstance(result, Skipped)]


def is_null(payload: bytes | None) -> bool:
    """Return whether the value is Kafka's null or JSON's, with or without a schema's prefix or envelope."""
    if payload is None:
        return True
    # An envelope has two fields, so a null payload lies near one of its ends.
    edges = payload[:_EDGE_BYTES] + payload[-_EDGE_BYTES:]
    if edges.find(b"null") < 0 or len(payload) > _MOST_SCHEMA_BYTES:
        return False
    return (len(payload) <= _EDGE_BYTES or b'"payload"' in edges) and _bare(payload) is None


def key_id(key: bytes | None) -> str | None:
    """Return the id that a key names: as plain text, a JSON string or number, or an object with one such field."""
    if not key or len(key) > _MOST_SCHEMA_BYTES or key == b"null":
        return None
    if key[0] in b'\0{" \t\r\n' or (key[-1] == ord("0") and _WHOLE_FLOAT.fullmatch(key)):
        value = _bare(key)
        if key[0] == 0 or not isinstance(value, BadRecordError):
            return _as_id(next(iter(value.values())) if isinstance(value, dict) and len(value) == 1 else value)
    try:
        return _as_id(key.decode())
    except UnicodeDecodeError:
        return None


def _bare(data: bytes) -> object:
    value = parse_json(data[PREFIX_BYTES:] if data[0] == 0 else data)
    return value["payload"] if is_envelope(value) else value


def _as_id(value: object) -> str | None:
    if type(value) is not str:
        if type(value) not in (int, float):
            return None
        value = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    name = value.strip()
    return name if 0 < len(name) <= limits.ID_CHARACTERS else None


class Unread(BadRecordError):
    """An error that gives up the rest of a message. It gets a dead letter however many came before."""


class Gap(BadRecordError):
    """A place that holds no record and no fault, so it needs no dead letter.

    A record that is alone on its line has that line's index, which is stored as part of its arrival. A gap stands for
    an earlier line that holds no record: an opening bracket, or a schema id that has a line break among its bytes.
    """


def message_values(payload: bytes | None) -> Iterator[Any]:
    """Yield each value in order. One that cannot be read comes as its error."""
    if not payload or payload.isspace():
        yield BadRecordError("the message is null" if payload is None else "the message is empty")
        return
    if len(payload) > limits.UNPACKED_BYTES:
        yield Unread(f"the message is larger than {limits.UNPACKED_BYTES >> 20} MiB unpacked, and was not read")
        return
    if _JSON_AFTER_PREFIX.match(payload):
        yield from (Gap("a schema id") for _ in list(filled_lines(payload[:PREFIX_BYTES] + b"{"))[1:])
        payload = payload[PREFIX_BYTES:]
    recovery = JsonRecovery(len(payload), limits.JSON_PARTS)
    for index, value in enumerate(_values(payload, recovery)):
        if index == limits.MESSAGE_VALUES:
            yield Unread(f"the message holds more than {index:,} values, and the rest was not read")
            return
        yield unwrapped(value, recovery) if is_envelope(value) else value


def is_array(payload: bytes) -> bool:
    return bool(_OPENS_ARRAY.match(payload))


def _values(data: bytes, recovery: JsonRecovery) -> Iterator[Any]:
    whole = recovery.strict(data)
    if not isinstance(whole, BadRecordError):
        return _listed(whole)
    if is_array(data):
        if (items := recovery.parts(data, b"[]")) is not None:
            return map(recovery.item, items) if recovery.is_dense(data) else _items_by_line(items, recovery)
    elif any(is_record(recovery.strict(line)) for line in _braced_lines(data)):
        return map(recovery.value, filled_lines(data))
    elif (value := recovery.rescued(data, whole)) is not whole:
        return _listed(value)
    if any(_braced_lines(data)):
        return map(recovery.value, filled_lines(data))
    if data[0] == 0 and len(data) >= PREFIX_BYTES:
        whole = BadRecordError(
            "not JSON: after Schema Registry's prefix comes Avro, Protobuf or other binary data. Send JSON instead"
        )
    return iter([whole])


def _listed(value: Any) -> Iterator[Any]:
    if is_envelope(value) and isinstance(value["payload"], list):
        value = value["payload"]
    if value is None:
        value = BadRecordError("the message is null")
    return iter(value if isinstance(value, list) else [value])


def _braced_lines(data: bytes) -> Iterator[bytes]:
    lines = islice(filled_lines(data), limits.FAULTS)
    return filter(is_braced, (line.removeprefix(b"\xef\xbb\xbf").lstrip() for line in lines))


def _items_by_line(items: list[bytes], recovery: JsonRecovery) -> Iterator[Any]:
    index = line = 0  # the line of the bracket or comma before the item, not counting blank ones
    for item in items:
        if _ALONE_ON_ITS_LINE.fullmatch(item):
            yield from (Gap("a line of an array") for _ in range(index, line + 1))
            index = max(index, line + 1)
        yield recovery.item(item)
        index += 1
        line += sum(1 for _ in filled_lines(b",%b," % item)) - 1
