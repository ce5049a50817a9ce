"""A day at each step: its pool of items, its candidates, and the memory that it leaves for later days."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from socialtl.analysis import AnalysedArticle, Sentence
from socialtl.editorial import Rules, sentence_id
from socialtl.lang import Claim, Entity
from socialtl.moderation import Gate
from socialtl.records import Comment, Event, Kept, RunnerUp, ShownComment, ShownSentence, Subject, Thread
from socialtl.records.times import format_moment
from socialtl.scoring import AnalysedComment, Judgement
from socialtl.text.phrases import Terms
from socialtl.text.vectors import Floats
from socialtl.timeline.objective.coverage import Coverage

Scores = Mapping[Sentence, float]
KnownEntities = dict[str, tuple[Entity, ...]]  # by a sentence's text

LOOK_BACK = 14
_ESTABLISHED = 5  # sentences of a thread. Counting no further lets the effect of a change die out

# What the optimiser chooses from; what a later article offers; what is there only because of an editor's decision.
Role = Literal["automatic", "late", "reserve"]


class Said(NamedTuple):
    """A sentence as later days remember it."""

    day: date
    claim: Claim
    packed: bytes  # its vector, in a form that compares as a value

    @classmethod
    def of(cls, day: date, claim: Claim, meaning: Floats) -> "Said":
        return cls(day, claim, meaning.astype(np.float16).tobytes())

    @property
    def meaning(self) -> Floats:
        return np.frombuffer(self.packed, np.float16).astype(np.float64)


Summary = tuple[Said, ...]


class Headline(NamedTuple):
    text: str
    article_id: str


@dataclass(frozen=True)
class DayPool:
    event: Event
    day: date
    articles: tuple[AnalysedArticle, ...]  # those of the days around, sorted by day and id
    comments: tuple[AnalysedComment, ...] = ()  # sorted by id
    subjects: tuple[Subject, ...] = ()  # those that begin on the day
    rules: Rules = field(default_factory=Rules)
    earlier_comments: tuple[Terms, ...] = ()  # a sample of those that the day before had at its close

    @property
    def own_articles(self) -> list[AnalysedArticle]:
        return [one for one in self.articles if one.day == self.day]

    @cached_property
    def at_close(self) -> "DayPool":
        """What was published by the end of the day."""
        articles, zone = tuple(one for one in self.articles if one.day <= self.day), self.event.zone
        comments = tuple(one for one in self.comments if one.comment.day(zone) <= self.day)
        return replace(self, articles=articles, comments=comments)


@dataclass(frozen=True)
class Ranking:
    """The sentences that compete for a day, none of them forbidden, and the value of each beside the best's 1."""

    sentences: Sequence[Sentence]
    values: Floats
    judgements: Mapping[Sentence, Judgement]  # no other sentence is a candidate
    copies: Sequence[Sentence] = ()  # from wire copies: they can stand in for a sentence, and add no weight to it
    late: Mapping[Sentence, float] = field(default_factory=dict)  # from later articles, in order of time
    has_hindsight: bool = False  # in a recap


@dataclass(frozen=True, slots=True)
class SentenceCandidate:
    shown: ShownSentence
    claim: Claim
    importance: float = 0
    value: float = 0  # its claim to lead
    merit: float = 1
    is_major: bool = False
    doubt: str | None = None  # why it is good enough only to lead a day that has nothing better
    role: Role = "automatic"
    pinned: bool = False
    forbidden: bool = False  # it takes part in the automatic choice, and is then taken out
    headline: Headline | None = None  # for a day that it leads
    index: int = 0  # in its article
    supporters: frozenset[int] | None = None  # if it leans on another sentence, the candidates that would do
    before: str = ""  # the sentence before it, for resolving pronouns
    earlier_text: tuple[str, ...] = ()  # of its article, which may give its names in full
    vetoed_text: frozenset[str] = frozenset()  # what of that may not be shown
    entities: tuple[Entity, ...] | None = None  # only the shortlist is parsed before it is chosen
    own_entities: tuple[Entity, ...] | None = None  # the same, read without the sentence before


@dataclass(frozen=True, slots=True)
class CommentCandidate:
    shown: ShownComment
    importance: float
    pinned: bool
    forbidden: bool
    author: int  # the same number for the same author
    has_context: bool  # it answers an article, or an editor picked it


