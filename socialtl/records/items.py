"""Articles, comments, and notices that change their status."""

from dataclasses import dataclass
from datetime import date, tzinfo
from hashlib import blake2b
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, StringConstraints, with_config

from socialtl.records import limits
from socialtl.records.fields import ANY_CASE, SHARED, Body, Id, Line, Tags, Time, VersionLabel, Votes
from socialtl.records.times import day_of

ArticleStatus = Literal["usable", "withheld", "canceled"]
CommentStatus = Literal["approved", "pending", "rejected", "deleted"]
HIDING = frozenset({"withheld", "canceled", "pending", "rejected", "deleted"})
FINAL = frozenset({"canceled", "deleted"})
POST_MARK = "#post-"  # between a blog's id and its post's, where a reader made the id
BLANK = "[erased]"  # the text of a comment whose author is erased

lenient = with_config(ConfigDict(coerce_numbers_to_str=True))
_AUTHOR_KEY_PREFIX = "blake2b:"


@lenient
@dataclass(frozen=True, slots=True, kw_only=True)
class Article:
    """One version of an article. It needs `text`, `html` or `title`."""

    type: Literal["article"] = "article"
    id: Id
    published: Time
    title: Line | None = None
    text: Body | None = None
    abstract: Body | None = None
    url: Line | None = None
    source: Line | None = None
    language: Line | None = None
    genre: Annotated[Literal["news", "opinion", "sponsored"], ANY_CASE] | None = None
    correction: Line | None = None
    priority: Annotated[int, Field(ge=1, le=9)] | None = None  # 1 is the most urgent
    part_of: Annotated[Id, SHARED] | None = None  # the live blog that it is a post of
    live: Literal["all", "latest"] | None = None  # it is a live blog, and this copy came with these of its posts
    events: Tags = ()
    updated: Time | None = None
    version: VersionLabel | None = None
    embargoed: Time | None = None
    status: Annotated[ArticleStatus, ANY_CASE] | None = None
    keyed: bool | None = None  # it came with its id as the Kafka key, so a null value under that key removes it

    @property
    def names(self) -> tuple[str, ...]:
        """The ids by which a takedown or a veto covers it."""
        return (self.id, self.part_of) if self.part_of else (self.id,)

    def day(self, zone: tzinfo) -> date:
        """Return its day of publication, which an embargo puts off."""
        day = day_of(self.published, zone)
        return max(day, day_of(self.embargoed, zone)) if self.embargoed else day

    def later_update(self, zone: tzinfo) -> date | None:
        """Return the day of its update, if that is after its own and it has words to date."""
        if self.live and not self.text:
            return None
        return day if self.updated and (day := day_of(self.updated, zone)) > self.day(zone) else None


@lenient
@dataclass(frozen=True, slots=True, kw_only=True)
class Comment:
    """One version of a reader's comment."""

    type: Literal["comment"] = "comment"
    id: Id
    published: Time
    text: Annotated[str, StringConstraints(max_length=limits.COMMENT_CHARACTERS)]
    article_id: Annotated[Id, SHARED] | None = None
    events: Tags = ()
    parent_id: Id | None = None
    author: Annotated[Line, SHARED] | None = None
    author_id: Id | None = None
    upvotes: Votes | None = None
    downvotes: Votes | None = None
    editors_pick: bool | None = None
    updated: Time | None = None
    version: VersionLabel | None = None
    status: Annotated[CommentStatus, ANY_CASE] | None = None
    keyed: bool | None = None

    def day(self, zone: tzinfo) -> date:
        return day_of(self.published, zone)

    @property
    def writer(self) -> str | None:
        """Who wrote it, for comparing with other comments. Never output."""
        return self.author_id or (self.author or "").strip() or None


@lenient
@dataclass(frozen=True, slots=True, kw_only=True)
class Notice:
    """A change that carries no text: a removal, the lifting of one, or an embargo on every version of an article."""

    type: Literal["article", "comment"]
    id: Id
    status: Annotated[ArticleStatus | CommentStatus, ANY_CASE] | None = None
    embargoed: Time | None = None
    updated: Time | None = None
    version: VersionLabel | None = None
    keyed: bool | None = None  # a null value under the item's id. It removes only an item that is `keyed` too
    stands_for: VersionLabel | None = None  # the hash of a superseded version, by which its redelivery is known


def author_key(writer: str) -> str:
    """Return a stand-in for an author, so that an erasure can be kept without the name. A key maps to itself."""
    if writer.startswith(_AUTHOR_KEY_PREFIX):
        return writer
    return _AUTHOR_KEY_PREFIX + blake2b(writer.encode(), digest_size=12).hexdigest()


Item = Article | Comment
