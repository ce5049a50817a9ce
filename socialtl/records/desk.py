"""What the web pages and the editor's desk need beside the entries. It changes more often than they do."""

from dataclasses import dataclass
from datetime import date
from typing import Literal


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
    """For editors alone: what a day's entry left out, and which decisions shaped it."""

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
