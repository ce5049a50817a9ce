"""A published document under its key, and the differences between two sets of entries."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from socialtl.records.control import Seal
from socialtl.records.outputs import DayNotes, Entry, Overview

DocumentKind = Literal["entry", "notes", "overview", "seal"]
Document = Entry | DayNotes | Overview | Seal


class Change(NamedTuple):
    """A document, or None for its withdrawal. The key is EVENT/DAY, or EVENT for what is about the whole event."""

    kind: DocumentKind
    key: str
    document: Document | None
    at: datetime | None = None  # when it was published, if it was read from a storage

    @property
    def event(self) -> str:
        return self.key.partition("/")[0]


@dataclass(frozen=True)
class Difference:
    """How two entries differ, in the texts `lost` and `gained`. Both are empty if only threads or credits differ."""

    event: str
    day: date
    change: Literal["added", "removed", "changed"]
    lost: list[str]
    gained: list[str]


def differences(before: Iterable[Entry], after: Iterable[Entry]) -> Iterator[Difference]:
    old, new = ({(entry.event, entry.day): entry for entry in entries} for entries in (before, after))
    for key in sorted(old.keys() | new.keys()):
        if old.get(key) != new.get(key):
            had, has = _texts(old.get(key)), _texts(new.get(key))
            lost, gained = [text for text in had if text not in has], [text for text in has if text not in had]
            yield Difference(*key, "added" if key not in old else "changed" if key in new else "removed", lost, gained)


def _texts(entry: Entry | None) -> list[str]:
    return [line.text for line in lines_of(entry) if line.kind != "Thread"]


class Line(NamedTuple):
    """One thing that a reader sees in an entry."""

    kind: Literal["Headline", "Note", "Subject", "Thread", "Sentence", "Correction", "Comment"]
    text: str
    detail: tuple[str | None, ...] = ()  # what else would change the page: a credit, a link or a pairing


def lines_of(entry: Entry | None) -> list[Line]:
    """Return what readers see, in order. Two entries with the same lines need no second approval."""
    if not entry:
        return []
    lines = [Line("Headline", entry.headline or "", (entry.headline_by,)), Line("Note", entry.note or "")]
    lines += [Line("Subject", one.label) for one in entry.subjects]
    labels = {one.id: one.label for one in entry.threads}
    for one in entry.sentences:
        lines.append(Line("Thread", labels.get(one.thread, ""), (one.thread,)))
        lines.append(Line("Sentence", one.text, (one.source, one.title, one.url)))
        lines.append(Line("Correction", one.correction or ""))
    lines += [Line("Comment", one.text, (one.author, one.sentence_id)) for one in entry.comments]
    return [line for line in lines if line.text]


def changed_lines(before: Entry | None, after: Entry | None) -> list[tuple[Literal["-", "+"], Line]]:
    """Return the lines that go and those that come. One that only moves does both."""
    old, new = lines_of(before), lines_of(after)
    changed: list[tuple[Literal["-", "+"], Line]] = []
    for change, *spans in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if change != "equal":
            changed += [("-", line) for line in old[spans[0] : spans[1]]]
            changed += [("+", line) for line in new[spans[2] : spans[3]]]
    return changed
