"""Times and records given as options. A wrong one is a wrong call."""

from datetime import UTC, datetime
from typing import Any, TypeVar

from socialtl.errors import BadRecordError, UsageError

Control = TypeVar("Control")


def read_moment(option: str, text: str) -> datetime:
    """One with no offset is in UTC."""
    from socialtl.records.times import instant_of, parse_moment

    try:
        return instant_of(parse_moment(text), UTC)
    except ValueError as error:
        raise UsageError(f"{option}: {error}") from None


def read_control(shape: type[Control], fields: dict[str, Any], what: str) -> Control:
    """An event or a decision."""
    from socialtl.records import parse_record

    try:
        record = parse_record(fields, "control")
    except BadRecordError as error:
        raise UsageError(f"wrong {what}: {error}") from None
    assert isinstance(record, shape)
    return record
