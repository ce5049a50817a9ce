"""How an entry reads, whatever the format: its dates, quotations, credits, links and pairs."""

import re
from dataclasses import replace
from datetime import date
from urllib.parse import quote, unquote, urlsplit

from socialtl.records import Entry, ShownComment, ShownSentence, Subject

_ADDRESS_PUNCTUATION = "%/:?#[]@!$&'()*+,;="
_QUOTATION_MARK = re.compile(r'(?P<opening>(?<![^\s(\[])")|[“”"]')
# What XML forbids, a terminal obeys, or would reverse the text around it.
_UNFIT = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def long_date(day: date) -> str:
    return f"{day:%A} {plain_date(day)}"


def plain_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def short_date(day: date) -> str:
    return f"{day.day} {day:%b}"


def date_range(first: date, last: date) -> str:
    if first == last:
        return plain_date(last)
    if first.year != last.year:
        return f"{plain_date(first)} to {plain_date(last)}"
    return f"{first.day}{f' {first:%B}' if first.month != last.month else ''} to {plain_date(last)}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def without_controls(text: str) -> str:
    return _UNFIT.sub("", text)


def one_line(text: str) -> str:
    return without_controls(" ".join(text.split())).strip()


def paragraphs(text: str) -> list[str]:
    return [line for line in map(one_line, text.splitlines()) if line]


def wording(sentence: ShownSentence) -> str:
    """Return the sentence as it is displayed. A piece of a longer quotation gains the marks that it lacks."""
    text = one_line(sentence.text)
    if not sentence.quoted:
        return text
    marks = [(found.start(), found[0] == "“" or bool(found["opening"])) for found in _QUOTATION_MARK.finditer(text)]
    opening, closing = '""' if '"' in text else "“”"
    if marks and not marks[0][1]:  # it began earlier: `Go home,” he said.`
        text = opening + text
    elif not marks or (marks[0][0] > 0 and not marks[-1][1]):  # it lies wholly inside
        return opening + text + closing
    return text + closing if marks[-1][1] else text


def heading(entry: Entry) -> str:
    """Return the headline to set above the sentences. One that is itself the lead is not said twice."""
    headline = one_line(entry.headline or "")
    return "" if any(one_line(one.text) == headline for one in entry.sentences[:1]) else headline


def desk_credit(entry: Entry) -> str:
    """Return the line that says which words an editor wrote. A note is marked where it stands."""
    labels = any(one.by for one in entry.threads) or any(one.by for one in entry.subjects)
    parts = [
        name for name, is_own in (("headline", entry.headline and entry.headline_by), ("labels", labels)) if is_own
    ]
    return f"{' and '.join(parts).capitalize()} by the desk" if parts else ""


def subjects(entry: Entry) -> list[Subject]:
    """Return the subjects to announce. One under the day's own headline is not said twice."""
    said = {"", *(one_line(text) for text in (entry.headline or "", *(one.text for one in entry.sentences)))}
    return [one for one in entry.subjects if one_line(one.label) not in said]


def title(entry: Entry) -> str:
    """Return the headline or, with none, the lead. A day with neither has its date."""
    return one_line(entry.headline or "") or next(map(wording, entry.sentences), long_date(entry.day))


def description(entry: Entry) -> str:
    """Return the lead or, with none, the editor's note."""
    return next(map(wording, entry.sentences), f"Editor’s note: {one_line(entry.note)}" if entry.note else "")


def event_path(event: str) -> str:
    return f"events/{quote(event, safe='')}"


def day_address(event_address: str, day: date) -> str:
    return f"{event_address}?day={day}#day-{day}"


def link_of(address: str | None) -> str | None:
    """Return the address, fit for any markup, if it is http or https."""
    try:
        link = quote((address or "").strip(), safe=_ADDRESS_PUNCTUATION)
        parts = urlsplit(link)
    except ValueError:
        return None
    return link if parts.scheme in ("http", "https") and parts.hostname else None


def publisher(sentence: ShownSentence) -> str:
    site = unquote(urlsplit(link_of(sentence.url) or "").hostname or "")
    return one_line(sentence.source or site.removeprefix("www."))


def credit(sentence: ShownSentence) -> str:
    """Return where the sentence is from: its publisher, or else its article."""
    title = one_line(sentence.title or "") or f"Article {one_line(sentence.article_id)}"
    return publisher(sentence) or ("Headline" if one_line(sentence.text) in title else title)


def byline(comment: ShownComment) -> str:
    return one_line(comment.author or "") or "A reader"


def pairs(entry: Entry) -> list[tuple[ShownSentence | None, list[ShownComment]]]:
    """Return each sentence with the comments matched to it, and last those that speak to the day as a whole.

    An article's correction is left on only the first of its sentences.
    """
    matched: dict[str | None, list[ShownComment]] = {sentence.id: [] for sentence in entry.sentences}
    others: list[ShownComment] = []
    for comment in entry.comments:
        matched.get(comment.sentence_id, others).append(comment)
    firsts = {(one.correction, publisher(one)): one for one in reversed(entry.sentences) if one.correction}.values()
    shown = (replace(one, correction=None) if one.correction and one not in firsts else one for one in entry.sentences)
    return [*((sentence, matched[sentence.id]) for sentence in shown), *([(None, others)] if others else [])]
