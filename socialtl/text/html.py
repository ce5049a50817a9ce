"""HTML reduced to the paragraphs that a sighted reader takes it to say, in one pass and with no tree."""

import re
from collections.abc import Iterator, Mapping
from html import unescape
from itertools import groupby

from socialtl.errors import BadRecordError

DEEPEST = 512  # the parser searches the open elements at each end tag, so this keeps its time linear

_BREAK = "\0"  # no text holds one
_LONGEST_STYLE = 1_000
_UNSEEN = frozenset(
    {"audio", "button", "head", "iframe", "noscript", "object", "script", "select", "style", "svg", "template"}
    | {"textarea", "title", "video", "rp", "rt", "dialog"}
    | {"del", "s", "strike"}  # seen, but withdrawn
)
_NITF_FURNITURE = {"body.end", "body.head", "hedline", "hl1", "hl2", "media"}
_FURNITURE = frozenset(
    {"aside", "caption", "figcaption", "figure", "footer", "h1", "h2", "h3", "h4", "h5", "h6", "label", "nav"}
    | _NITF_FURNITURE
)
_BLOCKS = _FURNITURE | (
    {"address", "article", "blockquote", "dd", "div", "dl", "dt", "fieldset", "form", "header", "hr", "legend"}
    | {"li", "main", "ol", "p", "pre", "section", "table", "tr", "ul"}
)
_FURNITURE_CLASS = re.compile(
    r"(?:[a-z]+-+)?(?:ad|ads|advert|advertisement|byline|caption|credit|newsletter|promo|related|share|sharedaddy"
    r"|sharing|tweet|embed|pullquote|footnotes|endnotes)(?:-+(?:bar|box|buttons|links|posts|signup|slot|text|tools))?"
)
_STATE_CLASS = ("has", "is", "no", "with", "tag", "category")  # "has-ads" marks a body, not an advertisement
_UNSEEN_STYLE = re.compile(
    r"display:none|visibility:(?:hidden|collapse)|line-through|clip:rect\([01]|clip-path:inset\((?:50|100)%"
    r"|(?:left|top|text-indent):-\d{4}|(?:^|;)(?:font-size|opacity):0(?:px|r?em)?(?:[;!]|$)|(?:^|;)height:[01](?:px)?;.*overflow:hidden"
)
_UNSEEN_CLASS = re.compile(
    r"(?:.*-)?(?:sr-only|visually-?hidden.*|screen-?reader.*|off-?screen|a11y-(?:hidden|only|text)|element-invisible"
    r"|assistive-text|show-for-sr|strike-?through|line-through|(?:foot|side|margin)note(?:-(?:ref|link|marker))?"
    r"|tooltip-?(?:text|content))"
)
_PLAINLY_HIDDEN = (["hidden"], ["hide"], ["d-none"], ["is-hidden"])  # beside other classes, it may show on wide screens
_NOTE_MARK = re.compile(r"[\d\s,*†‡§–-]+|\s*[\[(].*[\])]\s*", re.S)
_BEFORE_EXPONENT = re.compile(r"(?:\d|(?<![a-z])(?:[ck]?m|ft))$")
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
# Pages that are not Unicode write an apostrophe as character 146, and browsers show it so.
_WINDOWS_PUNCTUATION = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}
_INNER_MARKS = str.maketrans('“”"', "‘’'")
_MARKUP = re.compile(r"</(?:p|div|a|b|i|em|strong|span|h[1-6]|li|article|font|blockquote)>|<br ?/?>|<p>", re.I)
_ENTITY = re.compile(r"&(?:#\d{2,6}|#x[\da-fA-F]{2,5}|[A-Za-z]{2,8});")
_CONTROL_CHARACTERS = re.compile(r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f]")


def paragraphs_of(html: str, whole: bool = True) -> list[str]:
    """Return the text, block by block, with a line feed for each line break.

    With `whole`, as for a comment, block quotations are left out, since they are not the writer's words. Without it,
    as for an article, they are put in quotation marks, and what surrounds the body is left out.
    """
    from lxml import etree

    reader = _TextCollector(whole)
    parser = etree.HTMLParser(target=reader, encoding="utf-8")  # type: ignore[call-overload]  # the stubs lack `target`
    etree.fromstring(b"<body>" + _CONTROL_CHARACTERS.sub("", html).encode(errors="replace"), parser)
    return [_quoted(text) if is_quoted else text for pieces, is_quoted in reader.blocks for text in _paragraphs(pieces)]


