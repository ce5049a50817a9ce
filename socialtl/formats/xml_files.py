"""Which format an XML document is in."""

from collections.abc import Iterator

from socialtl.errors import BadRecordError
from socialtl.formats.importers.disqus import read_disqus
from socialtl.formats.importers.elements import Node
from socialtl.formats.importers.feeds import read_atom, read_rss
from socialtl.formats.importers.newsml import read_newsml
from socialtl.formats.importers.wordpress import is_wordpress, read_wordpress
from socialtl.formats.reading import Found, Place, Reading
from socialtl.formats.xml_parsing import parse_xml


def read_xml(data: bytes, reading: Reading, encoding: str | None) -> Iterator[tuple[Place, Found]]:
    root, faults = parse_xml(data, encoding)
    yield from faults
    yield from _items(Node(root), reading)


def _items(root: Node, reading: Reading) -> Iterator[tuple[Place, Found]]:
    match root.name:
        case "rss" if is_wordpress(root):
            return read_wordpress(root, reading.name)
        case "rss" | "RDF" | "feed" | "entry" if reading.kind == "comment":
            raise BadRecordError("a feed's items would be quoted as news, so it is not read as comments: use an export")
        case "rss" | "RDF":
            return read_rss(root, reading.name)
        case "feed" | "entry":
            return read_atom(root, reading.name)
        case "newsItem" | "newsMessage" | "packageItem":
            return read_newsml(root)
        case "disqus":
            return read_disqus(root)
    raise BadRecordError(f"XML that starts with <{root.name:.40}> is not RSS, Atom, NewsML-G2, WordPress or Disqus")
