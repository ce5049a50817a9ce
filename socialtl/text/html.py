"""HTML reduced to paragraphs of plain text, in one pass and with no tree."""

import re
from collections.abc import Mapping

from socialtl.errors import BadRecordError

DEEPEST = 512  # the parser searches the open elements at each end tag, so this keeps its time linear

_UNSEEN = frozenset(
    {"audio", "button", "head", "iframe", "noscript", "object", "script", "select", "style", "svg", "template"}
    | {"textarea", "title", "video"}
)
_NITF_FURNITURE = {"body.end", "body.head", "hedline", "hl1", "hl2", "media"}
_FURNITURE = frozenset(
    {"aside", "caption", "figcaption", "figure", "footer", "h1", "h2", "h3", "h4", "h5", "h6", "label", "nav"}
    | _NITF_FURNITURE
)
_BLOCKS = _FURNITURE | (
    {"address", "article", "blockquote", "br", "dd", "div", "dl", "dt", "fieldset", "form", "header", "hr", "legend"}
    | {"li", "main", "ol", "p", "pre", "section", "table", "tr", "ul"}
)
_FURNITURE_CLASS = re.compile(
    r"(?:[a-z]+-+)?(?:ad|ads|advert|advertisement|byline|caption|credit|newsletter|promo|related|share|sharedaddy"
    r"|sharing|tweet|embed|pullquote)(?:-+(?:bar|box|buttons|links|posts|signup|slot|text|tools))?"
)
_STATE_CLASS = ("has", "is", "no", "with", "tag", "category")  # "has-ads" marks a body, not an advertisement
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.I)
_CONTROL_CHARACTERS = re.compile(r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f]")


def paragraphs_of(html: str, whole: bool = True) -> list[str]:
    """Return the visible text, block by block. Unless `whole`, what surrounds an article's body is left out."""
    from lxml import etree

    reader = _TextCollector(whole)
    parser = etree.HTMLParser(target=reader, encoding="utf-8")  # type: ignore[call-overload]  # the stubs lack `target`
    etree.fromstring(b"<body>" + _CONTROL_CHARACTERS.sub("", html).encode(errors="replace"), parser)
    return list(filter(None, (" ".join("".join(pieces).split()) for pieces in reader.blocks)))


class _TextCollector:
    """Takes the parser's events."""

    def __init__(self, whole: bool) -> None:
        self.blocks: list[list[str]] = [[]]
        self._whole = whole
        self._hidden = [False]

    def start(self, tag: str, attrib: Mapping[str, str]) -> None:
        if len(self._hidden) > DEEPEST:
            raise BadRecordError(f"the HTML is nested more than {DEEPEST} elements deep")
        self._part(tag)
        is_hidden = self._hidden[-1] or _is_unseen(tag, attrib)
        self._hidden.append(is_hidden or (not self._whole and _is_furniture(tag, attrib)))

    def end(self, tag: str) -> None:
        self._hidden.pop()
        self._part(tag)

    def data(self, data: str) -> None:
        if not self._hidden[-1]:
            self.blocks[-1].append(data)

    def close(self) -> None:
        """Do nothing. The parser requires the method."""

    def _part(self, tag: str) -> None:
        if tag in _BLOCKS and not self._hidden[-1]:
            self.blocks.append([])
        elif tag in ("td", "th"):
            self.data(" ")


def _is_unseen(tag: str, attrib: Mapping[str, str]) -> bool:
    return tag in _UNSEEN or "hidden" in attrib or bool(_NOT_DISPLAYED.search(attrib.get("style", "")))


def _is_furniture(tag: str, attrib: Mapping[str, str]) -> bool:
    classes = attrib.get("class", "").lower().replace("_", "-").split()
    own = (name for name in classes if name.partition("-")[0] not in _STATE_CLASS)
    return tag in _FURNITURE or any(map(_FURNITURE_CLASS.fullmatch, own))
