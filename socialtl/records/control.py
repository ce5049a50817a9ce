"""Event definitions, editors' decisions and edits, and the two records that workers write: seals and fingerprints."""

from dataclasses import dataclass, field, fields, replace
from datetime import UTC, date
from hashlib import sha256
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

import orjson
from pydantic import Field, StringConstraints
from pydantic.json_schema import SkipJsonSchema

from socialtl.records import limits
from socialtl.records.fields import ANY_CASE, LISTED, Body, EventId, Id, Line, Time, VersionLabel, ZoneName
from socialtl.records.items import author_key, lenient
from socialtl.records.outputs import ENTRY_SCHEMA, Chosen, Entry, Subject, Thread, Volume
from socialtl.records.times import FIRST_YEAR, LAST_YEAR, day_of, instant_of, parse_moment

Action = Literal["pin", "veto", "clear", "freeze", "erase", "approve"]
Endable = Literal["pin", "veto", "freeze", "approve"]
Day = Annotated[date, Field(ge=date(FIRST_YEAR, 1, 1), le=date(LAST_YEAR, 12, 31))]
TARGETS = ("sentence", "comment", "article", "author", "phrase", "day")
Part = Literal["headline", "note", "order", "sentence", "thread", "subject"]
_EDITED = {  # the field that an edit of each part needs, and then those that it may have
    "headline": ("day", "text", "article"),
    "note": ("day", "text"),
    "order": ("day", "sentences"),
    "sentence": ("id", "day", "article", "thread"),
    "thread": ("id", "text", "into", "hidden"),
    "subject": ("id", "text", "into", "hidden"),
}
_EDITABLE = sorted({name for names in _EDITED.values() for name in names})


@lenient
@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    """The definition of a running story."""

    type: Literal["event"] = "event"
    id: EventId
    title: Line | None = None
    keywords: Annotated[tuple[Id, ...], Field(max_length=limits.KEYWORDS), LISTED] = ()
    exclude: Annotated[tuple[Id, ...], Field(max_length=limits.KEYWORDS), LISTED] = ()
    seeds: Annotated[tuple[Body, ...], Field(max_length=limits.SEEDS), LISTED] = ()
    timezone: ZoneName = "UTC"
    start: Time | None = None
    end: Time | None = None
    comments: Annotated[Literal["auto", "picked", "off"], ANY_CASE] = "auto"
    review: bool = False
    archived: bool = False
    by: Line | None = None
    updated: Time | None = None
    # The fields that its author wrote, if it was parsed. It is never stored or sent.
    given: SkipJsonSchema[tuple[str, ...] | None] = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.start and self.end and not self.covers(day_of(self.start, self.zone)):
            raise ValueError("`end` is before `start`")

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def own_names(self) -> tuple[str, ...]:
        """What the story as a whole is called."""
        return self.title or self.id, *self.keywords

    def over(self, stored: "Event") -> "Event":
        """Return the stored definition with the fields that this one gives."""
        names = [one.name for one in fields(self) if self.given is None or one.name in (*self.given, "by", "updated")]
        return replace(stored, **{name: getattr(self, name) for name in names})

    def covers(self, day: date) -> bool:
        """Return whether the day lies between `start` and `end`, both included."""
        if self.start and day < day_of(self.start, self.zone):
            return False
        return not self.end or day <= day_of(self.end, self.zone)


def comment_mark(text: str, author: str | None) -> str:
    return sha256(f"{author or ''}\0{text}".encode()).hexdigest()[:16]


@lenient
@dataclass(frozen=True, slots=True, kw_only=True)
class Kept:
    """What a freeze keeps of an entry: each sentence's id with its thread's, each comment's with its sentence's."""

    sentences: tuple[tuple[Id, Id], ...] = ()
    comments: tuple[tuple[Id, Id | None], ...] = ()
    marks: tuple[Id, ...] | None = None  # a hash of each comment as the editor saw it. Release 0.1 wrote none
    threads: tuple[Thread, ...] = ()
    subjects: tuple[Subject, ...] = ()  # without their titles, which erasure could not reach here
    headline: Id | None = None  # the id of the article whose title it is

    @classmethod
    def of(cls, entry: Entry) -> "Kept":
        return cls(
            sentences=tuple((sentence.id, sentence.thread) for sentence in entry.sentences),
            comments=tuple((comment.id, comment.sentence_id) for comment in entry.comments),
            marks=tuple(comment_mark(comment.text, comment.author) for comment in entry.comments),
            threads=entry.threads,
            subjects=tuple(replace(one, label="") if one.article_id else one for one in entry.subjects),
            headline=entry.headline_article_id,
        )


