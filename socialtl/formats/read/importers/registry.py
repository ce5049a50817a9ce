"""Recognises the format of a JSON value or an XML document. List a new importer here."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from socialtl.errors import BadRecordError
from socialtl.formats.read.importers import coral, feeds, guardian, nyt
from socialtl.formats.read.importers.disqus import read_disqus
from socialtl.formats.read.importers.feeds import read_atom, read_rss
from socialtl.formats.read.importers.iptc import is_ninjs, read_newsml, read_ninjs
from socialtl.formats.read.importers.wordpress import is_wordpress, read_wordpress
from socialtl.formats.read.live_blogs import is_schema_blog, schema_blog
from socialtl.formats.read.results import Fields, Found, Place, ReadOptions, attempt
from socialtl.formats.read.values import dig, objects_at, text_at
from socialtl.formats.read.xml import Node

_OF_NATIVE_RECORDS = frozenset({"status", "title", "text", "html", "keywords", "seeds", "embargoed"})
_DEEPEST_ENVELOPE = 5
_IMPORTERS: tuple[tuple[Callable[[Fields], bool], Callable[[Fields], Iterator[Found]]], ...] = (
    (nyt.is_nyt_article, nyt.read_nyt_article),
    (guardian.is_guardian_item, guardian.read_guardian_item),
    (is_ninjs, read_ninjs),
    (is_schema_blog, lambda value: iter([attempt(schema_blog, value)])),
    (nyt.is_nyt_community, nyt.read_nyt_community),
    (guardian.is_guardian_discussion, guardian.read_guardian_discussion),
    (coral.is_coral, coral.read_coral),
)


def imported_json(value: Any, name: str) -> Iterable[Found] | None:
    """Return the items in a value of another format, or None if it can only be a native record."""
    if not isinstance(value, dict) or "published" in value or value.get("type") in ("seal", "fingerprint"):
        return None
    if value.get("type") == "edit" or value.keys() >= {"event", "part"}:
        return None
    if feeds.is_json_feed(value):
        return feeds.read_json_feed(value, name)
    if (items := _recognised(value)) or "action" in value:
        return items
    if (
        "id" not in value
        and (listed := _enveloped(value)) is not None
        and (not listed or any(map(_recognised, listed)))
    ):
        return (one for item in listed for one in _recognised(item) or [BadRecordError("an item of no known format")])
    if not _is_native(value) and (wire_items := list(_wire_items(value))):
        return (one for item in wire_items for one in read_ninjs(item))
    if "id" in value:
        return None
    if value.get("errors") or value.get("fault") or text_at(value, "response", "status") == "error":
        return [BadRecordError("this is an API's error reply, with no items")]
    return [BadRecordError("the object has no `id`, and is in no known format")]


def imported_articles(value: Fields) -> list[Found]:
    """Return the articles in a value of a format that the articles topic takes besides the native one."""
    is_wire = is_ninjs(value) or guardian.is_guardian_item(value) or is_schema_blog(value)
    if is_wire:
        return list(_recognised(value) or ())
    if "action" in value or "type" in value or _is_native(value):
        return []
    listed = [one for one in _enveloped(value) or () if guardian.is_guardian_item(one)]
    return [one for item in listed or _wire_items(value) for one in _recognised(item) or ()]


def _is_native(value: Fields) -> bool:
    return "id" in value and not _OF_NATIVE_RECORDS.isdisjoint(value)


def _recognised(value: Fields) -> Iterator[Found] | None:
    return next((read(value) for recognises, read in _IMPORTERS if recognises(value)), None)


def _enveloped(value: Fields) -> list[Fields] | None:
    """Return the articles in a reply of the Guardian's, the New York Times's or a wire's API."""
    reply = value.get("response", value)
    if isinstance(content := dig(reply, "content"), dict):
        return [content]
    names = [name for name in ("results", "docs", "items") if isinstance(dig(reply, name), list)]
    return objects_at(reply, names[0]) if names else None


def _wire_items(value: Any, depth: int = 0) -> Iterator[Fields]:
    """Yield the ninjs items in an envelope. Each agency has its own, so its names are not looked at."""
    if isinstance(value, dict) and is_ninjs(value) and any(map(_has_news, value)):
        yield value
    elif isinstance(value, dict | list) and depth < _DEEPEST_ENVELOPE:
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _wire_items(inner, depth + 1)


def _has_news(name: str) -> bool:
    return name.lower().startswith(("headline", "bod", "pubstatus", "versioncreated"))


def imported_xml(root: Node, options: ReadOptions) -> Iterator[tuple[Place, Found]]:
    match root.name:
        case "rss" if is_wordpress(root):
            return read_wordpress(root, options.name)
        case "rss" | "RDF" | "feed" | "entry" if options.kind == "comment":
            raise BadRecordError("a feed's items would be quoted as news, so it is not read as comments: use an export")
        case "rss" | "RDF":
            return read_rss(root, options.name)
        case "feed" | "entry":
            return read_atom(root, options.name)
        case "newsItem" | "newsMessage" | "packageItem":
            return read_newsml(root)
        case "disqus":
            return read_disqus(root)
    raise BadRecordError(f"XML that starts with <{root.name:.40}> is not RSS, Atom, NewsML-G2, WordPress or Disqus")
