"""The tracker: a fold over an event's days."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from socialtl.analysis import AnalysedArticle
from socialtl.model import TrackerModel
from socialtl.records import Event, Subject
from socialtl.records.times import day_of
from socialtl.settings import Settings
from socialtl.text.phrases import KeywordIndex
from socialtl.text.vectors import Idf
from socialtl.tracking.classifier import Classifier, ClassifierInput, learn
from socialtl.tracking.matcher import vectorise_seeds
from socialtl.tracking.state import TrackerState
from socialtl.tracking.subjects import AcceptedArticle, SubjectAssigner
from socialtl.tracking.variants import PaperClassifier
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


def classifier_for(settings: Settings) -> type[Classifier]:
    return PaperClassifier if settings.window == "paper" else Classifier


def track_day(
    state: TrackerState,
    day: date,
    candidates: Sequence[TrackerCandidate],
    event: Event,
    settings: Settings,
    model: TrackerModel,
    with_paragraphs: bool = False,
) -> tuple[list[TrackerVerdict], TrackerState]:
    """Return a verdict on each of a day's candidates, which are sorted by time and id, and the state after the day."""
    state = state.on(day)
    vectors = (vectorise_article(one.article.article, model.idf) for one in candidates)
    cases = [ClassifierInput(vector, one.keyword, one.label) for vector, one in zip(vectors, candidates, strict=True)]
    predictions = classifier_for(settings).predict_day(state, day, cases, event.keywords, model)
    taken = [place for place, prediction in enumerate(predictions) if prediction.accepted]
    subjects = SubjectAssigner(state, day, model.idf, with_paragraphs)
    sure = [prediction.example == "member" for prediction in predictions]
    placed = subjects.place([AcceptedArticle(candidates[at].article, cases[at].vector, sure[at]) for at in taken])
    places = dict(zip(taken, placed, strict=True))
    verdicts = [
        TrackerVerdict(candidate.article.article.id, prediction.accepted, prediction.reason, *places.get(place, ()))
        for place, (candidate, prediction) in enumerate(zip(candidates, predictions, strict=True))
    ]
    state = learn(state, day, list(zip(cases, predictions, strict=True)), [verdict.subject for verdict in verdicts])
    return verdicts, replace(state, subjects=subjects.opened)
