"""What a day is computed from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from socialtl.records import Event, Subject
from socialtl.scoring.comments import AnalysedComment
from socialtl.text.analysis import AnalysedArticle, Sentence
from socialtl.text.matrix import Floats
from socialtl.timeline.rules import Rules


@dataclass(frozen=True)
class DayPool:
    event: Event
    day: date
    articles: tuple[AnalysedArticle, ...]  # those of the days around, sorted by day and id
    comments: tuple[AnalysedComment, ...] = ()  # sorted by id
    key_paragraphs: frozenset[tuple[str, int]] = frozenset()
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
