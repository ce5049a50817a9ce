"""What goes out: entries, the desk's notes and overviews, scores and dead letters."""

from dataclasses import dataclass, replace
from datetime import date
from hashlib import sha256
from typing import Literal

import orjson

ENTRY_SCHEMA = 1


@dataclass(frozen=True, slots=True, kw_only=True)
class ShownSentence:
    id: str
    text: str
    article_id: str
    title: str | None = None
    url: str | None = None
    source: str | None = None
    published: str
    thread: str
    correction: str | None = None
    quoted: bool = False  # the text lies inside a longer quotation, and must be displayed as one


@dataclass(frozen=True, slots=True, kw_only=True)
class ShownComment:
    id: str
    text: str
    author: str | None = None
    article_id: str | None = None
    sentence_id: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Thread:
    id: str
    label: str
    since: date


@dataclass(frozen=True, slots=True, kw_only=True)
class Subject:
    """A phase of an event, as the tracker finds it."""

    id: str
    label: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """One event-day. `subjects` are those that begin on the day, and `digest` is a hash of the rest."""

    schema: int = ENTRY_SCHEMA
    event: str
    day: date
    status: Literal["open", "closed"]
    sentences: tuple[ShownSentence, ...]
    comments: tuple[ShownComment, ...] = ()
    threads: tuple[Thread, ...] = ()
    subjects: tuple[Subject, ...] = ()
    digest: str = ""

    @property
    def items(self) -> tuple[ShownSentence | ShownComment, ...]:
        return *self.sentences, *self.comments

    def sources(self) -> set[tuple[str, str]]:
        """Return the type and id of each item whose text it shows."""
        return {("article", one.article_id) for one in self.sentences} | {("comment", one.id) for one in self.comments}

    def with_digest(self) -> "Entry":
        return replace(self, digest=sha256(orjson.dumps(replace(self, digest=""))).hexdigest()[:32])


def entry_key(event: str, day: date) -> str:
    return f"{event}/{day}"


@dataclass(frozen=True, slots=True, kw_only=True)
class RunnerUp:
    type: Literal["sentence", "comment"]
    id: str
    text: str
    article_id: str | None = None
    credit: str | None = None  # a sentence's source, or a comment's author
    score: float
    reason: str


@dataclass(frozen=True, slots=True, kw_only=True)
class DayNotes:
    """What a day's entry left out, and which decisions shaped it. It is for editors alone."""

    type: Literal["notes"] = "notes"
    event: str
    day: date
    runners_up: tuple[RunnerUp, ...] = ()
    pinned: tuple[str, ...] = ()
    frozen: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Volume:
    day: date
    articles: int
    comments: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Overview:
    """An event as a whole. `recap` lists its most important days, best first."""

    type: Literal["overview"] = "overview"
    event: str
    title: str
    timezone: str = "UTC"
    volumes: tuple[Volume, ...] = ()
    recap: tuple[date, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class SentenceScore:
    type: Literal["sentence"] = "sentence"
    article_id: str
    index: int
    score: float


@dataclass(frozen=True, slots=True, kw_only=True)
class CommentScore:
    type: Literal["comment"] = "comment"
    id: str
    article_id: str | None
    score: float


@dataclass(frozen=True, slots=True, kw_only=True)
class DeadLetter:
    """Where a refused record lies. `index` is its place in the message."""

    topic: str
    partition: int
    offset: int
    index: int
    cause: str
