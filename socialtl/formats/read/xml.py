"""Parses XML as sites really write it, without entities or the network, and finds an element's children by name."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from html.entities import html5
from urllib.parse import urljoin

from lxml import etree
from lxml.etree import _Element as Element

from socialtl.errors import BadRecordError
from socialtl.formats.read.results import DOCUMENT_PARTS

_PREFIXES = {
    "purl.org/atompub/tombstones": "at:",
    "/excerpt/": "excerpt:",
    "wordpress.org/export/": "wp:",
    "purl.org/rss/1.0/modules/content": "content:",
    "purl.org/rss/1.0/modules": "?:",
    "purl.org/rss/1.0": "",  # under its RDF root
    "purl.org/dc/": "dc:",
    "www.w3.org/2005/Atom": "atom:",
    "search.yahoo.com/mrss": "media:",
}
# What a prefix usually stands for, when a document uses it without saying.
_USUAL_NAMESPACES = {prefix[:-1].encode(): part.encode() for part, prefix in _PREFIXES.items()} | {
    b"dcterms": b"purl.org/dc/"
}
_PREFIXED = re.compile(rb"[<\s]([A-Za-z][\w.-]{0,40}):[A-Za-z][\w.-]{0,80}[\s=/>]")
_ITEM_END = re.compile(rb"</(?:item|entry|post|newsItem)>")
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"

Fault = tuple[int, BadRecordError]

_FORBIDDEN_IN_XML = bytes(set(range(32)) - set(b"\t\n\r"))
_CDATA = rb"<!\[CDATA\[.*?(?:\]\]>|\Z)"
_TO_MEND = re.compile(_CDATA + rb"|<!--.*?(?:-->|\Z)|<!ENTITY|&(?!#x?[\da-fA-F]{1,8};)(?:\w{1,32};)?", re.S)
_ITEM_TAG = re.compile(_CDATA + rb"|<(?P<end>/?)(?P<name>item|entry|post|newsItem)(?:\s[^<>]*+)?>", re.S)
_ROOT_TAG = re.compile(rb"<(rss|rdf:RDF|feed|disqus|newsMessage)\b[^<>]*+>")
_ROOT_WITHIN_BYTES = 4096
_NAMESPACE = re.compile(rb"""xmlns(?::[^\s=:<]++)?\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+')""")
_MOST_NAMESPACES = 1_000
_MOST_PREFIXES = 40


class Node:
    """A child in the element's own namespace goes by its bare name, and others by their usual prefix."""

    def __init__(self, element: Element) -> None:
        self.element = element
        self.line = element.sourceline or 0
        namespace, _, self.name = str(element.tag).rpartition("}")
        self._children: dict[str, list[Element]] = defaultdict(list)
        for child in element:
            space, _, name = str(child.tag).rpartition("}")
            prefix = "" if space == namespace else next((p for part, p in _PREFIXES.items() if part in space), "?:")
            self._children[prefix + name].append(child)

    def all(self, name: str) -> list["Node"]:
        return [Node(child) for child in self._children.get(name, ())]

    def has(self, name: str) -> bool:
        return name in self._children

    def child(self, name: str) -> "Node":
        """Return the first such child, or an empty element."""
        return Node(self._children[name][0] if self.has(name) else etree.Element("absent"))

    def attribute(self, name: str) -> str | None:
        # lxml's `items` takes quadratic time.
        values = (self.element.get(key, "") for key in self.element.attrib if key.rpartition("}")[2] == name)
        return next(values, "").strip() or None

    def text(self, *names: str) -> str | None:
        """Return the text of the first of these children that has any."""
        texts = ("".join(child.itertext()).strip() for name in names for child in self._children.get(name, ()))
        return next(filter(None, texts), None)

    def resolved(self, address: str | None) -> str | None:
        """Return an address as the element's `xml:base` completes it."""
        with suppress(ValueError):
            return address and urljoin(self.element.base or "", address)
        return address

    def markup(self, *names: str) -> str | None:
        """Return the HTML of the first of these children that has any, whether escaped or written as elements."""
        return next(filter(None, map(self._markup, names)), None)

    def _markup(self, name: str) -> str | None:
        if not self.has(name) or len(parent := self._children[name][0]) == 0:
            return self.text(name)
        for element in parent.iterdescendants():
            element.tag = str(element.tag).rpartition("}")[2].rpartition(":")[2]
        inner = (etree.tostring(child, encoding="unicode", method="html") for child in parent)
        return escape(parent.text or "") + "".join(inner)

    @property
    def language(self) -> str | None:
        return self.element.get(_LANGUAGE) or None


def parse_xml(data: bytes, encoding: str | None) -> tuple[Element, list[Fault]]:
    """Return the tree without its broken items, and their lines and causes. `encoding` overrides the declaration."""
    _check_cost(data)
    data, unclosed = _without_unclosed_cdata(data.translate(None, _FORBIDDEN_IN_XML).lstrip())
    tree, faults = _parse(_TO_MEND.sub(_mend, data), encoding)
    return tree, unclosed + faults


def _parse(data: bytes, encoding: str | None) -> tuple[Element, list[Fault]]:
    try:
        return etree.fromstring(data, _parser(encoding)), []
    except etree.XMLSyntaxError as error:
        fault = error.lineno or 0, _as_fault(error)
    root = _ROOT_TAG.search(data[:_ROOT_WITHIN_BYTES])
    if not root:
        raise BadRecordError(f"line {fault[0]}: {fault[1]}")
    if declarations := _missing_declarations(data, root[0]):
        return _parse(data[: root.end(1)] + declarations + data[root.end(1) :], encoding)
    sound, faults = _without_broken_items(data, root, encoding)
    # Recovery may garble text or lose the flag that hides a comment, so it meets only what lies between the items.
    try:
        tree: Element | None = etree.fromstring(sound, _parser(encoding, recover=True))
    except etree.XMLSyntaxError:
        tree = None
    if tree is None:
        raise BadRecordError(f"line {fault[0]}: {fault[1]}")
    return tree, faults or [fault]


