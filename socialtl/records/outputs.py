"""What goes out: entries, the desk's notes and overviews, scores and dead letters."""

from dataclasses import dataclass, replace
from datetime import date
from hashlib import sha256
from typing import Literal

import orjson

ENTRY_SCHEMA = 1
RECAP_DAYS = 10
# Fields that release 0.1 lacked count in a digest only if they are set, so its entries keep theirs.
_UNSET = (
    (b'"headline":null,"headline_article_id":null,', b""),
    (b'"headline_by":null,', b""),
    (b'"note":null,', b""),
    (b',"by":null}', b"}"),
    (b',"article_id":null}', b"}"),
)

Byline = Literal["desk"] | None  # marks words that an editor wrote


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
    by: Byline = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Subject:
    """A phase of an event, as the tracker finds it."""

    id: str
    label: str
    article_id: str | None = None  # whose title the label is
    by: Byline = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """One event-day. `subjects` are those that begin on the day, and `digest` is a hash of the rest."""

    schema: int = ENTRY_SCHEMA
    event: str
    day: date
    status: Literal["open", "closed"]
    headline: str | None = None
    headline_article_id: str | None = None
    headline_by: Byline = None
    note: str | None = None  # always the desk's own words
    sentences: tuple[ShownSentence, ...]
    comments: tuple[ShownComment, ...] = ()
    threads: tuple[Thread, ...] = ()
    subjects: tuple[Subject, ...] = ()
    digest: str = ""

    @classmethod
    def blank(cls, event: str, day: date) -> "Entry":
        return cls(event=event, day=day, status="closed", sentences=())

    @property
    def is_blank(self) -> bool:
        return not (self.sentences or self.comments or self.note or (self.headline and self.headline_by))

    @property
    def items(self) -> tuple[ShownSentence | ShownComment, ...]:
        return *self.sentences, *self.comments

    def sources(self) -> set[tuple[str, str]]:
        """Return the type and id of each item whose text it shows."""
        parts: tuple[ShownSentence | Thread | Subject, ...] = *self.sentences, *self.threads, *self.subjects
        articles = filter(None, [self.headline_article_id, *(one.article_id for one in parts)])
        return {("article", one) for one in articles} | {("comment", one.id) for one in self.comments}

    def with_digest(self) -> "Entry":
        content = orjson.dumps(replace(self, digest=""))
        for unset, rest in _UNSET:
            content = content.replace(unset, rest)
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
    unedited: Entry | None = None  # the day before edits and review, if readers see something else. It may be blank
    draft: Entry | None = None  # what waits for approval. A blank one would withdraw the day

    @property
    def held(self) -> tuple[RunnerUp, ...]:
        return tuple(one for one in self.runners_up if one.held)


def unedited_entry(entry: Entry | None, notes: DayNotes | None) -> Entry | None:
    """Return a published day as it was before edits and review. Seals, freezes and later days build on that."""
    if not (notes and notes.unedited):
        return entry
    return None if notes.unedited.is_blank else notes.unedited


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