def has_markup(text: str) -> bool:
    """Return whether text that was said to be plain holds HTML's tags or entities."""
    return bool(_MARKUP.search(text) or ("&" in text and _ENTITY.search(text)))


def unescaped(text: str) -> str:
    """Replace the entities that are left in text which was escaped twice."""
    return _ENTITY.sub(lambda found: unescape(found[0]), text) if "&" in text else text


def _paragraphs(pieces: list[str]) -> Iterator[str]:
    """Yield a block's text, parted where two line breaks meet."""
    text = "".join(pieces)
    lines = (
        " ".join(line.split())
        for line in (text if text.isascii() else text.translate(_WINDOWS_PUNCTUATION)).split(_BREAK)
    )
    return ("\n".join(run) for is_filled, run in groupby(lines, bool) if is_filled)


def _quoted(text: str) -> str:
    inner = text[1:-1] if text[0] in '“"' and text[-1] in '”"' else text
    return f"“{' '.join(inner.translate(_INNER_MARKS).split())}”"


class _TextCollector:
    """Takes the parser's events."""

    def __init__(self, whole: bool) -> None:
        self.blocks: list[tuple[list[str], bool]] = [([], False)]  # each one's pieces, and whether it is a quotation
        self._whole = whole
        self._hidden = [False]
        self._quotations = 0
        self._raised: list[str] | None = None  # the text of the open superscript

    def start(self, tag: str, attrib: Mapping[str, str]) -> None:
        if len(self._hidden) > DEEPEST:
            raise BadRecordError(f"the HTML is nested more than {DEEPEST} elements deep")
        self._quotations += tag == "blockquote"
        self._part(tag)
        is_left_out = tag == "blockquote" if self._whole else _is_furniture(tag, attrib)
        is_note_link = tag == "a" and self._raised is not None
        self._hidden.append(self._hidden[-1] or is_left_out or is_note_link or _is_unseen(tag, attrib))
        if tag == "sup":
            self._raised = []
        elif tag in ("br", "q"):
            self.data(_BREAK if tag == "br" else "“")

    def end(self, tag: str) -> None:
        if tag == "q":
            self.data("”")
        elif tag == "sup":
            self._lower()
        self._hidden.pop()
        self._quotations -= tag == "blockquote"
        self._part(tag)

    def data(self, data: str) -> None:
        if not self._hidden[-1]:
            (self.blocks[-1][0] if self._raised is None else self._raised).append(data)

    def close(self) -> None:
        """Do nothing. The parser requires the method."""

    def _part(self, tag: str) -> None:
        if tag in _BLOCKS and not self._hidden[-1]:
            self.blocks.append(([], self._quotations > 0))
        elif tag in ("td", "th"):
            self.data(" ")

    def _lower(self) -> None:
        """End a superscript. An exponent stays raised, the mark of a footnote goes, and "4th" is written out."""
        text, self._raised = "".join(self._raised or ()), None
        if text.lstrip("-").isdigit() and _BEFORE_EXPONENT.search("".join(self.blocks[-1][0][-1:])[-4:]):
            self.data(text.translate(_SUPERSCRIPTS))
        elif not _NOTE_MARK.fullmatch(text):
            self.data(text)


def _classes(attrib: Mapping[str, str]) -> list[str]:
    return attrib.get("class", "").lower().replace("_", "-").split()


def _is_unseen(tag: str, attrib: Mapping[str, str]) -> bool:
    if tag in _UNSEEN or not attrib:
        return tag in _UNSEEN
    classes, style = _classes(attrib), "".join(attrib.get("style", "")[:_LONGEST_STYLE].lower().split())
    is_note = attrib.get("role") in ("doc-noteref", "doc-footnote", "doc-endnotes", "tooltip")
    by_class = classes in _PLAINLY_HIDDEN or any(_UNSEEN_CLASS.fullmatch(name[-80:]) for name in _own(classes))
    return "hidden" in attrib or is_note or by_class or bool(_UNSEEN_STYLE.search(style))


def _own(classes: list[str]) -> Iterator[str]:
    return (name for name in classes if name.partition("-")[0] not in _STATE_CLASS)


def _is_furniture(tag: str, attrib: Mapping[str, str]) -> bool:
    return tag in _FURNITURE or any(map(_FURNITURE_CLASS.fullmatch, _own(_classes(attrib))))
