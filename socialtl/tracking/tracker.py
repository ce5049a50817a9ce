"""The tracker: a fold over an event's days."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from socialtl.records.control import Event
from socialtl.records.entries import Subject
from socialtl.records.times import day_of
from socialtl.settings import Settings
from socialtl.text.analysis import AnalysedArticle
from socialtl.text.keywords import KeywordIndex
from socialtl.text.terms import Idf
from socialtl.tracking.deciding import Bench, Case, learn
from socialtl.tracking.judge import shipped_judge
from socialtl.tracking.likeness import sketch_seeds
from socialtl.tracking.memory import TrackerState
from socialtl.tracking.sketch import sketch_article
from socialtl.tracking.subjects import Subjects, Taken

__all__ = ["Candidate", "TrackerState", "Verdict", "start_tracking", "track_day"]


@dataclass(frozen=True, slots=True)
class Candidate:
    article: AnalysedArticle
    keyword: bool
    label: bool | None  # True if tagged or pinned, False if vetoed


@dataclass(frozen=True, slots=True)
class Verdict:
    article_id: str
    accepted: bool
    reason: str
    subject: Subject | None = None
    shift: bool = False  # the article opens its subject
    key_paragraphs: tuple[int, ...] = ()


def start_tracking(event: Event, idf: Idf) -> TrackerState:
    keywords = KeywordIndex({event.id: event.keywords})
    return TrackerState(
        seeds=sketch_seeds(event, idf),
        keywords_suffice=not any(map(keywords.match, event.seeds)),
        since=day_of(event.start, event.zone) if event.start else None,
    )


def track_day(
    state: TrackerState, day: date, candidates: Sequence[Candidate], event: Event, settings: Settings, idf: Idf
) -> tuple[list[Verdict], TrackerState]:
    """A verdict on each of a day's candidates, which are sorted by time and id, and the state after the day."""
    state = state.on(day)
    cases = [Case(sketch_article(one.article.article, idf), one.keyword, one.label) for one in candidates]
    rulings = Bench(event, settings, idf, shipped_judge()).decide(state, day, cases)
    taken = [place for place, ruling in enumerate(rulings) if ruling.accepted]
    subjects = Subjects(state, day, idf)
    placed = subjects.place(
        [Taken(candidates[at].article, cases[at].sketch, rulings[at].lesson == "member") for at in taken]
    )
    places = dict(zip(taken, placed, strict=True))
    verdicts = [
        Verdict(candidate.article.article.id, ruling.accepted, ruling.reason, *places.get(place, ()))
        for place, (candidate, ruling) in enumerate(zip(candidates, rulings, strict=True))
    ]
    state = learn(state, day, list(zip(cases, rulings, strict=True)), [verdict.subject for verdict in verdicts])
    return verdicts, replace(state, subjects=subjects.opened)
