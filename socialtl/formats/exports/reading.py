"""How an entry reads, whatever the format: its dates, quotations, credits, links and pairs."""

import re
from datetime import date
from urllib.parse import quote, urlsplit

from socialtl.records.entries import Entry, ShownComment, ShownSentence

THREAD_COLOURS = 8
_ADDRESS_PUNCTUATION = "%/:?#[]@!$&'*+,;="
_INNER_QUOTATION = re.compile("“([^“”]*)”")


def long_date(day: date) -> str:
    return f"{day:%A} {plain_date(day)}"


def plain_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def one_line(text: str) -> str:
    return " ".join(text.split())


def wording(sentence: ShownSentence) -> str:
    """The sentence as it is displayed. A piece of a longer quotation gains the marks that it lacks."""
    text = one_line(sentence.text)
    if not sentence.quoted:
        return text
    # The first piece has its opening mark, and the last may close before an attribution: `Go home,” he said.`
    unpaired = _INNER_QUOTATION.sub("", text)
    opened = text.startswith(("“", '"')) and (unpaired.startswith("“") or text.count('"') % 2 == 1 or not unpaired)
    closed = "”" in unpaired or not unpaired or (text.count('"') % 2 == 1 and not opened)
    return f"{'' if opened else '“'}{text}{'' if closed else '”'}"


def link_of(address: str | None) -> str | None:
    """The address, fit for any markup, if it is http or https."""
    try:
        parts = urlsplit(address or "")
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return None
    return quote(parts.geturl(), safe=_ADDRESS_PUNCTUATION)


def credit(sentence: ShownSentence) -> str:
    """Who reported it: the source, or else the site, the headline or the article's id."""
    site = urlsplit(link_of(sentence.url) or "").hostname or ""
    return one_line(sentence.source or site.removeprefix("www.") or sentence.title or sentence.article_id)


def byline(comment: ShownComment) -> str:
    return one_line(comment.author or "") or "A reader"


def pairs(entry: Entry) -> list[tuple[ShownSentence | None, list[ShownComment]]]:
    """Each sentence with the comments matched to it, and last those that speak to the day as a whole."""
    matched: dict[str | None, list[ShownComment]] = {sentence.id: [] for sentence in entry.sentences}
    others: list[ShownComment] = []
    for comment in entry.comments:
        matched.get(comment.sentence_id, others).append(comment)
    return [*((sentence, matched[sentence.id]) for sentence in entry.sentences), *([(None, others)] if others else [])]
