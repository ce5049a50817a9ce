"""IPTC's ninjs 1, 2 and 3, and NewsML-G2."""

from collections.abc import Iterator

from socialtl.formats.read.live_blogs import posts_in
from socialtl.formats.read.results import Fields, Found, Place, Remark, Skipped, attempt
from socialtl.formats.read.values import article_text, body_of, from_base64, objects_at, plain_of, text_at
from socialtl.formats.read.xml import Node
from socialtl.lang import genre_of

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
    body, posts = _prose(item, "body", "bodies", status)
    if (
        not (body or posts)
        and status in (None, "usable")
        and item.get("representationtype") in ("partial", "incomplete")
    ):
        return Skipped("a partial copy with no body")
    headlines = sorted(objects_at(item, "headlines"), key=lambda headline: headline.get("role") != "main")
    title = text_at(item, "headline") or next((text_at(headline, "value") for headline in headlines), None)
    genres = objects_at(item, "genres") + objects_at(item, "genre")
    created = text_at(item, "versioncreated")
    return article_text(title, body, _prose(item, "description", "descriptions", status)[0]) | {
        "posts": posts,
        "priority": item.get("urgency"),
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
    """Return IPTC's publishing status. A provider's own code, such as `draft`, holds the item back."""
    return code and _STATUSES.get(code_name(code), "withheld")


def status_remarks(code: str | None) -> Iterator[Remark]:
    if code and code_name(code) not in _STATUSES:
        yield Remark(f"the status `{code:.40}` is not one of IPTC's, so the item is withheld")


def code_name(code: str) -> str:
    """Return the last part of a code such as `stat:usable`, or of its address."""
    return code.lower().replace("/", ":").rpartition(":")[2]


def _prose(item: Fields, prefix: str, array: str, status: str | None) -> tuple[str | None, list[Fields]]:
    """Return a body or description. HTML is preferred, as plain text often lacks paragraphs or has the headline."""
    forms = [(name, text_at(item, name)) for name in sorted(item) if name.startswith(f"{prefix}_")]
    for part in sorted(objects_at(item, array), key=lambda part: part.get("role") != "main"):
        if part.get("role") not in ("caption", "creditline"):
            form = text_at(part, "contenttype") or text_at(part, "contentType") or text_at(part, "role") or ""
            forms.append((form.lower(), text_at(part, "value")))
    for form, text in sorted(forms, key=lambda pair: "html" not in pair[0]):
        is_markup = "ml" in form or "nitf" in form or ((text or "").startswith("<") and "plain" not in form)
        rest, posts = posts_in(text)
        if (text := body_of(rest, status) if is_markup or posts else plain_of(text, status)) or posts:
            return text, posts
    return None, []


def read_newsml(root: Node) -> Iterator[tuple[Place, Found]]:
    items = root.child("itemSet")
    for item in [root] if root.name != "newsMessage" else items.all("packageItem") + items.all("newsItem"):
        yield item.line, attempt(_newsml_article, item) if item.name == "newsItem" else Skipped("not text (package)")
        for remark in status_remarks(_code(item.child("itemMeta").child("pubStatus"))):
            yield item.line, remark
        if _has_open_embargo(item.child("itemMeta")):
            yield item.line, Remark("its embargo names no end, so the item is withheld until a later version")


def _newsml_article(item: Node) -> Fields | Skipped:
    meta, content = item.child("itemMeta"), item.child("contentMeta")
    if (kind := code_name(_code(meta.child("itemClass")) or "")) in NOT_TEXT:
        return Skipped(f"not text ({kind})")
    status = wire_status(_code(meta.child("pubStatus")))
    if _has_open_embargo(meta) and status != "canceled":
        status = "withheld"
    title = " ".join((content.text("headline") or "").split()) or None
    genres = content.all("genre")
    rest, posts = posts_in(item.child("contentSet").markup("inlineXML"))
    body = body_of(rest, status) or (None if posts else _inline_data(item.child("contentSet"), status))
    return article_text(title, body, plain_of(content.text("description"), status)) | {
        "posts": posts,
        "priority": content.text("urgency"),
        "id": item.attribute("guid"),
        "published": meta.text("firstCreated") or content.text("contentCreated") or meta.text("versionCreated"),
        "updated": meta.text("versionCreated"),
        "version": item.attribute("version") or "1",
        "embargoed": meta.text("embargoed"),
        "status": status,
        "language": content.child("language").attribute("tag") or item.language,
        "source": meta.child("provider").text("name") or item.child("rightsInfo").child("copyrightHolder").text("name"),
        "genre": genre_of([*map(_code, genres), *(genre.text("name") for genre in genres)]),
    }


def _has_open_embargo(meta: Node) -> bool:
    return meta.has("embargoed") and not meta.text("embargoed")


def _code(node: Node) -> str | None:
    return node.attribute("qcode") or node.attribute("uri")


def _inline_data(contents: Node, status: str | None) -> str | None:
    data, text = contents.child("inlineData"), contents.text("inlineData")
    form = data.attribute("contenttype") or "text"
    if encoding := data.attribute("encoding"):
        is_text = "base64" in encoding.lower() and ("text" in form or "ml" in form)
        text = from_base64(text) if is_text and status in (None, "usable") else None
    return body_of(text, status) if "ml" in form else plain_of(text, status)
