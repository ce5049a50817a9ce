"""The tracker: a fold over an event's days."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from socialtl.records.control import Event
from socialtl.records.entries import Subject
from socialtl.settings import Settings
from socialtl.text.analysis import AnalysedArticle
from socialtl.text.terms import Idf
from socialtl.tracking.sketch import Sketch, Space, normalised, sketch_article, sketch_text
from socialtl.tracking.svm import train_on_best_window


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
    shift: bool = False
    key_paragraphs: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class TrackerState:
    seeds: tuple[Sketch, ...]
    members: tuple[Sketch, ...] = ()
    others: tuple[Sketch, ...] = ()


def start_tracking(event: Event, idf: Idf) -> TrackerState:
    return TrackerState(tuple(sketch_text(seed, idf) for seed in event.seeds))


def track_day(
    state: TrackerState, day: date, candidates: Sequence[Candidate], event: Event, settings: Settings, idf: Idf
) -> tuple[list[Verdict], TrackerState]:
    """Judge a day's candidates, which are sorted by time and id."""
    known = state.seeds + state.members
    if known and any(candidate.label is None and not candidate.keyword for candidate in candidates):
        space = Space(known + state.others)
        gram = space.rows @ space.rows.T
        rows = list(range(len(gram)))
        svm = train_on_best_window(gram, rows[: len(known)], rows[len(known) :], settings.window == "margin")
        centre = normalised(space.rows[: len(known)].sum(axis=0))
    verdicts, members, others = [], list(state.members), list(state.others)
    for candidate in candidates:
        sketch = sketch_article(candidate.article.article, idf)
        if candidate.label is not None:
            accepted, reason = candidate.label, "tagged or pinned" if candidate.label else "vetoed"
        elif candidate.keyword or not known:
            accepted, reason = candidate.keyword, "holds a keyword" if candidate.keyword else "no examples"
        else:
            cosines = space.cosines(sketch)
            likeness = centre[space.columns(sketch.terms)] @ sketch.weights
            accepted = bool(likeness > 0.2 or svm.margin(cosines) > 0) and bool(cosines.argmax() < len(known))
            reason = "like the story" if accepted else "unlike the story"
        if candidate.label is not False:
            (members if accepted else others).append(sketch)
        verdicts.append(Verdict(candidate.article.article.id, accepted, reason))
    return verdicts, TrackerState(state.seeds, tuple(members[-24:]), tuple(others[-24:]))
