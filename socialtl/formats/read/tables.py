"""Reads CSV, TSV and TOML as people, spreadsheets and databases save them."""

import csv
import io
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from difflib import get_close_matches

from socialtl.errors import BadRecordError
from socialtl.formats.read.columns import Columns, as_native, column_name, id_for
from socialtl.formats.read.results import DOCUMENT_BYTES, DOCUMENT_PARTS, Fields, Place, ReadOptions, Remark, attempt
from socialtl.formats.read.validation import TIME_FIELDS, composed, order_shown_by, written_record
from socialtl.records import Decision, Edit, Event, Record
from socialtl.records.control import TARGETS
from socialtl.text.phrases import normalised

_HEADER_WITHIN_LINES = 50
_MOST_NAMED = 60
_DATE = re.compile(r"\d{1,4}[/.-]\d\d?[/.-]\d{1,4}(?:[ T].{0,30})?|\d{10}(?:\d{3})?")
_MOST_RETRIES = 100  # each may read the rest of the file again
_PROSE = ("title", "text", "html", "abstract", "author", "phrase", "sentence")
_NULLS = ("null", "nan", "none", "n/a", "na", "#n/a", "\\n", "nat")
_LISTS = ("events", "keywords", "exclude")
_GROUPED_DIGITS = re.compile(r"\d{1,3}(?:[,.'’\s]\d{3})+")
_DECIMAL = re.compile(r"\d{1,15}(?:\.\d{1,15})?(?:[eE]\+?\d\d?)?")
_ROUNDED = re.compile(r"\d[.,]\d{1,15}E\+\d\d")

_KEYS = {shape.__name__.lower(): [field.name for field in fields(shape)] for shape in (Event, Decision, Edit)}
# `tomllib` takes quadratic time and memory over a dotted key.
_DEEP_KEY = re.compile(r"""(?:^|[\[{,])(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.){100}""", re.M)


def read_table(text: str, options: ReadOptions) -> Iterator[tuple[Place, Record | BadRecordError | Remark]]:
    csv.field_size_limit(DOCUMENT_BYTES)
    if max(text.count("\n"), text.count("\r")) > DOCUMENT_PARTS:
        raise BadRecordError(f"over {DOCUMENT_PARTS:,} lines: split it, or use JSON Lines")
    lines = list(io.StringIO(text.replace("\0", ""), newline=None))
    start, separator, columns = _find_header(lines, options)
    columns.check()
    if ignored := ", ".join(f"`{heading:.40}`" for heading in columns.ignored()[:_MOST_NAMED] if heading):
        yield start + 1, Remark(f"ignored columns: {ignored}. To read one, give --column FIELD=HEADING")
    cells = _rows(lines, start + 1, separator, columns.names)
    rows = [(line, _named(row, columns.names)) for line, row in cells if _is_data(row, columns.headings)]
    times = (row[name] for _, row in rows if isinstance(row, dict) for name in TIME_FIELDS if name in row)
    kind = options.kind if columns.kind == "control" else columns.kind
    options = replace(options, kind=kind, date_order=options.date_order or order_shown_by(times))
    borrowed, has_ids = columns.borrowed(), "id" in columns.names
    for line, row in rows:
        found = attempt(as_native, row, columns.kind, borrowed) if isinstance(row, dict) else row
        if isinstance(found, dict) and not has_ids and columns.kind != "control":
            found["id"] = id_for(found, columns.kind, options.date_order)
        yield line, written_record(composed(found), options) if isinstance(found, dict) else found


def _find_header(lines: list[str], options: ReadOptions) -> tuple[int, str, Columns]:
    for index, line in enumerate(lines[:_HEADER_WITHIN_LINES]):
        splits = {mark: next(csv.reader([line[:20_000]], delimiter=mark, skipinitialspace=True)) for mark in ",;\t|"}
        named = {mark: Columns.of(cells, options) for mark, cells in splits.items()}
        mark = max(named, key=lambda mark: len(named[mark].known))
        if named[mark].is_header():
            return index, mark, named[mark]
    raise BadRecordError(
        "the format is not recognised: it is not JSON, XML or TOML, and no line near the top is a table's header with"
        " a date and a text, such as id,published,title,text. To name other headings, give --column FIELD=HEADING"
    )


def _rows(
    lines: list[str], start: int, separator: str, columns: list[str | None]
) -> Iterator[tuple[int, list[str] | BadRecordError]]:
    """Yield each row with its first line. After a stray quotation mark, reading goes on from the next line."""
    retries, width = 0, len(columns)
    while start < len(lines):
        rest = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        done = 0
        try:
            for row in reader:
                if _holds_rows(lines[start + done : start + reader.line_num], separator, columns):
                    raise csv.Error
                is_last = not lines[start + reader.line_num - 1].endswith("\n")
                cut = len(row) < width and is_last and "".join(row).strip()
                yield start + done + 1, BadRecordError("the file ends in the middle of this row") if cut else row
                done = reader.line_num
            return
        except csv.Error:
            start += done + 1
        if separator == "\t":  # most programs write TSV with no quoting
            yield start, lines[start - 1].split("\t")
        else:
            yield start, BadRecordError('a quotation mark is out of place: quote the whole cell, and write " as ""')
        retries += reader.line_num - done > _HEADER_WITHIN_LINES
        if retries > _MOST_RETRIES:
            yield start, BadRecordError("too many quotation marks are never closed, so the rest was not read")
            return


