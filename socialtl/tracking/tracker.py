"""The tracker: a fold over an event's days."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from socialtl.analysis import AnalysedArticle
from socialtl.model import shipped_network
from socialtl.records.control import Event
from socialtl.records.outputs import Subject
from socialtl.records.times import day_of
from socialtl.settings import Settings
from socialtl.text.phrases import KeywordIndex
from socialtl.text.vectors import Idf
from socialtl.tracking.classifier import Classifier, ClassifierInput, learn
from socialtl.tracking.matcher import vectorise_seeds
from socialtl.tracking.state import TrackerState
from socialtl.tracking.subjects import AcceptedArticle, SubjectAssigner
from socialtl.tracking.vectors import vectorise_article


@dataclass(frozen=True, slots=True)
class TrackerCandidate:
    article: AnalysedArticle
    keyword: bool
    label: bool | None  # True if tagged or pinned, False if vetoed


@dataclass(frozen=True, slots=True)
class TrackerVerdict:
    article_id: str
    accepted: bool
    reason: str
    subject: Subject | None = None
    shift: bool = False  # the article opens its subject
    key_paragraphs: tuple[int, ...] = ()


def start_tracking(event: Event, idf: Idf) -> TrackerState:
    keywords = KeywordIndex({event.id: event.keywords})
    return TrackerState(
        seeds=vectorise_seeds(event, idf),
        keywords_suffice=not any(map(keywords.match, event.seeds)),
        since=day_of(event.start, event.zone) if event.start else None,
    )


def track_day(
    state: TrackerState, day: date, candidates: Sequence[TrackerCandidate], event: Event, settings: Settings, idf: Idf
) -> tuple[list[TrackerVerdict], TrackerState]:
    """A verdict on each of a day's candidates, which are sorted by time and id, and the state after the day."""
    state = state.on(day)
    cases = [ClassifierInput(vectorise_article(one.article.article, idf), one.keyword, one.label) for one in candidates]
    predictions = Classifier(event, settings, idf, shipped_network()).decide(state, day, cases)
    taken = [place for place, prediction in enumerate(predictions) if prediction.accepted]
    subjects = SubjectAssigner(state, day, idf)
    placed = subjects.place(
        [AcceptedArticle(candidates[at].article, cases[at].vector, predictions[at].example == "member") for at in taken]
    )
    places = dict(zip(taken, placed, strict=True))
    verdicts = [
        TrackerVerdict(candidate.article.article.id, prediction.accepted, prediction.reason, *places.get(place, ()))
        for place, (candidate, prediction) in enumerate(zip(candidates, predictions, strict=True))
    ]
    state = learn(state, day, list(zip(cases, predictions, strict=True)), [verdict.subject for verdict in verdicts])
    return verdicts, replace(state, subjects=subjects.opened)
