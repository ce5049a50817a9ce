"""Careful reading of JSON whose shape is not to be trusted, and of the text in it."""

import re
from base64 import b64decode
from collections.abc import Callable, Iterator
from hashlib import blake2b
from typing import Any

from socialtl.errors import BadRecordError
from socialtl.formats.read.results import Fields
from socialtl.lang import html_to_text, without_cut_off
from socialtl.records import limits
from socialtl.text.decoding import decode
from socialtl.text.html import has_markup, paragraphs_of, unescaped

_SHORTCODE = re.compile(r"\[(/?)([a-z][a-z\d_-]*+)( [^\[\]]*+)?\]")
_SHORTCODE_TAGS = dict.fromkeys(("caption", "wp_caption", "embed", "video", "audio", "pullquote"), "figure") | (
    dict.fromkeys(("quote", "blockquote"), "blockquote")
)


def dig(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, *path: str) -> str | None:
    found = dig(value, *path)
    if isinstance(found, float):
        found = repr(found).removesuffix(".0")
    return (str(found).strip() or None) if isinstance(found, str | int) and not isinstance(found, bool) else None


def objects_at(value: Any, *path: str) -> list[Fields]:
    found = dig(value, *path)
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


def is_true(value: Any) -> bool:
    return value in (True, "true", "1")


def scoped(scope: str, name: str | None) -> str | None:
    return f"{scope}:{name}" if name else None


def derived_id(*parts: str | None) -> str:
    """Return an id for an item that has none."""
    return blake2b(repr(parts).encode(), digest_size=10).hexdigest()


def body_of(html: str | None, status: str | None = None) -> str | None:
    return _reduced(lambda markup: html_to_text(_without_shortcodes(markup)), html, status)


def comment_of(html: str | None, status: str | None) -> str | None:
    return _reduced(lambda markup: "\n\n".join(_lines(markup)), html, status)


def line_of(html: str | None) -> str | None:
    return _reduced(lambda markup: unescaped(" ".join(_lines(markup))), html, None)


def plain_of(text: str | None, status: str | None = None) -> str | None:
    """Return a body that its source calls plain text. Sources are often wrong about that."""
    return body_of(text.replace("\n\n", "<p>"), status) if text and has_markup(text) else text


def from_base64(text: str | None) -> str:
    try:
        return decode(b64decode(text or ""))
    except ValueError:
        raise BadRecordError("the content is not valid base64") from None


def plain_comment_of(text: str | None, status: str | None) -> str | None:
    return comment_of(text.replace("\n", "<br>"), status) if text and has_markup(text) else text


def _lines(html: str) -> Iterator[str]:
    return (line for paragraph in paragraphs_of(html) for line in paragraph.split("\n"))


def _without_shortcodes(html: str) -> str:
    """Replace WordPress's `[caption]` and the like. An editor's "[sic]" has no end, attribute or underscore."""
    closed = {name for slash, name, _ in _SHORTCODE.findall(html) if slash}

    def replacement(found: re.Match[str]) -> str:
        slash, name, attributes = found.groups("")
        if name in closed and name in _SHORTCODE_TAGS:
            return f"<{slash}{_SHORTCODE_TAGS[name]}>"
        if (
            "_" in name
            and not html[found.start() - 1 : found.start()].isalnum()
            and html[found.end() : found.end() + 1] in "[<\n"
        ):
            return "<p>"  # a page builder's row or column
        return "" if name in closed or "_" in name or "=" in attributes or name == "gallery" else found[0]

    return _SHORTCODE.sub(replacement, html)


def _reduced(reduce: Callable[[str], str], html: str | None, status: str | None) -> str | None:
    """Reduce markup to text. Bad markup is an error, unless the status takes the item down: that must get through."""
    try:
        if html and len(html) > limits.MESSAGE_BYTES:
            raise BadRecordError(f"the HTML is longer than {limits.MESSAGE_BYTES:,} characters")
        return (reduce(html) or None) if html else None
    except BadRecordError:
        if status in (None, "usable", "approved"):
            raise
        return None


def article_text(title: str | None, body: str | None, summary: str | None) -> Fields:
    """Return the body without a repeat of the title. Failing a body, the summary stands in, as far as it is whole."""
    text = body or (without_cut_off(summary) if summary else "")
    first, _, rest = text.partition("\n")
    if first.strip() == title:
        text = rest.strip()
    return {"type": "article", "title": title, "text": text, "abstract": summary if summary != text else None}


def threaded(top: list[Fields], replies: Callable[[Fields], list[Fields]]) -> Iterator[tuple[Fields, Fields | None]]:
    """Yield each comment with the one that it is nested in, in the order of the page, at any depth."""
    waiting: list[tuple[Fields, Fields | None]] = [(item, None) for item in reversed(top)]
    while waiting:
        item, parent = waiting.pop()
        yield item, parent
        waiting.extend((reply, item) for reply in reversed(replies(item)))