@lenient
@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    """An editor's decision on one target, or on a whole event. Without `event` it applies to all events."""

    type: Literal["decision"] = "decision"
    action: Annotated[Action, ANY_CASE]
    event: EventId | None = None
    sentence: Line | None = None
    comment: Id | None = None
    article: Id | None = None
    author: Id | None = None
    phrase: Id | None = None
    day: Day | None = None
    keeps: Kept | None = None
    draft: Entry | None = None  # what an approval is of, with a hash in the place of each text
    ends: Annotated[Endable, ANY_CASE] | None = None  # narrows a clear to one action
    undoes: Id | None = None  # narrows a clear to the decision with this `key`
    by: Line | None = None
    reason: Line | None = None
    updated: Time | None = None

    def __post_init__(self) -> None:
        named = [name for name in TARGETS if getattr(self, name)]
        if len(named) > 1:
            raise ValueError(f"a decision takes one target, and this has {' and '.join(named)}")
        if not named and not self.event:
            raise ValueError(f"a decision needs a target: {', '.join(TARGETS)} or event")
        if self.action == "freeze" and (not self.event or named not in ([], ["day"])):
            raise ValueError("a freeze needs an event, and takes no other target than a day")
        if self.action == "freeze" and self.day and self.keeps is None:
            raise ValueError("a freeze of a day needs `keeps`, the ids of what it keeps")
        if self.action == "approve" and not (self.event and self.day and self.draft):
            raise ValueError("an approval needs `event`, `day` and the `draft` that `build --drafts` gives")
        if self.undoes and not (self.action == "clear" and self.ends):
            raise ValueError("`undoes` goes with a clear that has `ends`")
        _check_entry(self.draft, self)

    @property
    def key(self) -> str:
        """A hash that tells this decision from others on its target."""
        time = instant_of(self.updated, UTC).timestamp() if self.updated else None
        kind, value = self.target
        parts = self.action, self.event, kind, author_key(value) if kind == "author" else value, self.by, time
        return sha256(orjson.dumps(parts)).hexdigest()[:16]

    @property
    def is_of_review(self) -> bool:
        return "approve" in (self.action, self.ends)

    @property
    def target(self) -> tuple[str, str]:
        """The kind of target and its value, such as ("comment", "c17")."""
        name = next((name for name in TARGETS if getattr(self, name)), "event")
        return name, str(getattr(self, name))


@lenient
@dataclass(frozen=True, slots=True, kw_only=True)
class Edit:
    """An editor's change to one part of a timeline. The newest counts, and one that gives nothing withdraws it."""

    type: Literal["edit"] = "edit"
    event: EventId
    part: Annotated[Part, ANY_CASE]
    day: Day | None = None  # for a sentence, the day to which it moves
    id: Id | None = None  # of a sentence, thread or subject
    text: Annotated[str, StringConstraints(strip_whitespace=True, max_length=limits.NOTE_CHARACTERS)] | None = None
    article: Id | None = None  # that a sentence is from, or that a headline comes down with
    sentences: Annotated[tuple[Id, ...], Field(max_length=limits.ORDERED_SENTENCES), LISTED] = ()
    thread: Id | None = None  # that a moved sentence is on
    into: Id | None = None  # the thread or subject that this one joins
    hidden: bool = False
    by: Line | None = None
    reason: Line | None = None
    updated: Time | None = None
    version: VersionLabel | None = None

    def __post_init__(self) -> None:
        needed, *optional = _EDITED[self.part]
        if not getattr(self, needed):
            raise ValueError(f"an edit of a {self.part} needs `{needed}`")
        if stray := [name for name in _EDITABLE if getattr(self, name) and name not in (needed, *optional)]:
            raise ValueError(f"an edit of a {self.part} takes no `{stray[0]}`")
        if self.part == "sentence" and self.day and not self.article:
            raise ValueError("to move a sentence, give its `article` too")
        if self.part != "note" and len(self.text or "") > limits.HEADLINE_CHARACTERS:
            raise ValueError(f"text: a headline or label has at most {limits.HEADLINE_CHARACTERS} characters")

    @property
    def target(self) -> tuple[str, str]:
        """The part and its day or id. Edits with one target are versions of one record."""
        return self.part, str(self.id or self.day)

    @property
    def is_withdrawal(self) -> bool:
        return not (self.text or self.sentences or self.into or self.hidden or (self.id and self.day))


@lenient
@dataclass(frozen=True, slots=True, kw_only=True)
class Seal:
    """What a day showed when it stopped following the model. Only removals, corrections and decisions change it.

    With no `day` it is about the event: if `archived`, only the sealed days have entries.
    """

    type: Literal["seal"] = "seal"
    event: EventId
    day: Day | None = None
    updated: Time
    entry: Entry | None = None
    volume: Volume | None = None
    # Hashes of the decisions and removals that shaped the entry, so that their end is noticed. None if not known.
    basis: tuple[str, ...] | None = None
    archived: bool = False
    chosen: tuple[Chosen, ...] | None = None  # what later days remember, if that is not the entry's sentences

    def __post_init__(self) -> None:
        _check_entry(self.entry, self)


def _check_entry(entry: Entry | None, holder: Decision | Seal) -> None:
    if entry and (entry.event, entry.day) != (holder.event, holder.day):
        raise ValueError(f"the entry is of another event or day than its {holder.type}")
    if entry and entry.schema > ENTRY_SCHEMA:
        raise ValueError(f"the entry has schema {entry.schema}: upgrade socialtl to read it")
    for sentence in entry.sentences if entry else ():
        parse_moment(sentence.published)


@lenient
@dataclass(frozen=True, slots=True, kw_only=True)
class Fingerprint:
    """Short hashes of an article's sentences. They find its wire copies after its own text is gone."""

    type: Literal["fingerprint"] = "fingerprint"
    article: Id
    sentences: tuple[Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{8}(:([0-9a-f]{4})*){2}$")], ...] = ()