@dataclass(frozen=True)
class CommentOptions:
    """Candidate comments, measured against all of a day's candidate sentences."""

    comments: tuple[CommentCandidate, ...]
    connectivity: Floats  # sentences x comments
    overlap: Floats  # comments x comments: how far two make the same point
    evident: NDArray[np.bool_]  # the links that a reader would see, and that the entry may claim

    def has_place(self, comment: int, summary: Sequence[int]) -> bool:
        """Return whether a comment fits the summary. One on no article must speak to a sentence, for its context."""
        candidate = self.comments[comment]
        if candidate.pinned or not summary:
            return candidate.pinned
        return candidate.has_context or bool(self.connectivity[list(summary), comment].any())


@dataclass(frozen=True)
class DaySentences:
    event: str
    day: date
    own_names: tuple[str, ...]
    sentences: tuple[SentenceCandidate, ...]

    def with_only(self, sentences: Iterable[SentenceCandidate]) -> "DaySentences":
        return DaySentences(self.event, self.day, self.own_names, tuple(sentences))


@dataclass(frozen=True)
class PreparedDay(DaySentences):
    subjects: tuple[Subject, ...]
    vectors: csr_array  # sentences x terms
    meanings: Floats  # sentences x the encoder's dimensions
    centred: Floats  # the same, less most of the story's mean
    coverage: Coverage
    at_close: CommentOptions  # the only comments that bear on the choice of sentences
    latest: CommentOptions
    edited: CommentOptions | None  # with editors' decisions applied, if any touches the day's candidates
    set_aside: tuple[RunnerUp, ...]  # the best of those that never became candidates
    sentence_limit: int | None = None  # replaces the word limit
    is_recap: bool = False
    hidden: bool = False  # by a veto of the day or the event
    kept: Kept | None = None  # on a frozen day, which then shows the next two
    frozen_rows: tuple[int, ...] = ()
    frozen_comments: tuple[ShownComment, ...] = ()
    doubts: tuple[RunnerUp, ...] = ()  # about those

    def known_entities(self) -> KnownEntities:
        return {one.shown.text: one.own_entities for one in self.sentences if one.own_entities}


@dataclass(frozen=True, slots=True)
class KnownThread:
    thread: Thread
    marks: tuple[str, ...]
    last: Said | None = None
    count: int = 0  # of its sentences, up to a few
    days: tuple[tuple[Entity, ...], ...] = ()  # the entities of its latest days, until it has been idle for long

    def continued(self, marks: Sequence[str], said: Said) -> "KnownThread":
        """Return the thread after one more sentence. A name with a detail tells the most about who it is."""
        known = tuple(marks) if marks[0] or not any(self.marks[:2]) else self.marks
        return replace(self, marks=known, last=said, count=min(self.count + 1, _ESTABLISHED))


@dataclass(frozen=True, slots=True)
class Memory:
    summaries: tuple[Summary, ...] = ()
    threads: tuple[KnownThread, ...] = ()


def show_sentence(sentence: Sentence, rules: Rules) -> ShownSentence:
    """Return the sentence as an entry shows it, without vetoed credits. Its thread is assigned later."""

    def if_allowed(text: str | None) -> str | None:
        return None if not text or rules.forbids_text(text) else text

    article = sentence.article
    return ShownSentence(
        id=sentence_id(sentence),
        text=sentence.text,
        article_id=article.id,
        title=if_allowed(article.title),
        url=if_allowed(article.url),
        source=if_allowed(article.source),
        published=format_moment(article.published),
        thread="",
        correction=if_allowed(article.correction),
        quoted=sentence.quoted,
    )


def show_comment(comment: Comment) -> ShownComment:
    """Return the comment as an entry shows it. Its sentence is assigned later."""
    return ShownComment(id=comment.id, text=comment.text, author=comment.author, article_id=comment.article_id)


def runner_up(item: ShownSentence | ShownComment, score: float, reason: str, held: bool = False) -> RunnerUp:
    return RunnerUp(
        type="sentence" if isinstance(item, ShownSentence) else "comment",
        id=item.id,
        text=item.text,
        article_id=item.article_id,
        credit=item.source if isinstance(item, ShownSentence) else item.author,
        score=round(score, 2),
        reason=reason,
        held=held,
    )


def doubts_about(comments: Iterable[Comment], gate: Gate) -> tuple[RunnerUp, ...]:
    """Put before an editor those of a sealed or frozen day's comments that the gate would stop today."""
    reviews = ((one, gate.check(one)) for one in comments)
    return tuple(
        runner_up(show_comment(one), 0, f"published, but would now be {review.obstacle}", held=True)
        for one, review in reviews
        if review.obstacle
    )
