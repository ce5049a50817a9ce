"""Times given as options."""

from datetime import UTC, datetime

from socialtl.errors import UsageError


def read_moment(option: str, text: str) -> datetime:
    """One with no offset is in UTC."""
    from socialtl.records.times import instant_of, parse_moment

    try:
        return instant_of(parse_moment(text), UTC)
    except ValueError as error:
        raise UsageError(f"{option}: {error}") from None
