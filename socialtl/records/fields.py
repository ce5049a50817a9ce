"""Field types that the records share."""

import sys
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, StringConstraints, WithJsonSchema

from socialtl.records import limits
from socialtl.records.times import Moment, parse_moment, zone_named


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | int) else value


def lower_case(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    return "canceled" if word == "cancelled" else word


LISTED = BeforeValidator(_listed)
SHARED = AfterValidator(lambda text: sys.intern(text))  # for values that many records repeat
ANY_CASE = BeforeValidator(lower_case)

Id = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.ID_CHARACTERS)]
# An event's id is the first part of a Kafka key and of a web address.
EVENT_ID_PATTERN = r"^\w[^/\\\x00-\x1f\x7f]*$"
EventId = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200, pattern=EVENT_ID_PATTERN)]
Tags = Annotated[tuple[Annotated[EventId, SHARED], ...], Field(max_length=limits.TAGS), LISTED]
Line = Annotated[str, StringConstraints(max_length=limits.LINE_CHARACTERS)]
Body = Annotated[str, StringConstraints(max_length=limits.ARTICLE_CHARACTERS)]
VersionLabel = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)]
Votes = Annotated[int, Field(ge=0, le=10**12)]
ZoneName = Annotated[Id, AfterValidator(lambda name: zone_named(name).key)]
Time = Annotated[
    Moment,
    PlainValidator(parse_moment),
    WithJsonSchema({"type": ["string", "number"], "description": "ISO 8601, RFC 822 or Unix time"}),
]
