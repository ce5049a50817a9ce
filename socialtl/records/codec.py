"""Records to and from JSON. Everything that comes in is validated here."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, get_args

import orjson
from pydantic import TypeAdapter, ValidationError

from socialtl.errors import BadRecordError
from socialtl.records import limits
from socialtl.records.control import TARGETS, Decision, Event
from socialtl.records.fields import EVENT_ID_PATTERN, folded
from socialtl.records.items import HIDING, Article, ArticleStatus, Comment, CommentStatus, Notice
from socialtl.records.markup import html_to_text

Record = Article | Comment | Notice | Event | Decision
Kind = Literal["article", "comment", "control"]

_VALIDATORS = {shape: TypeAdapter(shape).validator for shape in get_args(Record)}
_SHAPES = {"article": Article, "comment": Comment, "event": Event, "decision": Decision}
_STATUSES = {"article": get_args(ArticleStatus), "comment": get_args(CommentStatus)}


def split_message(payload: bytes) -> Iterator[Any]:
    """The values in a message: one, an array, or one a line. A line that is not JSON comes as its error."""
    whole = parse_json(payload)
    if not isinstance(whole, BadRecordError):
        yield from whole if isinstance(whole, list) else [whole]
        return
    lines = [parse_json(line) for line in payload.splitlines() if line.strip()]
    yield from lines if any(isinstance(line, dict) for line in lines) else [whole]


def parse_json(payload: bytes | str) -> Any:
    try:
        return orjson.loads(payload.removeprefix(b"\xef\xbb\xbf") if isinstance(payload, bytes) else payload)
    except orjson.JSONDecodeError as error:
        return BadRecordError(f"not JSON: {error}")


def parse_record(value: Any, kind: Kind = "article") -> Record:
    """Validate a JSON value. `kind` is what its topic or option implies, for a record with no `type`."""
    if isinstance(value, BadRecordError):
        raise value
    if not isinstance(value, Mapping):
        raise BadRecordError("a record must be a JSON object")
    fields = {name: item for name, item in value.items() if item is not None and item != ""}
    named = fields.get("type") or (kind if kind != "control" else "decision" if "action" in fields else "event")
    fields["type"] = named
    if named == "decision" and (empty := [name for name in (*TARGETS, "event") if value.get(name) == ""]):
        # Taken as absent, it would widen the decision to a whole event, or to all of them.
        raise BadRecordError(f"{empty[0]}: is empty")
    try:
        return _validated(fields)
    except BadRecordError:
        if named not in ("article", "comment") or _status_of(fields) not in HIDING:
            raise
    # A takedown gets through, whatever else is wrong with its record.
    notice = {name: fields[name] for name in ("type", "id", "status", "updated", "version") if name in fields}
    try:
        return _validated(notice)
    except BadRecordError:
        return _validated(notice | {"updated": None, "version": None})


def _validated(fields: dict[str, Any]) -> Record:
    try:
        record: Record = _VALIDATORS[_shape_of(fields)].validate_python(fields)
    except ValidationError as error:
        raise BadRecordError(describe(error)) from None
    if isinstance(record, Notice) and record.status not in (None, *_STATUSES[record.type]):
        raise BadRecordError(f"status: must be one of {', '.join(_STATUSES[record.type])}")
    if isinstance(record, Article | Event | Decision) and (size := len(orjson.dumps(record))) > limits.MESSAGE_BYTES:
        raise BadRecordError(f"the record is too large: {size:,} bytes, and the limit is {limits.MESSAGE_BYTES:,}")
    return record


def _shape_of(fields: dict[str, Any]) -> type:
    match fields["type"]:
        case "comment":
            return Notice if _is_notice(fields, "text" in fields) else Comment
        case "article":
            _reduce_html(fields)
            has_content = "text" in fields or "title" in fields
            if _is_notice(fields, has_content) or ("embargoed" in fields and not has_content):
                return Notice
            if not has_content:
                raise BadRecordError("an article needs `text`, `html` or `title`")
            return Article
        case "event":
            return Event
        case "decision":
            return Decision
    raise BadRecordError("type: must be article, comment, event or decision")


def _is_notice(fields: dict[str, Any], has_content: bool) -> bool:
    """A removal stands on its id. A status that allows showing is a notice only if it comes with nothing else."""
    if "status" not in fields or (has_content and "published" in fields):
        return False
    return _status_of(fields) in HIDING or not (has_content or "published" in fields)


def _status_of(fields: dict[str, Any]) -> object:
    return folded(status) if isinstance(status := fields.get("status"), str) else None


def _reduce_html(fields: dict[str, Any]) -> None:
    html = fields.pop("html", None)
    if html is None or "text" in fields:
        return
    if not isinstance(html, str) or len(html) > limits.MESSAGE_BYTES:
        raise BadRecordError(f"html: must be a string of at most {limits.MESSAGE_BYTES:,} characters")
    if text := html_to_text(html):
        fields["text"] = text


def describe(error: ValidationError) -> str:
    """Each wrong field with its cause, and none of the input."""
    causes = []
    for problem in error.errors(include_input=False)[:3]:
        place = ".".join(map(str, problem["loc"]))
        cause = problem["msg"].removeprefix("Value error, ")
        if problem.get("ctx", {}).get("pattern") == EVENT_ID_PATTERN:
            cause = "an event's id starts with a letter or digit and has no slash"
        causes.append(f"{place}: {cause}" if place else cause)
    return "; ".join(causes)


def load_record(fields: dict[str, Any]) -> Record:
    """Read back what `dump_record` wrote. The checks at the edge are not made again."""
    shape = Notice if fields["type"] in _STATUSES and "published" not in fields else _SHAPES[fields["type"]]
    record: Record = _VALIDATORS[shape].validate_python(fields)
    return record


def dump_record(record: Record) -> bytes:
    """A record as one line of JSON, without its absent fields."""
    fields = ((name, getattr(record, name)) for name in record.__slots__)
    return orjson.dumps({name: item for name, item in fields if item not in (None, ())}, option=orjson.OPT_UTC_Z)
