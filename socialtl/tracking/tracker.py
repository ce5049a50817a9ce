"""The tracker: a fold over an event's days."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from socialtl.analysis import AnalysedArticle, title_of
from socialtl.model import Model
from socialtl.records import Event, Subject
from socialtl.records.times import day_of
from socialtl.settings import Settings
from socialtl.text.phrases import KeywordIndex
from socialtl.text.vectors import Idf
from socialtl.tracking.classifier import Classifier, ClassifierInput, KeywordUse, TrackedDay, learn
from socialtl.tracking.matcher import vectorise_seeds
from socialtl.tracking.state import TrackerState
from socialtl.tracking.subjects import AcceptedArticle, SubjectAssigner
from socialtl.tracking.variants import PaperClassifier
from socialtl.tracking.vectors import vectorise_text

_TOP = 2  # sentences
_LEAST_SHARE = 0.1  # of an article's sentences


@dataclass(frozen=True, slots=True)
class TrackerCandidate:
    article: AnalysedArticle
    keyword: KeywordUse
    label: bool | None  # True if tagged or pinned, False if vetoed


@dataclass(frozen=True, slots=True)
class TrackerVerdict:
    article_id: str
    accepted: bool
    reason: str
    subject: Subject | None = None
    shift: bool = False  # the article opens its subject
    key_paragraphs: tuple[int, ...] = ()


def keywords_of(event: Event) -> KeywordIndex:
    return KeywordIndex({event.id: event.keywords})


def keyword_use(article: AnalysedArticle, keywords: KeywordIndex) -> KeywordUse:
    """Return how an article uses the keywords that it holds: at its top or again and again, or else in passing."""
    record, sentences = article.article, article.sentences
    if any(map(keywords.match, filter(None, (record.title, record.abstract, *(one.text for one in sentences[:_TOP]))))):
        return "central"
    holders = sum(bool(keywords.match(one.text)) for one in sentences)
    return "central" if holders >= max(2, _LEAST_SHARE * len(sentences)) else "passing"


def case_of(candidate: TrackerCandidate, keywords: KeywordIndex, idf: Idf) -> ClassifierInput:
    """Return the article as the classifier reads it: without any sentence that has a keyword in passing."""
    article, text = candidate.article, candidate.article.text
    if candidate.keyword == "passing":
        rest = (one.text for one in article.sentences if not keywords.match(one.text))
        text = "\n".join([title_of(article.article), *rest])
    return ClassifierInput(vectorise_text(text, idf), candidate.keyword, candidate.label)


def start_tracking(event: Event, idf: Idf) -> TrackerState:
    return TrackerState(
        seeds=vectorise_seeds(event, idf),
        keywords_suffice=not any(map(keywords_of(event).match, event.seeds)),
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
    model: Model,
    with_paragraphs: bool = False,
) -> tuple[list[TrackerVerdict], TrackerState]:
    """Return a verdict on each of a day's candidates, which are sorted by time and id, and the state after the day."""
    state = state.on(day)
    keywords = keywords_of(event)
    cases = [case_of(one, keywords, model.tracker.idf) for one in candidates]
    context = TrackedDay(day, event.keywords, model.tracker, model.encoder(settings))
    predictions = classifier_for(settings).predict_day(state, context, cases)
    taken = [place for place, prediction in enumerate(predictions) if prediction.accepted]
    subjects = SubjectAssigner(state, day, model.tracker.idf, with_paragraphs)
    sure = [prediction.example == "member" for prediction in predictions]
    placed = subjects.place([AcceptedArticle(candidates[at].article, cases[at].vector, sure[at]) for at in taken])
    places = dict(zip(taken, placed, strict=True))
    verdicts = [
        TrackerVerdict(candidate.article.article.id, prediction.accepted, prediction.reason, *places.get(place, ()))
        for place, (candidate, prediction) in enumerate(zip(candidates, predictions, strict=True))
    ]
    state = learn(state, day, list(zip(cases, predictions, strict=True)), [verdict.subject for verdict in verdicts])
    return verdicts, replace(state, subjects=subjects.opened)
