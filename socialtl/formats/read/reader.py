"""The records in a file of any supported format, which is recognised from its content."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any, Literal

from socialtl.errors import BadRecordError
from socialtl.formats.read.gzip import check_end, unpacked
from socialtl.formats.read.importers.registry import imported_json, imported_xml
from socialtl.formats.read.json import json_values
from socialtl.formats.read.results import (
    DOCUMENT_BYTES,
    Alias,
    Found,
    Place,
    ReadOptions,
    Remark,
    Skipped,
    attempt,
    check_size,
)
from socialtl.formats.read.tables import read_table, read_toml
from socialtl.formats.read.validation import imported_record, written_record
from socialtl.formats.read.xml import Node, parse_xml
from socialtl.records import Record, limits, parse_record
from socialtl.text.decoding import decode

Result = Record | BadRecordError | Remark | Alias

_TOML_TABLE = re.compile(rb"(?:^|[\r\n])[ \t]*+\[\[?[ \t]*+(?:event|decision)s?[ \t]*+\]", re.I)
_JSON = re.compile(rb'\A(?:\{|\[\s*+(?:[\[\]{"\d]|\Z))|[\r\n]\{"|\A(?://|```).*+\s*+[\[{]')
_WEB_PAGE = re.compile(rb"<(?:!doctype )?html", re.I)
_BINARY = {
    b"PK\x03\x04": "a ZIP archive or a workbook: unpack it, or save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "an Office file: save the sheet as CSV",
    b"%PDF": "a PDF file, which cannot be read",
    b"BZh9": "packed with bzip2: only gzip is read",
    b"\xfd7zXZ": "packed with xz: only gzip is read",
    b"\x28\xb5\x2f\xfd": "packed with Zstandard: only gzip is read",
}


def read_records(source: io.BufferedIOBase, options: ReadOptions) -> Iterator[tuple[Place, Result]]:
    """Yield everything found, in order, with its place. A fault comes as a result, and is never raised."""
    try:
        stream = unpacked(source)
        faults = 0
        for place, result in _read(stream, options):
            if faults == limits.FAULTS:
                raise BadRecordError(f"{faults:,} faults in a row, so the rest was not read")
            faults = faults + 1 if isinstance(result, BadRecordError) and not isinstance(result, Skipped) else 0
            yield place, result
        check_end(stream)
    except BadRecordError as error:
        yield 0, error


def _read(stream: io.BufferedReader, options: ReadOptions) -> Iterator[tuple[Place, Result]]:
    head = stream.peek()
    if what := next((what for mark, what in _BINARY.items() if head.startswith(mark)), None):
        raise BadRecordError(f"this is {what}")
    # JSON is UTF-8 and XML declares its encoding, so their parsers take bytes, and JSON Lines can be streamed.
    kind = _format_of(head, options.name)
    if kind == "json" and codecs.lookup(options.encoding or "utf-8").name.startswith("utf-8"):
        yield from _read_json(stream, options)
        return
    data = check_size(stream.read(DOCUMENT_BYTES + 1))
    if kind == "xml" and not options.encoding:
        yield from _read_xml(data, None, options)
        return
    text, encoding = decode(data, options.encoding)
    if options.encoding and codecs.lookup(encoding) != codecs.lookup(options.encoding):
        raise BadRecordError(f"not valid {options.encoding}: name the file's encoding with --encoding")
    match _format_of(text[: len(head)].encode(), options.name):
        case "json":
            yield from _read_json(io.BytesIO(text.encode()), options)
        case "xml":
            yield from _read_xml(text.encode(), "utf-8", options)
        case "toml":
            yield from read_toml(text, options)
        case _ if text.strip():
            yield from read_table(text, options)
    if not options.encoding and not encoding.startswith("utf"):
        yield 0, Remark(f"not UTF-8, so it was read as {encoding}; --encoding names another")


def _format_of(head: bytes, name: str) -> Literal["json", "xml", "toml", "text"]:
    """Recognise a format from a file's first bytes and its name. Tables are `text`, and so is undecoded UTF-16."""
    suffix = name.lower().removesuffix(".gz").rpartition(".")[2]
    head = head.removeprefix(codecs.BOM_UTF8).lstrip()
    if not head or b"\0" in head[:4]:
        return "text"
    if suffix in ("jsonl", "ndjson"):
        return "json"
    if _WEB_PAGE.match(head):
        raise BadRecordError("this is a web page, not a feed or an export")
    if head.startswith(b"<"):
        return "xml"
    if suffix == "toml" or (not head.startswith(b"{") and _TOML_TABLE.search(head)):
        return "toml"
    return "json" if head.startswith(b"{") or (suffix not in ("csv", "tsv") and _JSON.search(head)) else "text"


def _read_xml(data: bytes, encoding: str | None, options: ReadOptions) -> Iterator[tuple[Place, Result]]:
    root, faults = parse_xml(data.removeprefix(codecs.BOM_UTF8), encoding)
    yield from faults
    yield from ((place, result_of(item, options)) for place, item in imported_xml(Node(root), options))


def _read_json(stream: IO[bytes], options: ReadOptions) -> Iterator[tuple[Place, Result]]:
    count = 0
    for line, value in json_values(stream):
        if line and isinstance(value, dict) and "published" in value:
            yield line, _native(value, options)
        elif isinstance(value, BadRecordError):
            yield line, value
        else:
            for result in _results(value, options):
                count += not isinstance(result, Alias | Remark)
                yield line or f" item {count}", result


def _results(value: Any, options: ReadOptions) -> Iterable[Result]:
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, BadRecordError):
            yield item
        elif (found := imported_json(item, options.name)) is None:
            yield _native(item, options)
        else:
            yield from (result_of(one, options) for one in found)


def _native(value: Any, options: ReadOptions) -> Record | BadRecordError:
    result = attempt(parse_record, value, options.kind)
    return written_record(value, options) if isinstance(result, BadRecordError) and isinstance(value, dict) else result


def result_of(found: Found, options: ReadOptions) -> Result:
    return imported_record(found, options) if isinstance(found, dict) else found
