"""JSON that does not parse as a whole, taken apart so that one bad value costs only the record that holds it."""

import re
from typing import Any

from socialtl.errors import BadRecordError
from socialtl.records.codec import parse_json
from socialtl.records.fields import lower_case
from socialtl.records.items import HIDING

_STRING = rb'"(?:[^"\\]++|\\.)*+"'
_FLAT = rb'[\[{](?:[^"\[\]{}]++|%b)*+[\]}]' % _STRING
_SHALLOW = rb'[\[{](?:[^"\[\]{}]++|%b|%b)*+[\]}]' % (_STRING, _FLAT)
# Up to the next comma, or run of brackets. Most records are passed over in one step.
_STEP = re.compile(rb'(?:[^"\[\]{},]++|%b|%b)*+(,|[\[{]++|[\]}]++)' % (_STRING, _SHALLOW), re.S)
_MEMBER = re.compile(rb"\s*+(%b)\s*+:\s*+" % _STRING, re.S)
_POSITION = re.compile(r": line \d+ column .*")
_FIELD_NAME = re.compile(r"[a-z_]{1,30}")  # any other key may be text, which an error never repeats

_ID_FIELDS = ("id", "uri", "guid")
_RECORD_FIELDS = frozenset({*_ID_FIELDS, "_id", "action", "published"})
_NEEDED = ("id", "text", "html", "status", "embargoed")
_DEEPEST_WRAPPER = 6
# Effort is counted in bytes scanned. A step costs as much as 64 of them.
_STEP_EFFORT, _EFFORT_PER_BYTE, _FREE_EFFORT = 64, 4, 2**24


def is_envelope(value: Any) -> bool:
    """Return whether this is how Kafka Connect's JsonConverter wraps a value."""
    return isinstance(value, dict) and len(value) == 2 and "payload" in value and "schema" in value


def is_record(value: Any) -> bool:
    return isinstance(value, dict) and not _RECORD_FIELDS.isdisjoint(value)


class JsonRecovery:
    """Reads the JSON of one message or document. A value that cannot be read comes as its error."""

    def __init__(self, size: int, most_parts: int) -> None:
        self.inner_faults: list[BadRecordError] = []  # those inside a feed or an API's reply, which importers pass over
        self._effort = _FREE_EFFORT + _EFFORT_PER_BYTE * size
        self._most_parts = most_parts

    def is_dense(self, data: bytes) -> bool:
        """Return whether there may be too many values to parse at once: two bytes of JSON can take 100 in memory."""
        return len(data) > self._most_parts and sum(map(data.count, (b",", b"[", b"{"))) > self._most_parts

    def strict(self, data: bytes) -> Any:
        if self.is_dense(data):
            return BadRecordError(f"too many values: over {self._most_parts:,} commas and opening brackets")
        return parse_json(data)

    def value(self, data: bytes) -> Any:
        value = self.strict(data)
        return self.rescued(data, value) if isinstance(value, BadRecordError) else value

    def rescued(self, data: bytes, error: BadRecordError, depth: int = 0) -> Any:
        """Return what can be had of a value that `strict` refused."""
        if (items := self.parts(data, b"[]")) is None:
            return self._object(data, error, depth, is_item=False)
        values = [self.item(item, depth) for item in items]
        if depth:
            self.inner_faults += [value for value in values if isinstance(value, BadRecordError)]
        return values

    def item(self, data: bytes, depth: int = 0) -> Any:
        """Read an element of an array."""
        if not data.strip():
            return BadRecordError("the array has a comma too many")
        value = self.strict(data)
        if not isinstance(value, BadRecordError):
            return value
        return self._object(data, _named("an item of the array", value), depth, is_item=True)

    def parts(self, data: bytes, brackets: bytes) -> list[bytes] | None:
        """Return the parts between the commas of an array or object. None if it is neither, or the effort is spent."""
        data = data.removeprefix(b"\xef\xbb\xbf").strip()
        if data[:1] + data[-1:] != brackets:
            return None
        parts, depth, start, place = [], 1, 1, 1
        while depth > 0 and self._effort > 0:
            if not (step := _STEP.match(data, place)):
                self._effort -= len(data) - place
                return None
            self._effort -= _STEP_EFFORT + step.end() - place
            marks, place = step[1], step.end()
            if marks != b",":
                depth += len(marks) if marks[0] in b"[{" else -len(marks)
            if depth == 0 or (depth == 1 and marks == b","):
                parts.append(data[start : place - 1])
                start = place
        return parts if depth == 0 and place == len(data) else None

    def _object(self, data: bytes, error: BadRecordError, depth: int, is_item: bool) -> Any:
        fields: dict[str, Any] = {}
        unread: dict[str, bytes] = {}
        for part in self.parts(data, b"{}") or ():
            if not (member := _MEMBER.match(part)):
                return error
            name = name if isinstance(name := parse_json(member[1]), str) else ""
            fields[name] = self.strict(part[member.end() :])
            if isinstance(fields[name], BadRecordError):
                unread[name] = part[member.end() :]
        if not unread:
            return error
        nests = any(isinstance(one, dict | list) for one in fields.values()) or any(
            one.startswith((b"[", b"{")) for one in unread.values()
        )
        if depth < _DEEPEST_WRAPPER and (is_envelope(fields) or (nests and not is_item and not is_record(fields))):
            return fields | {name: self._wrapped(one, fields[name], depth + 1) for name, one in unread.items()}
        sound = {name: value for name, value in fields.items() if name not in unread}
        if _is_takedown(sound):
            sound.pop("published", None)  # a bare notice, so that lifting it cannot show part of a version
            return sound
        # Without any other field, a decision might cover more than was meant.
        if "action" in sound and unread.keys() <= {"by", "reason"}:
            return sound
        is_absent = all(name not in _NEEDED and one.strip() == b"NaN" for name, one in unread.items())
        if is_absent and "published" in sound:  # as pandas writes a missing value
            return sound
        name = next(iter(unread))
        return _named(name if _FIELD_NAME.fullmatch(name) else "a field", fields[name])

    def _wrapped(self, data: bytes, error: BadRecordError, depth: int) -> Any:
        if isinstance(value := self.rescued(data, error, depth), BadRecordError):
            self.inner_faults.append(value)
        return value


def _is_takedown(fields: dict[str, Any]) -> bool:
    statuses = (lower_case(fields.get(name)) for name in ("status", "pubstatus", "pubStatus"))
    return any(name in fields for name in _ID_FIELDS) and any(isinstance(s, str) and s in HIDING for s in statuses)


def _named(place: str, error: BadRecordError) -> BadRecordError:
    """Name the error's place. The parser's own line and column count from the piece's start, and would mislead."""
    return BadRecordError(f"{place}: {_POSITION.sub('', str(error))}")
