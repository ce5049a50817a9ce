"""Which of a day's articles belong to the story."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from math import exp
from typing import Literal, NamedTuple

from socialtl.records.control import Event
from socialtl.records.entries import Subject
from socialtl.settings import Settings
from socialtl.text.terms import Idf
from socialtl.tracking.evidence import Evidence
from socialtl.tracking.judge import Judge
from socialtl.tracking.memory import Example, TrackerState
from socialtl.tracking.sketch import Sketch, signature_of
from socialtl.tracking.strays import Strays

LEAST_LIKENESS = 0.03  # to the story's signature. Most of what is routed falls short, and needs no training
# In log odds. What lies between the two sure values teaches nothing, so that a mistake does not feed on itself.
SURELY_NOT, BELONGS, SURELY = -4.0, -0.4, 1.2
KEYWORD_BONUS = 2.3
VETO_PENALTY = 3.0

Lesson = Literal["member", "other", "veto"] | None


class Case(NamedTuple):
    sketch: Sketch
    keyword: bool = False
    label: bool | None = None


class Ruling(NamedTuple):
    accepted: bool
    reason: str
    lesson: Lesson
    features: list[float] | None = None


@dataclass(frozen=True)
class Bench:
    """What stays the same from day to day."""

    event: Event
    settings: Settings
    idf: Idf
    judge: Judge

    def decide(self, state: TrackerState, day: date, cases: Sequence[Case]) -> list[Ruling]:
        """Editors' labels teach first. Doubtful cases are heard again once the day's sure ones have taught too."""
        labelled = [(case, _by_label(case)) for case in cases if case.label is not None]
        hearing = _Hearing(self, learn(state, day, labelled), day)
        rulings = [hearing.rule(case) for case in cases]
        if any(ruling.lesson is None for ruling in rulings) and any(ruling.lesson == "member" for ruling in rulings):
            hearing = _Hearing(self, learn(state, day, list(zip(cases, rulings, strict=True))), day)
            rulings = [old if old.lesson else hearing.rule(case) for case, old in zip(cases, rulings, strict=True)]
        return rulings


def learn(
    state: TrackerState, day: date, ruled: Sequence[tuple[Case, Ruling]], subjects: Sequence[Subject | None] = ()
) -> TrackerState:
    """`subjects`, if given, has one for each case."""
    lessons: dict[Lesson, list[Example]] = {"member": [], "other": [], "veto": [], None: []}
    for (case, ruling), subject in zip(ruled, subjects or [None] * len(ruled), strict=True):
        if case.sketch.terms:
            lessons[ruling.lesson].append(Example(day, case.sketch, subject))
    return state.taught(lessons["member"], lessons["other"], lessons["veto"]) if ruled else state


def _by_label(case: Case) -> Ruling:
    return Ruling(True, "it is tagged or pinned", "member") if case.label else Ruling(False, "it is vetoed", "veto")


class _Hearing:
    """Trains only what its cases turn out to need."""

    def __init__(self, bench: Bench, state: TrackerState, day: date) -> None:
        self._bench, self._state, self._day = bench, state, day
        self._positives = state.positives

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self._state, self._day, self._bench.idf, self._bench.settings.window == "margin")

    @cached_property
    def _strays(self) -> Strays:
        return Strays(self._state, self._bench.event.keywords)

    def rule(self, case: Case) -> Ruling:
        if case.label is not None:
            return _by_label(case)
        if case.sketch in self._state.seeds:
            return Ruling(True, "it is a seed", "member")
        if self._state.vetoes and self._positives and self._strays.is_like_a_vetoed_stray(case.sketch):
            return Ruling(False, "it is like a vetoed article, and neither is like the story", "other")
        if case.keyword and self._state.keywords_suffice:
            return Ruling(True, "it holds a keyword", "member")
        if not self._positives:
            return Ruling(False, "the story has no example to compare it with", None)
        if case.keyword and self._strays.shares_only_keywords(case.sketch):
            return Ruling(False, "it holds a keyword, but next to none of the story's other words", "other")
        if not case.keyword and case.sketch.likeness(signature_of(self._positives)) < LEAST_LIKENESS:
            return Ruling(False, "it has next to none of the story's words", "other")
        features = self._evidence.features(case.sketch)
        return self._by_odds(case, features) if self._bench.settings.window == "margin" else _by_paper(features)

    def _by_odds(self, case: Case, features: list[float]) -> Ruling:
        odds, grounds = self._bench.judge.log_odds(features), "its words, names and date"
        if self._state.vetoes and self._strays.is_nearest_to_a_veto(case.sketch):
            odds, grounds = odds - VETO_PENALTY, f"its likeness to a vetoed article, {grounds}"
        # A keyword lets an article in but does not make it an example: a loose one would lead the story astray.
        lesson: Lesson = "member" if odds >= SURELY else "other" if odds < SURELY_NOT else None
        if case.keyword:
            odds, grounds = odds + KEYWORD_BONUS, f"a keyword, {grounds}"
        reason = f"{grounds} give it a chance of {_chance(odds):.0%}, and it needs {_chance(BELONGS):.0%}"
        return Ruling(odds >= BELONGS, reason, lesson, features)


def _by_paper(features: list[float]) -> Ruling:
    margin, nearest_is_positive = features[:2]
    if margin <= 0:
        return Ruling(False, f"the SVM's margin is {margin:.2f}", "other")
    if not nearest_is_positive:
        return Ruling(False, "the nearest example is of another story", "other")
    return Ruling(True, f"the SVM's margin is {margin:.2f}, and the nearest example is of the story", "member")


def _chance(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))