def _missing_declarations(data: bytes, root_tag: bytes) -> bytes:
    """Return a declaration of each prefix that is used and that the root lacks."""
    used = sorted(set(_PREFIXED.findall(re.sub(_CDATA, b"", data, flags=re.S))) - {b"xml", b"xmlns"})[:_MOST_PREFIXES]
    missing = (prefix for prefix in used if not re.search(rb"xmlns:%b\s*=" % re.escape(prefix), root_tag))
    return b"".join(b' xmlns:%b="http://%b"' % (one, _USUAL_NAMESPACES.get(one, one)) for one in missing)


def _without_unclosed_cdata(data: bytes) -> tuple[bytes, list[Fault]]:
    """Blank each item with a CDATA section that is not closed, and so would swallow the items after it."""
    kept, faults, done, line = [], [], 0, 1
    for section in re.finditer(_CDATA, data, re.S):
        is_closed = section[0].endswith(b"]]>")
        if (
            section.start() < done
            or (is_closed and section[0].count(b"<![CDATA[") == 1)
            or not _ITEM_END.search(section[0])
        ):
            continue
        starts = [
            tag.start() for tag in _ITEM_TAG.finditer(data, done, section.start()) if tag["name"] and not tag["end"]
        ]
        # What a closed section holds is text, whoever wrote it, and is never read as items.
        if starts and (end := _ITEM_END.search(data, section.end() if is_closed else section.start())):
            lost = _blank(data[starts[-1] : end.end()])
            line += data.count(b"\n", done, starts[-1])
            faults.append(
                (
                    line,
                    BadRecordError(
                        f"a CDATA section is not closed, so nothing was read from here to line {line + len(lost)}"
                    ),
                )
            )
            kept += [data[done : starts[-1]], lost]
            done, line = end.end(), line + len(lost)
    return b"".join([*kept, data[done:]]), faults


def _check_cost(data: bytes) -> None:
    if data.count(b"<") - data.count(b"</") + data.count(b"&") > DOCUMENT_PARTS:
        raise BadRecordError(f"the XML has over {DOCUMENT_PARTS:,} elements and entities: split it")
    # Each element repeats its namespace's name, and writing one out takes the square of their number.
    namespaces = {found[0] for found in _NAMESPACE.finditer(data)}
    if max(len(namespaces), *map(len, namespaces), 0) > _MOST_NAMESPACES:
        raise BadRecordError(f"the XML has over {_MOST_NAMESPACES:,} namespaces, or one of as many characters")


def _parser(encoding: str | None, recover: bool = False) -> etree.XMLParser:
    return etree.XMLParser(encoding=encoding, recover=recover, resolve_entities=False, no_network=True, remove_pis=True)


def _mend(found: re.Match[bytes]) -> bytes:
    """Mend one of HTML's entities or a bare ampersand, which feeds often hold and XML forbids."""
    if found[0] == b"<!ENTITY":
        raise BadRecordError("the XML declares entities, which are refused as unsafe")
    if found[0].startswith(b"<"):
        return _blank(found[0]) if found[0].startswith(b"<!--") else found[0]
    if characters := html5.get(found[0][1:].decode()):
        return b"".join(b"&#%d;" % ord(character) for character in characters)
    return b"&amp;" + found[0][1:]


def _blank(data: bytes) -> bytes:
    """Return only the line breaks, which keeps the numbers of later lines right."""
    return b"\n" * data.count(b"\n")


def _without_broken_items(data: bytes, root: re.Match[bytes], encoding: str | None) -> tuple[bytes, list[Fault]]:
    parser = _parser(encoding)
    kept, faults, done, line = [], [], 0, 1
    for start, end in _item_spans(data):
        try:
            etree.fromstring(data[: root.end()] + data[start:end] + b"</%s>" % root[1], parser)
        except etree.XMLSyntaxError as error:
            line += data.count(b"\n", done, start)
            faults.append((line, _as_fault(error)))
            kept += [data[done:start], _blank(data[start:end])]
            line, done = line + len(kept[-1]), end
    return b"".join([*kept, data[done:]]), faults


def _item_spans(data: bytes) -> Iterator[tuple[int, int]]:
    """Yield where each item starts and ends. One that is never closed ends where the next begins."""
    start = None
    for tag in _ITEM_TAG.finditer(data):
        if tag["name"]:
            if start is not None:
                yield start, tag.end() if tag["end"] else tag.start()
            start = None if tag["end"] else tag.start()
    if start is not None:
        yield start, len(data)


def _as_fault(error: etree.XMLSyntaxError) -> BadRecordError:
    """Describe a syntax error without the parser's context, which may quote the text."""
    if error.code in (etree.ErrorTypes.ERR_INVALID_ENCODING, etree.ErrorTypes.ERR_UNSUPPORTED_ENCODING):
        return BadRecordError("the XML is not in the encoding that it states: name it, as in --encoding cp1252")
    cause = re.sub(r",? line \d+(?:, column \d+)?", "", error.msg.partition("\n")[0])
    return BadRecordError(f"the XML is broken or cut short: {cause:.120}")
