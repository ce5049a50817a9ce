"""IPTC NewsML-G2: a news item, or a message of them."""

from collections.abc import Iterator

from socialtl.formats.importers.elements import Node
from socialtl.formats.importers.ninjs import NOT_TEXT, code_name, status_remarks, wire_status
from socialtl.formats.importers.values import article_text, attempt, body_of, genre_of
from socialtl.formats.reading import Fields, Found, Place, Skipped


def read_newsml(root: Node) -> Iterator[tuple[Place, Found]]:
    items = root.child("itemSet")
    for item in [root] if root.name != "newsMessage" else items.all("packageItem") + items.all("newsItem"):
        yield item.line, attempt(_article, item) if item.name == "newsItem" else Skipped("not text (package)")
        for remark in status_remarks(_code(item.child("itemMeta").child("pubStatus"))):
            yield item.line, remark


def _article(item: Node) -> Fields | Skipped:
    meta, content = item.child("itemMeta"), item.child("contentMeta")
    if (kind := code_name(_code(meta.child("itemClass")) or "")) in NOT_TEXT:
        return Skipped(f"not text ({kind})")
    status = wire_status(_code(meta.child("pubStatus")))
    if meta.has("embargoed") and not meta.text("embargoed") and status != "canceled":
        status = "withheld"  # an embargo with no end, which only a later version lifts
    title = " ".join((content.text("headline") or "").split()) or None
    genres = content.all("genre")
    return article_text(title, _body(item.child("contentSet"), status), content.text("description")) | {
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


def _code(node: Node) -> str | None:
    return node.attribute("qcode") or node.attribute("uri")


def _body(contents: Node, status: str | None) -> str | None:
    data = contents.child("inlineData")
    plain = None if data.attribute("encoding") else contents.text("inlineData")
    if "ml" in (data.attribute("contenttype") or ""):
        plain = body_of(plain, status)
    return body_of(contents.markup("inlineXML"), status) or plain
