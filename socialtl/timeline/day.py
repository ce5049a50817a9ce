"""A day at each step: its pool of items, its candidates, and the memory that it leaves for later days."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from socialtl.analysis import AnalysedArticle, Sentence
from socialtl.editorial import Rules, sentence_id
from socialtl.lang import Claim, Entity
from socialtl.records import Comment, Event, Kept, RunnerUp, ShownComment, ShownSentence, Subject, Thread
from socialtl.records.times import format_moment
from socialtl.scoring import AnalysedComment
from socialtl.text.vectors import Floats
from socialtl.timeline.objective.coverage import Coverage

KnownEntities = dict[str, tuple[Entity, ...]]  # by a sentence's text

LOOK_BACK = 14

Summary = tuple[Claim, ...]


@dataclass(frozen=True)
class DayPool:
    event: Event
    day: date
    articles: tuple[AnalysedArticle, ...]  # those of the days around, sorted by day and id
    comments: tuple[AnalysedComment, ...] = ()  # sorted by id
    subjects: tuple[Subject, ...] = ()  # those that begin on the day
    rules: Rules = field(default_factory=Rules)

    @property
    def own_articles(self) -> list[AnalysedArticle]:
        return [one for one in self.articles if one.day == self.day]


@dataclass(frozen=True)
class Ranking:
    """The sentences that compete for a day, none of them forbidden, and the importance of each from 0 to 1."""

    sentences: Sequence[Sentence]
    importances: Floats
    copies: Sequence[Sentence] = ()  # from wire copies: they can stand in for a sentence, and add no weight to it


@dataclass(frozen=True, slots=True)
class SentenceCandidate:
    shown: ShownSentence
    claim: Claim
    importance: float = 0
    pinned: bool = False
    index: int = 0  # in its article
    supporters: frozenset[int] | None = None  # if it leans on another sentence, the candidates that would do
    before: str = ""  # the sentence before it, for resolving pronouns
    entities: tuple[Entity, ...] | None = None  # only the shortlist is parsed before it is chosen
    own_entities: tuple[Entity, ...] | None = None  # the same, read without the sentence before
    moved_by: int | None = None  # where the date starts that brought it to this day, until a parse confirms that


@dataclass(frozen=True, slots=True)
class CommentCandidate:
    shown: ShownComment
    importance: float
    pinned: bool
    author: int  # the same number for the same author
    has_context: bool  # it answers an article, or an editor picked it


@dataclass(frozen=True)
class DaySentences:
    event: str
    day: date
    keywords: tuple[str, ...]
    sentences: tuple[SentenceCandidate, ...]


@dataclass(frozen=True)
class PreparedDay(DaySentences):
    subjects: tuple[Subject, ...]
    comments: tuple[CommentCandidate, ...]
    vectors: csr_array  # sentences x terms
    coverage: Coverage
    connectivity: Floats  # sentences x comments
    evident: NDArray[np.bool_]  # the links that a reader would see, and that the entry may claim
    set_aside: tuple[RunnerUp, ...]  # the best of those that never became candidates
    sentence_limit: int | None = None  # replaces the word limit
    kept: Kept | None = None  # on a frozen day

    def known_entities(self) -> KnownEntities:
        return {one.shown.text: one.own_entities for one in self.sentences if one.own_entities}

    def has_place(self, comment: int, summary: Sequence[int]) -> bool:
        """Return whether a comment fits the summary. One on no article must speak to a sentence, for its context."""
        candidate = self.comments[comment]
        if candidate.pinned or not summary:
            return candidate.pinned
        return candidate.has_context or bool(self.connectivity[list(summary), comment].any())


@dataclass(frozen=True, slots=True)
class LiveThread:
    thread: Thread
    centre: Entity
    days: tuple[tuple[Entity, ...], ...]  # the entities of its latest active days
    idle: int = 0  # entries since it last had a sentence


@dataclass(frozen=True, slots=True)
class Memory:
    summaries: tuple[Summary, ...] = ()
    threads: tuple[LiveThread, ...] = ()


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


def runner_up(item: ShownSentence | ShownComment, score: float, reason: str) -> RunnerUp:
    return RunnerUp(
        type="sentence" if isinstance(item, ShownSentence) else "comment",
        id=item.id,
        text=item.text,
        article_id=item.article_id,
        credit=item.source if isinstance(item, ShownSentence) else item.author,
        score=round(score, 2),
        reason=reason,
    )
