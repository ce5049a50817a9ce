"""Records to and from JSON. Everything that comes in is validated here."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, get_args

import orjson
from pydantic import TypeAdapter, ValidationError

from socialtl.errors import BadRecordError
from socialtl.lang import html_to_text
from socialtl.records import limits
from socialtl.records.control import TARGETS, Decision, Edit, Event, Fingerprint, Seal
from socialtl.records.fields import EVENT_ID_PATTERN, lower_case
from socialtl.records.items import HIDING, Article, ArticleStatus, Comment, CommentStatus, Notice, author_key

Record = Article | Comment | Notice | Event | Decision | Edit | Seal | Fingerprint
Kind = Literal["article", "comment", "control"]

_VALIDATORS = {shape: TypeAdapter(shape).validator for shape in get_args(Record)}
_SHAPES = {shape.__name__.lower(): shape for shape in (Article, Comment, Event, Decision, Edit, Seal, Fingerprint)}
_STATUSES = {"article": get_args(ArticleStatus), "comment": get_args(CommentStatus)}
_CONTACT = re.compile(r"\S@[\w-]+\.\w|^\d{1,3}(?:\.\d{1,3}){3}$|^(?:[\da-fA-F]{0,4}:){3,7}[\da-fA-F]{0,4}$")
_IDS = ("id", "article_id", "parent_id", "author_id")
_DISPENSABLE = frozenset("upvotes downvotes editors_pick parent_id abstract url priority part_of live".split())
_WHOLLY_HTML = re.compile(r"\s*<(?:p|div|article|section|h[1-6]|figure)[ >]|\s*<!-- wp:")
_LARGEST_INTEGER = 2**63
_STRING_OR_LONG_INTEGER = re.compile(r'"(?:[^"\\]++|\\.)*+"|(?<![\d.eE+-])(-?\d{19,}+)(?![.eE])')
_SEAL_BYTES = limits.MESSAGE_BYTES + 100_000  # the largest entry, and its basis
_DEFINING = frozenset(Event.__slots__) - {"type", "id", "title", "by", "updated", "given"}
_OF_OTHER_RECORDS = frozenset({"status", "embargoed", "text", "html", "article_id", *TARGETS})


def parse_json(payload: bytes | str) -> Any:
    """Return the value, or its error. An id too long for an integer keeps its digits."""
    try:
        value = orjson.loads(payload.removeprefix(b"\xef\xbb\xbf") if isinstance(payload, bytes) else payload)
    except orjson.JSONDecodeError as error:
        return BadRecordError(f"not JSON: {error}")
    if not _has_rounded_id(value):
        return value
    text = payload.decode("utf-8-sig") if isinstance(payload, bytes) else payload
    return orjson.loads(_STRING_OR_LONG_INTEGER.sub(lambda found: f'"{found[1]}"' if found[1] else found[0], text))


def _has_rounded_id(value: object) -> bool:
    for one in value if type(value) is list else (value,):
        if type(one) is dict:
            for name in _IDS:
                if type(number := one.get(name)) is float and abs(number) >= _LARGEST_INTEGER:
                    return True
    return False


def parse_record(value: Any, kind: Kind = "article", dropped: Counter[str] | None = None) -> Record:
    """Validate a JSON value. `kind` is what its topic or option implies, for a record with no `type`.

    A faulty field that nothing safe depends on is left out, and counted in `dropped`.
    """
    if not isinstance(value, Mapping):
        raise BadRecordError("a record must be a JSON object")
    fields = {name: item for name, item in value.items() if item is not None and item != ""}
    for name in _IDS:
        if type(number := fields.get(name)) is float and number.is_integer():  # pandas writes 17.0 beside nulls
            if abs(number) >= _LARGEST_INTEGER:
                raise BadRecordError(f"{name}: is too long for a number, and has lost digits: write it as a string")
            fields[name] = int(number)
    named = fields["type"] = fields.get("type") or (_control_type(fields) if kind == "control" else kind)
    if named == "decision":
        _check_scope(value, fields)
    elif named == "edit" and (unknown := sorted(fields.keys() - Edit.__slots__)):  # it would pass for a withdrawal
        if fields.keys().isdisjoint(("text", "sentences", "into", "hidden", "article")):
            raise BadRecordError(f"the edit changes nothing, and its field `{unknown[0]:.40}` is unknown")
    elif named == "event":
        fields["given"] = [name for name in Event.__slots__ if value.get(name) is not None]
    try:
        return _validated(fields, dropped)
    except BadRecordError:
        if not (essential := _essence_of_takedown(fields)):
            raise
    # A takedown gets through, whatever else is wrong with its record.
    try:
        return _validated(essential | {name: fields[name] for name in ("updated", "version") if name in fields})
    except BadRecordError:
        return _validated(essential)


def _control_type(fields: dict[str, Any]) -> str:
    """Return the type of a record on the control topic that names none. A takedown must not pass for an event."""
    if "action" in fields:
        return "decision"
    if "part" in fields and "event" in fields:
        return "edit"
    if not (foreign := sorted(fields.keys() & _OF_OTHER_RECORDS)):
        return "event"
    if fields.keys() & _DEFINING:
        if _status_of(fields) in HIDING or "embargoed" in fields:
            raise BadRecordError("type: is missing, and the record could be a takedown or an event's definition")
        return "event"
    for kind, statuses in _STATUSES.items():
        if _status_of(fields) in statuses:
            return kind
    if "embargoed" in fields:
        return "article"
    raise BadRecordError(f"type: is missing, and a record with `{foreign[0]}` is not an event's definition")


def _check_scope(value: Mapping[str, Any], fields: dict[str, Any]) -> None:
    """Refuse a decision that a slip would widen to a whole event, or to all events."""
    has_target = not fields.keys().isdisjoint(TARGETS)
    for name in ("event",) if has_target else value:
        if value.get(name) == "" and name in (*TARGETS, "event"):
            raise BadRecordError(f"{name}: is empty")
        if not has_target and (value[name] is None or name not in Decision.__slots__):
            fault = "null" if name in Decision.__slots__ else "unknown"
            raise BadRecordError(
                f"the decision has no target, and its field `{name!s:.40}` is {fault}. Give one of "
                f"{', '.join(TARGETS)} or, to decide on the whole event, leave that field out"
            )


def _essence_of_takedown(fields: dict[str, Any]) -> dict[str, Any] | None:
    """Return the fields without which a removal, veto or erasure means nothing. None for any other record."""
    names: tuple[str, ...] = ()
    if fields["type"] in ("article", "comment") and _status_of(fields) in HIDING:
        names = ("type", "id", "status")
    elif fields["type"] == "decision" and lower_case(fields.get("action")) in ("veto", "erase"):
        names = ("type", "action", "event", *TARGETS) if fields.keys() & set(TARGETS) else ()
    return {name: fields[name] for name in names if name in fields} or None


def _validated(fields: dict[str, Any], dropped: Counter[str] | None = None) -> Record:
    try:
        record: Record = _VALIDATORS[_shape_of(fields)].validate_python(fields)
    except ValidationError as error:
        faulty = {str(problem["loc"][0]) if problem["loc"] else "" for problem in error.errors(include_input=False)}
        if not faulty <= _DISPENSABLE:
            raise BadRecordError(describe(error)) from None
        if dropped is not None:
            dropped.update(faulty)
        return _validated({name: value for name, value in fields.items() if name not in faulty})
    if isinstance(record, Notice) and record.status not in (None, *_STATUSES[record.type]):
        raise BadRecordError(f"status: must be one of {', '.join(_STATUSES[record.type])}")
    if isinstance(record, Comment) and (_is_contact(record.author) or _is_contact(record.author_id)):
        author = None if _is_contact(record.author) else record.author  # an e-mail or IP address is never kept
        return replace(record, author=author, author_id=author_key(record.writer or ""))
    most = _SEAL_BYTES if isinstance(record, Seal) else limits.MESSAGE_BYTES
    if not isinstance(record, Comment | Notice) and (size := len(orjson.dumps(record))) > most:
        raise BadRecordError(f"the record is too large: {size:,} bytes, and the limit is {most:,}")
    return record


def _is_contact(name: str | None) -> bool:
    return name is not None and ("@" in name or name.count(".") == 3 or ":" in name) and bool(_CONTACT.search(name))


def _shape_of(fields: dict[str, Any]) -> type:
    match fields["type"]:
        case "comment":
            return Notice if _is_notice(fields, "text" in fields) else Comment
        case "article":
            _reduce_html(fields)
            has_content = "text" in fields or "title" in fields or fields.get("live") in ("all", "latest")
            if _is_notice(fields, has_content) or ("embargoed" in fields and not has_content):
                return Notice
            if not has_content:
                raise BadRecordError("an article needs `text`, `html` or `title`")
            return Article
        case "event" | "decision" | "edit" | "seal" | "fingerprint" as name:
            return _SHAPES[name]
    raise BadRecordError("type: must be article, comment, event, decision or edit")


def _is_notice(fields: dict[str, Any], has_content: bool) -> bool:
    """Return whether the fields make a notice: any removal that lacks content, or a status with nothing else."""
    if "stands_for" in fields and not has_content:
        return True
    if "status" not in fields or (has_content and "published" in fields):
        return False
    return _status_of(fields) in HIDING or not (has_content or "published" in fields)


def _status_of(fields: dict[str, Any]) -> object:
    return lower_case(status) if isinstance(status := fields.get("status"), str) else None


def _reduce_html(fields: dict[str, Any]) -> None:
    html, text = fields.pop("html", None), fields.get("text")
    if isinstance(text, str) and _WHOLLY_HTML.match(text) and text.rstrip().endswith(">"):
        html = fields.pop("text")
    if html is None or "text" in fields:
        return
    if not isinstance(html, str) or len(html) > limits.MESSAGE_BYTES:
        raise BadRecordError(f"html: must be a string of at most {limits.MESSAGE_BYTES:,} characters")
    if text := html_to_text(html):
        fields["text"] = text


def describe(error: ValidationError) -> str:
    """Return each wrong field with its cause, and none of the input."""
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
    """Return a record as one line of JSON, without its absent fields."""
    present = {name: item for name in record.__slots__ if (item := getattr(record, name)) is not None and item != ()}
    present.pop("given", None)
    if isinstance(record, Seal) and record.chosen == ():  # nothing was chosen. Absent, it means all that is shown
        present["chosen"] = ()
    return orjson.dumps(present, option=orjson.OPT_UTC_Z)