def _holds_rows(lines: list[str], separator: str, columns: list[str | None]) -> bool:
    """Return whether one row's lines are really several rows, which two stray quotation marks have joined."""
    if len(lines) == 1:
        return False
    rows = [cells for line in lines if len(cells := line.split(separator)) >= len(columns)]
    if "published" not in columns:
        return len(rows) == len(lines) > 3
    return 2 * sum(any(_DATE.fullmatch(cell.strip()) for cell in cells) for cells in rows) > len(lines)


def _is_data(row: list[str] | BadRecordError, headings: Sequence[str]) -> bool:
    """Empty rows and repeats of the header, as in files that were joined, are not."""
    if isinstance(row, BadRecordError):
        return True
    is_header = len(row) == len(headings) and all(map(_is_same_heading, row, headings))
    return any(map(str.strip, row)) and not is_header


def _is_same_heading(cell: str, heading: str) -> bool:
    return cell == heading or (column_name(cell) or cell) == (column_name(heading) or heading)


def _named(row: list[str] | BadRecordError, columns: list[str | None]) -> Fields | BadRecordError:
    if isinstance(row, BadRecordError):
        return row
    if any(map(str.strip, row[len(columns) :])):
        return BadRecordError(f"{len(row)} cells under a header of {len(columns)}: quote text that holds the separator")
    cells = {name: cell.strip() for name, cell in zip(columns, row, strict=False) if name and cell.strip()}
    filled = {name: cell for name, cell in cells.items() if name in _PROSE or cell.lower() not in _NULLS}
    try:
        found = {name: _value(name, cell) for name, cell in filled.items()}
    except BadRecordError as error:
        return error
    if "action" not in found:
        return found
    # A blank target or an unknown column is passed on, or it would widen the decision to its whole event.
    unknown = (f"column {place + 1}" for place, cell in enumerate(row) if cell.strip() and not columns[place])
    return dict.fromkeys([*unknown, *(name for name in TARGETS if name in columns)]) | found


def _value(name: str, cell: str) -> object:
    if name in _LISTS:
        return split_list(cell)
    if name in ("upvotes", "downvotes"):
        cell = normalised("NFKC", cell)
        if _GROUPED_DIGITS.fullmatch(cell):
            return re.sub(r"\D", "", cell)
        return round(float(cell), 3) if _DECIMAL.fullmatch(cell) else cell
    if name == "id" or name.endswith("_id") or name == "version":
        if _ROUNDED.fullmatch(cell):
            raise BadRecordError(f"{name}: a spreadsheet has rounded it to {cell}: format the column as text")
        return cell.removesuffix(".0") if cell.removesuffix(".0").isdigit() else cell
    return cell


def split_list(cell: str) -> list[str]:
    """Split words at commas, semicolons or bars, with or without the brackets and quotes of an array."""
    words = (word.strip().strip("\"'") for word in re.split(r"[,;|\n]", cell.strip("[]{}")))
    return [normalised("NFC", word) for word in words if word]


def read_toml(text: str, options: ReadOptions) -> Iterator[tuple[Place, Record | BadRecordError | Remark]]:
    text = io.StringIO(normalised("NFC", text).replace("\xa0", " "), newline=None).read()
    if _DEEP_KEY.search(text):
        raise BadRecordError("a key has more than 100 dotted parts")
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadRecordError(f"not TOML: {error}") from None
    for heading, tables in document.items():
        kind = heading.lower().removesuffix("s")
        for number, table in enumerate(tables if isinstance(tables, list) else [tables], 1):
            if kind not in _KEYS or not isinstance(table, dict):
                yield 0, BadRecordError(f"`{heading:.40}` is outside any definition: each starts with a line [[event]]")
                break
            values = {column_name(key) or key: _trimmed(value) for key, value in table.items()}
            for key in values:
                if key not in _KEYS[kind]:
                    hint = "".join(f" (is it `{name}`?)" for name in get_close_matches(key[:40], _KEYS[kind], 1))
                    yield f" {kind} {number}", Remark(f"the unknown key `{key:.40}` is ignored{hint}")
            yield f" {kind} {number}", written_record(_with_lists(values) | {"type": kind}, options)


def _trimmed(value: object) -> object:
    return value.strip() if isinstance(value, str) else value


def _with_lists(values: Fields) -> Fields:
    return {name: split_list(one) if name in _LISTS and isinstance(one, str) else one for name, one in values.items()}
