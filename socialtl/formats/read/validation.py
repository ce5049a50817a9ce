"""Turns fields that people or other formats have written into records. A time that could mean two days is refused."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import get_args

from socialtl.errors import BadRecordError
from socialtl.formats.read.results import DateOrder, Fields, ReadOptions, Skipped, attempt
from socialtl.records import Record, parse_record
from socialtl.records.fields import lower_case
from socialtl.records.items import FINAL, HIDING
from socialtl.records.times import Moment, parse_moment
from socialtl.text.phrases import normalised

_PROSE = ("title", "text", "abstract", "author", "source", "correction", "phrase")
_NOTICE = ("type", "id", "status", "updated", "version", "embargoed")

TIME_FIELDS = ("published", "updated", "embargoed", "start", "end", "day")

_LONGEST = 100
_NUMERIC = re.compile(r"(?:[A-Za-z]{3,9},? )?(?P<date>(\d{1,4})([/.-])(\d\d?)\3(\d{1,4}))(?!\d)(?P<rest>.*)")
_SERIAL = re.compile(r"[2-7]\d{4}(?:[.,]\d+)?")
_SERIAL_ZERO = datetime(1899, 12, 30)
_NAMED_OFFSET = re.compile(r"\b(?:GMT|UTC) ?(?=[+-]\d)")  # dateutil would reverse its sign, as POSIX does
_YEAR = re.compile(r"(?<![\d:+])(?<!:\d\d-)(?<! -)\d{4}(?!\d)")
_DAY_MONTH_YEAR = re.compile(r"\d\d?[ -][A-Za-z]{3,9}[ -]\d\d(?![\d:])")
_ZONE_HOURS = {
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    **{"WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "SAST": 2},
    **{"HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
}
_UNKNOWN = "not a whole date in a known spelling: write it like 2024-03-13 or 2024-03-13T12:00:00Z"


def written_record(fields: Fields, options: ReadOptions) -> Record | BadRecordError:
    """Return a record from fields that may spell their times and their type in other ways."""
    fields = fields.copy()
    if isinstance(fields.get("type"), str):
        fields["type"] = fields["type"].strip().lower()
    for name in TIME_FIELDS:
        if isinstance(written := fields.get(name), str) and written.strip():
            try:
                fields[name] = read_time(written, options.date_order)
            except ValueError as error:
                is_veto = name == "updated" and lower_case(fields.get("action")) in ("veto", "erase")
                if is_veto or lower_case(str(fields.get("status"))) in HIDING:
                    del fields[name]  # a takedown needs no time
                    continue
                return BadRecordError(f"{name}: {error}")
    return attempt(parse_record, fields, options.kind, options.dropped)


def imported_record(fields: Fields, options: ReadOptions) -> Record | BadRecordError:
    """Return a record from another format. A final takedown keeps no text."""
    fields = composed(fields)
    notice = {name: fields.get(name) for name in _NOTICE}
    if fields.get("status") not in HIDING:
        if fields.get("text") or fields.get("title") or fields.get("live"):
            return written_record(fields, options) if fields.get("published") else Skipped("no date")
        says_something = fields.get("status") or fields.get("embargoed")
        return written_record(notice, options) if says_something else Skipped("no text")
    return written_record(notice if fields["status"] in FINAL else fields, options)


def composed(fields: Fields) -> Fields:
    """Return the fields with accents joined to their letters, as keywords are typed."""
    prose = {name: fields[name] for name in _PROSE if isinstance(fields.get(name), str)}
    return fields | {name: normalised("NFC", text) for name, text in prose.items()}


def read_time(written: str, order: DateOrder | None) -> Moment:
    """Read a time in any spelling that names one day, or raise ValueError with the cause."""
    if len(written) > _LONGEST:
        raise ValueError(_UNKNOWN)
    text = " ".join(written.split())
    with suppress(ValueError):
        return parse_moment(text)
    if _SERIAL.fullmatch(text):
        moment = _SERIAL_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
        return moment.date() if text.isdigit() else moment
    if numeric := _NUMERIC.fullmatch(text):
        text = f"{_one_day(numeric, order)} {numeric['rest'].lstrip('T, ')}"
    return parse_moment(_read_words(text))


def order_shown_by(column: Iterable[str]) -> DateOrder | None:
    """Return the only order in which all the dates of a table can be read, if there is one."""
    orders = set(get_args(DateOrder))
    for text in column:
        if (numeric := _NUMERIC.fullmatch(text)) and len(numeric[2]) < 4 and (days := _days(numeric)):
            orders &= days.keys()
    return orders.pop() if len(orders) == 1 else None


def _days(numeric: re.Match[str]) -> dict[DateOrder, date]:
    days = {}
    for order in get_args(DateOrder):
        parts = dict(zip(order, numeric.group(2, 4, 5), strict=True))
        with suppress(ValueError):
            pattern = "%Y %m %d" if len(parts["y"]) == 4 else "%y %m %d"
            days[order] = datetime.strptime(f"{parts['y']} {parts['m']} {parts['d']}", pattern).date()
    return days


def _one_day(numeric: re.Match[str], order: DateOrder | None) -> date:
    days = _days(numeric)
    if not days:
        raise ValueError(f"{numeric['date']} is no day of the calendar")
    if order and len(numeric[2]) < 4:
        if order not in days:
            raise ValueError(f"{numeric['date']} does not fit --date-order {order}")
        return days[order]
    if len(set(days.values())) > 1:
        choices = " or ".join(f"--date-order {order} for {day}" for order, day in days.items())
        raise ValueError(f"{numeric['date']} is ambiguous: give {choices}")
    return next(iter(days.values()))


def _read_words(text: str) -> Moment:
    from dateutil.parser import ParserError, parse

    if not _YEAR.search(text) and not _DAY_MONTH_YEAR.match(text):
        raise ValueError(_UNKNOWN)
    text = _NAMED_OFFSET.sub("", text)
    # dateutil fills what is missing from a default, so two defaults show what the text really holds.
    defaults = datetime(2001, 1, 1, 0), datetime(2004, 3, 22, 1)
    try:
        first, second = (parse(text, default=default, tzinfos=_offset) for default in defaults)
    except (ParserError, ArithmeticError):
        raise ValueError(_UNKNOWN) from None
    if first.date() != second.date():
        raise ValueError(_UNKNOWN)
    return first if first.hour == second.hour else first.date()


def _offset(name: str | None, seconds: int | None) -> int | None:
    if seconds is not None or name is None:
        return seconds
    if name not in _ZONE_HOURS:
        raise ValueError(f"the zone {name} is unknown or ambiguous: give an offset such as +0100")
    return _ZONE_HOURS[name] * 3600
