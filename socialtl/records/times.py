"""Times as feeds write them, and their place in an event's calendar."""

import re
from datetime import UTC, date, datetime, time, tzinfo
from email.utils import parsedate_to_datetime
from zoneinfo import ZoneInfo

# A bare date, a time in UTC, or a time with no offset, which each event reads in its own zone.
Moment = datetime | date

FIRST_YEAR, LAST_YEAR = 1800, 2200
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d|(18|19|20|21)\d{6}")
_UNIX_TIME = re.compile(r"[1-9][0-9]{8,12}(\.[0-9]+)?")
_RFC_822 = re.compile(r"(?:\w{3,9},?\s*)?\d\d?\s+[A-Za-z]{3,9}\s+\d{2,4}\s+\d\d?:\d\d(?::\d\d)?\s*(?P<zone>\S*)")
_FIRST_SECOND = 1e8  # in 1973. A smaller number is a date such as 20240313, a year, or a zero that stands for none
_FIRST_MILLISECOND = 1e11  # as seconds, this would be the year 5138


def parse_moment(value: object) -> Moment:
    """Read ISO 8601, RFC 822 or Unix time. Nothing is guessed: any other spelling raises ValueError."""
    try:
        moment = _parse(value)
        if isinstance(moment, datetime) and moment.tzinfo:
            moment = moment.astimezone(UTC)
    except (OverflowError, OSError):
        raise ValueError("the time is out of range") from None
    if not FIRST_YEAR <= moment.year <= LAST_YEAR:
        raise ValueError(f"the year {moment.year} is outside {FIRST_YEAR}-{LAST_YEAR}")
    return moment


def _parse(value: object) -> Moment:
    if isinstance(value, str):
        return _parse_text(value.strip())
    if isinstance(value, date):
        return value
    if isinstance(value, int | float) and not isinstance(value, bool):
        if not abs(value) >= _FIRST_SECOND:
            return _parse_text(str(value))
        return datetime.fromtimestamp(value / 1000 if value >= _FIRST_MILLISECOND else value, UTC)
    raise ValueError("a time must be a string or a number")


def _parse_text(text: str) -> Moment:
    if _UNIX_TIME.fullmatch(text):
        return _parse(float(text))
    written = _RFC_822.fullmatch(text)
    try:
        if not written:
            return date.fromisoformat(text) if _ISO_DATE.fullmatch(text) else datetime.fromisoformat(text.upper())
        moment = parsedate_to_datetime(text)
    except ValueError:
        raise ValueError("not a time in ISO 8601, RFC 822 or Unix seconds") from None
    if moment.tzinfo or not written["zone"]:
        return moment
    if written["zone"] == "-0000":  # RFC 5322: UTC, from a sender that hides its own zone
        return moment.replace(tzinfo=UTC)
    raise ValueError("the time's zone is unknown or ambiguous: give an offset such as +0100")


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except Exception:  # zoneinfo takes the name for a path or a module, and passes on whatever goes wrong
        raise ValueError("unknown time zone: use an IANA name such as Europe/London") from None


def day_of(moment: Moment, zone: tzinfo) -> date:
    if not isinstance(moment, datetime):
        return moment
    return (moment.astimezone(zone) if moment.tzinfo else moment).date()


def instant_of(moment: Moment, zone: tzinfo) -> datetime:
    """Return the moment in UTC. A bare date is the start of that day."""
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    return moment if moment.tzinfo is UTC else moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)


def format_moment(moment: Moment) -> str:
    return moment.isoformat().replace("+00:00", "Z")
