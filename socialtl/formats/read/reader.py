"""The records in a file of any supported format, which is recognised from its content."""

import codecs
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from socialtl.errors import BadRecordError
from socialtl.formats.read.gzip import check_end, unpacked
from socialtl.formats.read.importers.registry import imported, read_xml
from socialtl.formats.read.json import json_values
from socialtl.formats.read.results import DOCUMENT_BYTES, Alias, Found, Place, ReadOptions, Remark, Skipped, check_size
from socialtl.formats.read.tables import read_table, read_toml
from socialtl.formats.read.validation import imported_record, native_record, written_record
from socialtl.records import Record, limits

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
    """Everything found, in order, with its place. A fault comes as a result, and is never raised."""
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
    encoding = options.encoding or json.detect_encoding(head)
    if recoded := options.encoding is not None or encoding != "utf-8":
        stream = _as_utf8(stream, encoding)
    head = stream.peek().lstrip()
    suffix = options.name.lower().removesuffix(".gz").rpartition(".")[2]
    if not head:
        return iter(())
    if suffix in ("jsonl", "ndjson"):
        return _read_json(stream, options)
    if _WEB_PAGE.match(head):
        raise BadRecordError("this is a web page, not a feed or an export")
    if head.startswith(b"<"):
        found = read_xml(_whole(stream), options, "utf-8" if recoded else None)
        return ((place, result_of(item, options)) for place, item in found)
    if suffix == "toml" or (not head.startswith(b"{") and _TOML_TABLE.search(head)):
        return _read_text(stream, options, read_toml)
    if head.startswith(b"{") or (suffix not in ("csv", "tsv") and _JSON.search(head)):
        return _read_json(stream, options)
    return _read_text(stream, options, read_table)


def _whole(stream: io.BufferedReader) -> bytes:
    return check_size(stream.read(DOCUMENT_BYTES + 1))


def _as_utf8(stream: io.BufferedReader, encoding: str) -> io.BufferedReader:
    if codecs.lookup(encoding).name in ("utf-8", "utf-8-sig"):
        stream.read(3 if stream.peek().startswith(codecs.BOM_UTF8) else 0)
        return stream
    try:
        return unpacked(io.BytesIO(_whole(stream).decode(encoding).removeprefix("\ufeff").encode()))
    except UnicodeError:
        raise BadRecordError(f"not valid {encoding}: name the file's encoding with --encoding") from None


def _read_text(
    stream: io.BufferedReader, options: ReadOptions, read: Callable[[str, ReadOptions], Iterator[tuple[Place, Result]]]
) -> Iterator[tuple[Place, Result]]:
    from bs4.dammit import UnicodeDammit

    decoded = UnicodeDammit(_whole(stream), ["utf-8", "windows-1252", "iso-8859-1"])
    yield from read(decoded.unicode_markup or "", options)
    if decoded.original_encoding != "utf-8":
        yield 0, Remark(f"not UTF-8, so it was read as {decoded.original_encoding}; --encoding names another")


def _read_json(stream: io.BufferedReader, options: ReadOptions) -> Iterator[tuple[Place, Result]]:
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
        elif (found := imported(item, options.name)) is None:
            yield _native(item, options)
        else:
            yield from (result_of(one, options) for one in found)


def _native(value: Any, options: ReadOptions) -> Record | BadRecordError:
    result = native_record(value, options.kind)
    return written_record(value, options) if isinstance(result, BadRecordError) and isinstance(value, dict) else result


def result_of(found: Found, options: ReadOptions) -> Result:
    return imported_record(found, options) if isinstance(found, dict) else found
