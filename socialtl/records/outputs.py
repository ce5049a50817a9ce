"""What goes out: entries, the desk's notes and overviews, scores and dead letters."""

from dataclasses import dataclass, replace
from datetime import date
from hashlib import sha256
from typing import Literal

import orjson

ENTRY_SCHEMA = 1
RECAP_DAYS = 10
_NO_HEADLINE = b'"headline":null,"headline_article_id":null,'
_NO_SOURCE = b',"article_id":null}'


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
    article_id: str | None = None  # where the label is from


@dataclass(frozen=True, slots=True, kw_only=True)
class Subject:
    """A phase of an event, as the tracker finds it."""

    id: str
    label: str
    article_id: str | None = None  # whose title the label is


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """One event-day. `subjects` are those that begin on the day, and `digest` is a hash of the rest."""

    schema: int = ENTRY_SCHEMA
    event: str
    day: date
    status: Literal["open", "closed"]
    headline: str | None = None
    headline_article_id: str | None = None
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
        parts: tuple[ShownSentence | Thread | Subject, ...] = *self.sentences, *self.threads, *self.subjects
        articles = filter(None, [self.headline_article_id, *(one.article_id for one in parts)])
        return {("article", one) for one in articles} | {("comment", one.id) for one in self.comments}

    def with_digest(self) -> "Entry":
        """Return the entry with its hash. Fields that 0.1 lacked count only if set, so its entries keep theirs."""
        content = orjson.dumps(replace(self, digest="")).replace(_NO_HEADLINE, b"", 1).replace(_NO_SOURCE, b"}")
        return replace(self, digest=sha256(content).hexdigest()[:32])


def count_key_days(days: int) -> int:
    """Return how many of an event's days "Catch me up" shows: a third of them, within limits."""
    return max(3, min(RECAP_DAYS, days // 3))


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
    held: bool = False  # a comment that waits for an editor. The entry may show it, if the day is sealed or frozen


@dataclass(frozen=True, slots=True, kw_only=True)
class Chosen:
    """A sentence that the optimiser chose at a day's close, before later articles and editors had their say."""

    id: str
    article_id: str
    thread: str
    since: date
    marks: tuple[str, ...] = ()  # if the thread has a name: hashes by which that is known again

    @classmethod
    def of(cls, sentence: ShownSentence, thread: Thread, marks: tuple[str, ...] = ()) -> "Chosen":
        return cls(id=sentence.id, article_id=sentence.article_id, thread=thread.id, since=thread.since, marks=marks)


@dataclass(frozen=True, slots=True, kw_only=True)
class DayNotes:
    """What a day's entry left out, and which decisions shaped it. It is for editors alone."""

    type: Literal["notes"] = "notes"
    event: str
    day: date
    runners_up: tuple[RunnerUp, ...] = ()
    pinned: tuple[str, ...] = ()
    frozen: bool = False
    chosen: tuple[Chosen, ...] | None = None  # None if it is not known

    @property
    def held(self) -> tuple[RunnerUp, ...]:
        return tuple(one for one in self.runners_up if one.held)


@dataclass(frozen=True, slots=True, kw_only=True)
class Volume:
    day: date
    articles: int
    comments: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Overview:
    """An event as a whole. `recap` lists its key days, best first, and then the next best."""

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
