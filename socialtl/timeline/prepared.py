"""A day boiled down to its candidates: all that composing it needs, and small enough to keep for every day."""

from dataclasses import dataclass
from datetime import date

from scipy.sparse import csr_array

from socialtl.records import Kept, RunnerUp, ShownComment, ShownSentence, Subject
from socialtl.text.duplicates import Claim
from socialtl.text.matrix import Floats
from socialtl.timeline.coverage import Coverage
from socialtl.timeline.entities import Entity


@dataclass(frozen=True, slots=True)
class SentenceCandidate:
    shown: ShownSentence
    claim: Claim
    importance: float
    pinned: bool
    before: str  # the sentence before it, for resolving pronouns
    entities: tuple[Entity, ...] | None  # None outside the shortlist, where nothing is parsed unless it is chosen


@dataclass(frozen=True, slots=True)
class CommentCandidate:
    shown: ShownComment
    importance: float
    pinned: bool
    author: int  # the same number for the same author


@dataclass(frozen=True)
class PreparedDay:
    event: str
    day: date
    keywords: tuple[str, ...]
    subjects: tuple[Subject, ...]
    sentences: tuple[SentenceCandidate, ...]
    comments: tuple[CommentCandidate, ...]
    vectors: csr_array  # sentences x terms
    coverage: Coverage
    connectivity: Floats  # sentences x comments
    set_aside: tuple[RunnerUp, ...]  # the best of those that never became candidates
    sentence_limit: int | None = None  # replaces the word limit
    kept: Kept | None = None  # on a frozen day
