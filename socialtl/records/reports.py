"""What a worker reports about each record: its score, or why it was refused. Neither holds any of its text."""

from dataclasses import dataclass
from typing import Literal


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
