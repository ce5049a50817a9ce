"""Which format an XML document is in."""

from collections.abc import Iterator

from socialtl.errors import BadRecordError
from socialtl.formats.importers.disqus import read_disqus
from socialtl.formats.importers.elements import Node
from socialtl.formats.importers.feeds import read_atom, read_rss
from socialtl.formats.importers.newsml import read_newsml
from socialtl.formats.importers.wordpress import is_wordpress, read_wordpress
from socialtl.formats.reading import Found, Place
from socialtl.formats.xml_parsing import parse_xml


def read_xml(data: bytes, name: str, encoding: str | None) -> Iterator[tuple[Place, Found]]:
    root, faults = parse_xml(data, encoding)
    yield from faults
    yield from _items(Node(root), name)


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
