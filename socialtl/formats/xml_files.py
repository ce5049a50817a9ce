"""XML documents, read without entities or the network, and the formats that they hold."""

import re
from collections.abc import Iterator
from html.entities import html5

from lxml import etree

from socialtl.errors import BadRecordError
from socialtl.formats.importers.disqus import read_disqus
from socialtl.formats.importers.elements import Element, Node
from socialtl.formats.importers.feeds import read_atom, read_rss
from socialtl.formats.importers.newsml import read_newsml
from socialtl.formats.importers.wordpress import is_wordpress, read_wordpress
from socialtl.formats.reading import Found, Place

_ITEMS = ("item", "entry", "post", "thread", "newsItem")
_FORBIDDEN_IN_XML = bytes(set(range(32)) - set(b"\t\n\r"))
_REFERENCES = re.compile(
    rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<!ENTITY|&(?!#x?[\da-fA-F]{1,8};)(?:\w{1,32};)?", re.S
)
_CHUNK_BYTES = 2**20


def read_xml(data: bytes, name: str, encoding: str | None) -> Iterator[tuple[Place, Found]]:
    """`encoding` overrides the declaration. Of a broken document, the items before the fault are kept."""
    root, fault = _parse(_REFERENCES.sub(_mend, data.translate(None, _FORBIDDEN_IN_XML).lstrip()), encoding)
    if root is not None:
        yield from _items(Node(root), name)
    if fault:
        yield 0, fault


def _mend(found: re.Match[bytes]) -> bytes:
    """Feeds often hold HTML's entities and bare ampersands, which XML forbids."""
    if found[0] == b"<!ENTITY":
        raise BadRecordError("the XML declares entities, which are refused as unsafe")
    if found[0].startswith(b"<"):
        return found[0]
    if characters := html5.get(found[0][1:].decode()):
        return b"".join(b"&#%d;" % ord(character) for character in characters)
    return b"&amp;" + found[0][1:]


def _parse(data: bytes, encoding: str | None) -> tuple[Element | None, BadRecordError | None]:
    parser = etree.XMLPullParser(
        events=("start", "end"),
        tag=[f"{{*}}{name}" for name in _ITEMS],
        encoding=encoding,
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        for start in range(0, len(data), _CHUNK_BYTES):
            parser.feed(data[start : start + _CHUNK_BYTES])
        return parser.close(), None
    except etree.XMLSyntaxError as error:
        cause = re.sub(r"\s+", " ", error.msg)[:200]
        hint = ": name the file's encoding, as in --encoding cp1252" if "encoding" in cause.lower() else ""
        fault = BadRecordError(f"the XML is broken, and nothing after the fault was read: {cause}{hint}")
    root, unfinished = None, []
    for event, element in parser.read_events():
        root = element.getroottree().getroot()
        if event == "start":
            unfinished.append(element)
        else:
            unfinished.pop()
    # An unfinished item may lack the very flag that hides it.
    if unfinished:
        if (parent := unfinished[0].getparent()) is None:
            return None, fault
        parent.remove(unfinished[0])
    return root, fault


def _items(root: Node, name: str) -> Iterator[tuple[Place, Found]]:
    match root.name:
        case "rss":
            return read_wordpress(root, name) if is_wordpress(root) else read_rss(root, name)
        case "RDF":
            return read_rss(root, name)
        case "feed" | "entry":
            return read_atom(root, name)
        case "newsItem" | "newsMessage" | "packageItem":
            return read_newsml(root)
        case "disqus":
            return read_disqus(root)
    raise BadRecordError(f"XML that starts with <{root.name:.40}> is not RSS, Atom, NewsML-G2, WordPress or Disqus")
