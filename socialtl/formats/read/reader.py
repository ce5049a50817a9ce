"""The records in a file of any supported format, which is recognised from its content."""

import codecs
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO, Any, Literal

from socialtl.errors import BadRecordError
from socialtl.formats.read.gzip import check_end, unpacked
from socialtl.formats.read.importers.registry import imported_json, imported_xml
from socialtl.formats.read.json import json_values
from socialtl.formats.read.live_blogs import native_parts, read_page, with_posts
from socialtl.formats.read.results import (
    DOCUMENT_BYTES,
    Fields,
    Found,
    Hint,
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
from socialtl.records import Kind, Record, limits, parse_record
from socialtl.text.decoding import decode

Result = Record | BadRecordError | Remark | Hint

_TOML_TABLE = re.compile(rb"(?:^|[\r\n])[ \t]*+\[\[?[ \t]*+(?:event|decision|edit)s?[ \t]*+\]", re.I)
_JSON = re.compile(rb'\A(?:\{|\[\s*+(?:[\[\]{"\d]|\Z))|[\r\n]\{"|\A(?://|```).*+\s*+[\[{]')
_WEB_PAGE = re.compile(rb"<(?:!doctype )?html", re.I)
_OF_COMMENTS = frozenset({"article_id", "parent_id", "upvotes", "downvotes", "editors_pick"})
_OF_ARTICLES = frozenset({"title", "html", "abstract", "source", "genre", "embargoed", "part_of"})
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
    dropped: Counter[str] = Counter()
    try:
        stream = unpacked(source)
        faults = 0
        for place, result in _read(stream, replace(options, dropped=dropped)):
            if faults == limits.FAULTS:
                raise BadRecordError(f"{faults:,} faults in a row, so the rest was not read")
            faults = faults + 1 if isinstance(result, BadRecordError) and not isinstance(result, Skipped) else 0
            yield place, result
        check_end(stream)
    except BadRecordError as error:
        yield 0, error
    for name, count in dropped.items():
        yield 0, Remark(f"`{name}` is faulty in {count:,} of the records, which are kept without it")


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
    try:
        text = data.decode(options.encoding).removeprefix("\ufeff") if options.encoding else decode(data)
    except UnicodeError:
        raise BadRecordError(f"not valid {options.encoding}: name the file's encoding with --encoding") from None
    match _format_of(text[: len(head)].encode(), options.name):
        case "json":
            yield from _read_json(io.BytesIO(text.encode()), options)
        case "xml":
            yield from _read_xml(text.encode(), "utf-8", options)
        case "page":
            yield from ((0, result) for result in results_of(attempt(read_page, text, options.name), options))
        case "toml":
            yield from read_toml(text, options)
        case _ if text.strip():
            yield from read_table(text, options)
    if not options.encoding and text != data.decode(json.detect_encoding(data), "ignore"):
        yield 0, Remark("what is not UTF-8 in it was read as windows-1252; --encoding names another encoding")


def _format_of(head: bytes, name: str) -> Literal["json", "xml", "page", "toml", "text"]:
    """Recognise a format from a file's first bytes and its name. Tables are `text`, and so is undecoded UTF-16."""
    suffix = name.lower().removesuffix(".gz").rpartition(".")[2]
    head = head.removeprefix(codecs.BOM_UTF8).lstrip()
    if not head or b"\0" in head[:4]:
        return "text"
    if suffix in ("jsonl", "ndjson"):
        return "json"
    if _WEB_PAGE.match(head):
        return "page"
    if head.startswith(b"<"):
        return "xml"
    if suffix == "toml" or (not head.startswith(b"{") and _TOML_TABLE.search(head)):
        return "toml"
    return "json" if head.startswith(b"{") or (suffix not in ("csv", "tsv") and _JSON.search(head)) else "text"


def _read_xml(data: bytes, encoding: str | None, options: ReadOptions) -> Iterator[tuple[Place, Result]]:
    root, faults = parse_xml(data.removeprefix(codecs.BOM_UTF8), encoding)
    yield from faults
    for place, found in imported_xml(Node(root), options):
        yield from ((place, result) for result in results_of(found, options))


def _read_json(stream: IO[bytes], options: ReadOptions) -> Iterator[tuple[Place, Result]]:
    count = 0
    for line, value in json_values(stream):
        if line and isinstance(value, dict) and "published" in value and "html" not in value:
            yield line, _native(value, options)
        elif isinstance(value, BadRecordError):
            yield line, value
        else:
            for result in _results(value, options):
                count += not isinstance(result, Hint | Remark)
                yield line or f" item {count}", result


def _results(value: Any, options: ReadOptions) -> Iterable[Result]:
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, BadRecordError):
            yield item
        elif (found := imported_json(item, options.name)) is None:
            yield from (_native(one, options) for one in native_parts(item))
        else:
            yield from (result for one in found for result in results_of(one, options))


def _native(value: Any, options: ReadOptions) -> Record | BadRecordError:
    if options.is_guess and isinstance(value, dict):
        options = replace(options, kind=_kind_of(value, options))
    result = attempt(parse_record, value, options.kind, options.dropped)
    return written_record(value, options) if isinstance(result, BadRecordError) and isinstance(value, dict) else result


def _kind_of(record: Fields, options: ReadOptions) -> Kind:
    """Tell a record's type from its fields. Read as articles, readers' words would be quoted as news."""
    given = {name for name, value in record.items() if value is not None}
    if "title" not in given and not _OF_COMMENTS.isdisjoint(given):
        return "comment"
    if not _OF_ARTICLES.isdisjoint(given) and _OF_COMMENTS.isdisjoint(given):
        return "article"
    return "comment" if "author" in given and "comments" in options.name.lower() else options.kind


def results_of(found: Found, options: ReadOptions) -> list[Result]:
    """Return the record that an importer found, and those of its posts."""
    return [imported_record(one, options) for one in with_posts(found)] if isinstance(found, dict) else [found]
