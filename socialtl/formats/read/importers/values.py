"""Careful reading of JSON whose shape is not to be trusted, and of the text in it."""

import re
from collections.abc import Callable, Iterable, Iterator
from hashlib import blake2b
from typing import Any, ParamSpec

from socialtl.errors import BadRecordError
from socialtl.formats.read.results import Fields, Skipped
from socialtl.records import limits
from socialtl.text.html import html_to_text, paragraphs_of

Arguments = ParamSpec("Arguments")

_OPINION = re.compile(
    r"(?:.*[:/])?(?:opinions?|op-?ed|editorials?|comment(?:ary|isfree)?|columns?|columnists?|letters?|reviews?)", re.I
)
_SPONSORED = re.compile(
    r"(?:.*[:/])?(?:sponsored(?:.content|.post)?|advertorials?|advertisement(?:.features?)?|paid.?(?:post|content)"
    r"|partner.content|brand.?studio)",
    re.I,
)
_SECTION_IN_ADDRESS = re.compile(r"/(opinions?|commentisfree|editorials?|sponsored|paidpost)(?=/)")
_CUT_OFF = re.compile(r"(?:\.\.\.|…)\]?(?:\s(?:read more|continue reading).{0,200})?$", re.I)
_SENTENCE_END = re.compile(r"(?:\b[a-z]{3,}|\d)[.!?][\"”’]?(?=\s[A-Z\"“‘])|\S(?=\n)")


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
    """An id for an item that has none."""
    return blake2b(repr(parts).encode(), digest_size=10).hexdigest()


def attempt(
    convert: Callable[Arguments, Fields | Skipped], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Fields | BadRecordError:
    """One item's fields or its error, so that a bad item does not end the file."""
    try:
        return convert(*args, **kwargs)
    except BadRecordError as error:
        return error


def body_of(html: str | None, status: str | None = None) -> str | None:
    return _reduced(html_to_text, html, status)


def comment_of(html: str | None, status: str | None) -> str | None:
    return _reduced(lambda markup: "\n\n".join(paragraphs_of(markup)), html, status)


def line_of(html: str | None) -> str | None:
    return _reduced(lambda markup: " ".join(paragraphs_of(markup)), html, None)


def _reduced(reduce: Callable[[str], str], html: str | None, status: str | None) -> str | None:
    """Markup that cannot be read is an error, unless the status takes the item down: that must get through."""
    try:
        if html and len(html) > limits.MESSAGE_BYTES:
            raise BadRecordError(f"the HTML is longer than {limits.MESSAGE_BYTES:,} characters")
        return (reduce(html) or None) if html else None
    except BadRecordError:
        if status in (None, "usable", "approved"):
            raise
        return None


def article_text(title: str | None, body: str | None, summary: str | None) -> Fields:
    """The body without a repeat of the title. Failing a body, the summary stands in, as far as it is whole."""
    text = body or (_whole_sentences(summary) if summary else "")
    first, _, rest = text.partition("\n")
    if first.strip() == title:
        text = rest.strip()
    return {"type": "article", "title": title, "text": text, "abstract": summary if summary != text else None}


def _whole_sentences(summary: str) -> str:
    if not _CUT_OFF.search(summary[-300:]):
        return summary
    return summary[: max((found.end() for found in _SENTENCE_END.finditer(summary)), default=0)]


def genre_of(labels: Iterable[str | None], address: str | None = None) -> str | None:
    """`opinion` or `sponsored`, where a category, a code or the section in the address says so."""
    names = [label.strip()[-200:] for label in labels if label] + _SECTION_IN_ADDRESS.findall(address or "")
    if any(map(_SPONSORED.fullmatch, names)):
        return "sponsored"
    return "opinion" if any(map(_OPINION.fullmatch, names)) else None


def threaded(top: list[Fields], replies: Callable[[Fields], list[Fields]]) -> Iterator[tuple[Fields, Fields | None]]:
    """Each comment with the one that it is nested in, in the order of the page, at any depth."""
    waiting: list[tuple[Fields, Fields | None]] = [(item, None) for item in reversed(top)]
    while waiting:
        item, parent = waiting.pop()
        yield item, parent
        waiting.extend((reply, item) for reply in reversed(replies(item)))
