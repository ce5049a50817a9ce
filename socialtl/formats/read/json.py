"""Reads the values in a JSON document or in JSON Lines."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

from socialtl.errors import BadRecordError
from socialtl.formats.read.json_recovery import JsonRecovery, is_envelope
from socialtl.formats.read.results import DOCUMENT_BYTES, DOCUMENT_PARTS, check_size

_BLOCK_BYTES = 2**20
_BETWEEN_DOCUMENTS = re.compile(rb"(?<=\n[}\]])\s*+(?=[{\[])")  # as `jq` prints several

_LINE_BREAK = re.compile(rb"\r\n?|\n")


def json_values(stream: IO[bytes]) -> Iterator[tuple[int, Any]]:
    """Yield each value with its line. A line that is not JSON comes as its error. A whole document has line 0."""
    blocks = _blocks(stream)
    held: list[bytes] = []
    size = 0
    for block in blocks:
        held.append(block)
        size += len(block)
        if size > DOCUMENT_BYTES or (len(held) == 1 and _starts_as_lines(block)):
            break
    else:
        whole = b"".join(held)
        recovery = JsonRecovery(len(whole), DOCUMENT_PARTS)
        documents = [_value(part, recovery) for part in _BETWEEN_DOCUMENTS.split(whole, DOCUMENT_PARTS)]
        if not any(isinstance(value, BadRecordError) for value in documents) or not _has_record_lines(whole):
            yield from ((0, _explained(value)) for value in documents + recovery.inner_faults)
            return
    if size > DOCUMENT_BYTES and not any(map(_has_record_lines, held)):
        check_size(b"".join(held))
    number = 0
    for block in chain(held, blocks):
        recovery = JsonRecovery(len(block), DOCUMENT_PARTS)
        for line in block.splitlines():
            number += 1
            if line and not line.isspace():
                value = _value(line, recovery) if len(line) <= DOCUMENT_BYTES else _too_long()
                yield number, value if isinstance(value, dict) else _explained(value, "line 1 column")
                if recovery.inner_faults:
                    yield from ((number, _explained(fault)) for fault in recovery.inner_faults)
                    recovery.inner_faults.clear()


def _value(data: bytes, recovery: JsonRecovery) -> Any:
    value = recovery.value(data)
    if not is_envelope(value):
        return value
    recovery.inner_faults.clear()  # they are in the payload, where they will be met
    return unwrapped(value, recovery)


def _blocks(stream: IO[bytes]) -> Iterator[bytes]:
    """Yield whole lines, many at a time. Of a line past the limit, only enough is kept to show that."""
    block = stream.read(_BLOCK_BYTES).removeprefix(BOM_UTF8)
    while block:
        rest = end = stream.readline(DOCUMENT_BYTES + 1)
        while end and not end.endswith(b"\n"):
            end = stream.readline(_BLOCK_BYTES)
        yield block + rest
        block = stream.read(_BLOCK_BYTES)


def _too_long() -> BadRecordError:
    return BadRecordError(f"the line is longer than {DOCUMENT_BYTES >> 20} MiB")


def _starts_as_lines(block: bytes) -> bool:
    first, _, rest = block.lstrip().partition(b"\n")
    return bool(rest.strip()) and isinstance(JsonRecovery(0, DOCUMENT_PARTS).strict(first), dict | list)


def _has_record_lines(data: bytes) -> bool:
    return any(map(is_braced, filled_lines(data)))


def _explained(value: Any, position: str = "column") -> Any:
    if isinstance(value, list):
        return [_explained(item) if isinstance(item, BadRecordError) else item for item in value]
    if not isinstance(value, BadRecordError):
        return value
    if "UTF-8" in str(value):
        return BadRecordError("not valid UTF-8: name the file's encoding, as in --encoding cp1252")
    return BadRecordError(str(value).replace(position, "column"))


def filled_lines(data: bytes) -> Iterator[bytes]:
    """Yield the lines that are not blank."""
    start = 0
    while start < len(data):
        end = found.end() if (found := _LINE_BREAK.search(data, start + _BLOCK_BYTES)) else len(data)
        yield from filter(bytes.strip, data[start:end].splitlines())
        start = end


def is_braced(line: bytes) -> bool:
    """Return whether the line is meant as one JSON object."""
    return line.startswith(b"{") and line.rstrip().endswith(b"}")


def unwrapped(envelope: dict[str, Any], recovery: JsonRecovery) -> Any:
    """Return the payload. A connector that reads lines of text gives a record as a string."""
    value = envelope["payload"]
    if isinstance(value, str) and value.lstrip().startswith("{"):
        return recovery.value(value.encode())
    return BadRecordError("the message is null") if value is None else value
