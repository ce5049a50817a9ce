"""The options for reading a file, and what a reader finds in it besides records."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar

from socialtl.errors import BadRecordError
from socialtl.records import Kind
from socialtl.records.times import Moment

T = TypeVar("T")
DateOrder = Literal["dmy", "mdy", "ymd"]
Fields = dict[str, Any]
Place = int | str  # a line, or a line and an item; 0 is the whole file

DOCUMENT_BYTES = 256 * 2**20  # one XML, JSON, CSV or TOML document, or one line of JSON Lines
DOCUMENT_PARTS = 10_000_000  # the elements of XML, the lines of a table, or the JSON values that are parsed at once


@dataclass(frozen=True)
class ReadOptions:
    name: str = ""  # the file's name or the feed's address
    kind: Kind = "article"  # of a native record with no `type`
    date_order: DateOrder | None = None
    encoding: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # the heading under which a table has each field
    is_guess: bool = False  # `kind` comes from the file's name, so the content may overrule it
    dropped: Counter[str] | None = None  # takes the faulty fields that records were kept without


class Skipped(BadRecordError):
    """A sound item that a timeline has no use for, such as a picture. The message is the reason."""


class Remark(NamedTuple):
    """Something that the user should know about a file, and that loses no record."""

    text: str


class Alias(NamedTuple):
    """A comment that gives its article this name or address may mean the article with this id."""

    name: str
    id: str


class Listed(NamedTuple):
    """The next article with this id is whole, and as it stood when its feed was built."""

    id: str
    built: Moment


Hint = Alias | Listed  # what one file says that bears on the records of another
Found = Fields | BadRecordError | Remark | Hint


def check_size(data: bytes) -> bytes:
    if len(data) > DOCUMENT_BYTES:
        raise BadRecordError(f"larger than {DOCUMENT_BYTES >> 20} MiB: split it, or use JSON Lines")
    return data


def attempt(convert: Callable[..., T], *arguments: Any) -> T | BadRecordError:
    """Return one item's result or its error, so that a bad item does not end the file."""
    try:
        return convert(*arguments)
    except BadRecordError as error:
        return error
