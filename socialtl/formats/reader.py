"""The records in a file."""

from collections.abc import Iterator
from typing import BinaryIO

from socialtl.errors import BadRecordError
from socialtl.records import Kind, Record, parse_record
from socialtl.records.codec import parse_json


def read_records(stream: BinaryIO, kind: Kind, toml: bool) -> Iterator[tuple[int, Record | BadRecordError]]:
    import tomllib

    values = (
        enumerate(tomllib.loads(stream.read().decode("utf-8-sig")).get("event", []), 1)
        if toml
        else ((number, parse_json(line)) for number, line in enumerate(stream, 1) if line.strip())
    )
    for number, value in values:
        try:
            yield number, parse_record(value, kind)
        except BadRecordError as error:
            yield number, error
