"""IPTC ninjs 1, 2 and 3."""

from collections.abc import Iterator

from socialtl.formats.importers.values import article_text, attempt, body_of, genre_of, objects_at, text_at
from socialtl.formats.reading import Fields, Found, Remark, Skipped

_OWN_FIELDS = {"pubstatus", "pubStatus", "versioncreated", "versionCreated", "headlines", "bodies"}
_STATUSES = {"usable": "usable", "withheld": "withheld", "canceled": "canceled", "cancelled": "canceled"}
NOT_TEXT = ("audio", "component", "event", "graphic", "interactive", "picture", "planning", "video")


def is_ninjs(value: Fields) -> bool:
    if _OWN_FIELDS.isdisjoint(value):
        return "uri" in value and "id" not in value
    return "uri" in value or "guid" in value


def read_ninjs(value: Fields) -> Iterator[Found]:
    yield attempt(ninjs_article, value)
    yield from status_remarks(text_at(value, "pubstatus") or text_at(value, "pubStatus"))


def ninjs_article(value: Fields) -> Fields | Skipped:
    item = {name.lower(): field for name, field in value.items()}  # version 3 writes the same names in camel case
    if (kind := text_at(item, "type")) in NOT_TEXT:
        return Skipped(f"not text ({kind})")
    status = wire_status(text_at(item, "pubstatus"))
    body = _prose(item, "body", "bodies", status)
    if not body and status in (None, "usable") and item.get("representationtype") in ("partial", "incomplete"):
        return Skipped("a partial copy with no body")
    headlines = sorted(objects_at(item, "headlines"), key=lambda headline: headline.get("role") != "main")
    title = text_at(item, "headline") or next((text_at(headline, "value") for headline in headlines), None)
    genres = objects_at(item, "genres") + objects_at(item, "genre")
    created = text_at(item, "versioncreated")
    return article_text(title, body, _prose(item, "description", "descriptions", status)) | {
        "id": text_at(item, "uri") or text_at(item, "guid"),
        "published": text_at(item, "firstcreated") or created,
        "updated": created,
        "version": text_at(item, "version"),
        "embargoed": text_at(item, "embargoeduntil") or text_at(item, "embargoed"),
        "status": status,
        "language": text_at(item, "language"),
        "source": text_at(item, "copyrightholder") or text_at(item, "source"),
        "genre": genre_of(text_at(genre, key) for genre in genres for key in ("name", "uri", "literal", "code")),
    }


def wire_status(code: str | None) -> str | None:
    """IPTC's publishing status. A provider's own code, such as `draft`, holds the item back."""
    return code and _STATUSES.get(code_name(code), "withheld")


def status_remarks(code: str | None) -> Iterator[Remark]:
    if code and code_name(code) not in _STATUSES:
        yield Remark(f"the status `{code:.40}` is not one of IPTC's, so the item is withheld")


def code_name(code: str) -> str:
    """The last part of a code such as `stat:usable`, or of its address."""
    return code.lower().replace("/", ":").rpartition(":")[2]


def _prose(item: Fields, prefix: str, array: str, status: str | None) -> str | None:
    """HTML is preferred to plain text, which often lacks paragraphs and repeats the headline."""
    forms = [(name, text_at(item, name)) for name in sorted(item) if name.startswith(f"{prefix}_")]
    for part in sorted(objects_at(item, array), key=lambda part: part.get("role") != "main"):
        if part.get("role") not in ("caption", "creditline"):
            form = text_at(part, "contenttype") or text_at(part, "contentType") or text_at(part, "role") or ""
            forms.append((form.lower(), text_at(part, "value")))
    for form, text in sorted(forms, key=lambda pair: "html" not in pair[0]):
        if text and ("ml" in form or "nitf" in form or (text.startswith("<") and "plain" not in form)):
            text = body_of(text, status)
        if text:
            return text
    return None
