"""Decides which of a day's articles belong to the story."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from math import exp
from typing import Literal, NamedTuple

import numpy as np

from socialtl.lang.en.terms import terms_of
from socialtl.model import Network
from socialtl.records.control import Event
from socialtl.records.outputs import Subject
from socialtl.settings import Settings
from socialtl.text.vectors import Idf
from socialtl.tracking.features import FeatureExtractor
from socialtl.tracking.state import TrackerExample, TrackerState
from socialtl.tracking.vectors import ArticleVector, VectorSpace, signature_of

OFF_STORY = 0.3  # of the likeness that the story's own articles have to one another
LEAST_VETO_LIKENESS = 0.12


LEAST_LIKENESS = 0.03  # to the story's signature. Most of what is routed falls short, and needs no training
# In log odds. What lies between the two sure values teaches nothing, so that a mistake does not feed on itself.
SURELY_NOT, BELONGS, SURELY = -4.0, -0.4, 1.2
KEYWORD_BONUS = 2.3
VETO_PENALTY = 3.0

ExampleKind = Literal["member", "other", "veto"] | None


class OffTopicFilter:
    def __init__(self, state: TrackerState, keywords: Sequence[str]) -> None:
        positives = state.positives
        self._count = count = len(positives)
        self._space = VectorSpace([*positives, *(veto.vector for veto in state.vetoes)])
        rows = self._space.detail
        rows[:, self._space.columns(terms_of(" ".join(keywords)))] = 0  # both senses of a keyword hold it
        gram = rows @ rows[:count].T
        usual = np.median(gram[np.triu_indices(count, 1)]) if count > 1 else LEAST_VETO_LIKENESS
        self._bar = OFF_STORY * usual
        self._off_story = np.median(gram[count:], axis=1) < self._bar

    def shares_only_keywords(self, vector: ArticleVector) -> bool:
        return bool(self._space.cosines(vector)[: self._count].max() < self._bar / 2)

    def is_like_a_vetoed_stray(self, vector: ArticleVector) -> bool:
        """It is off the story, and like a vetoed article that is too."""
        cosines = self._space.cosines(vector)
        nearest = cosines[self._count :][self._off_story].max(initial=0)
        return bool(nearest >= LEAST_VETO_LIKENESS and np.median(cosines[: self._count]) < self._bar)

    def is_nearest_to_a_veto(self, vector: ArticleVector) -> bool:
        return bool(self._space.cosines(vector).argmax() >= self._count)


class ClassifierInput(NamedTuple):
    vector: ArticleVector
    keyword: bool = False
    label: bool | None = None


class Prediction(NamedTuple):
    accepted: bool
    reason: str
    example: ExampleKind
    features: list[float] | None = None


@dataclass(frozen=True)
class Classifier:
    """What stays the same from day to day."""

    event: Event
    settings: Settings
    idf: Idf
    network: Network

    def decide(self, state: TrackerState, day: date, cases: Sequence[ClassifierInput]) -> list[Prediction]:
        """Editors' labels teach first. Doubtful cases are heard again once the day's sure ones have taught too."""
        labelled = [(case, _by_label(case)) for case in cases if case.label is not None]
        today = _DayClassifier(self, learn(state, day, labelled), day)
        predictions = [today.rule(case) for case in cases]
        if any(prediction.example is None for prediction in predictions) and any(
            prediction.example == "member" for prediction in predictions
        ):
            today = _DayClassifier(self, learn(state, day, list(zip(cases, predictions, strict=True))), day)
            predictions = [
                old if old.example else today.rule(case) for case, old in zip(cases, predictions, strict=True)
            ]
        return predictions


def learn(
    state: TrackerState,
    day: date,
    ruled: Sequence[tuple[ClassifierInput, Prediction]],
    subjects: Sequence[Subject | None] = (),
) -> TrackerState:
    """`subjects`, if given, has one for each case."""
    examples: dict[ExampleKind, list[TrackerExample]] = {"member": [], "other": [], "veto": [], None: []}
    for (case, prediction), subject in zip(ruled, subjects or [None] * len(ruled), strict=True):
        if case.vector.terms:
            examples[prediction.example].append(TrackerExample(day, case.vector, subject))
    return state.taught(examples["member"], examples["other"], examples["veto"]) if ruled else state


def _by_label(case: ClassifierInput) -> Prediction:
    return (
        Prediction(True, "it is tagged or pinned", "member")
        if case.label
        else Prediction(False, "it is vetoed", "veto")
    )


class _DayClassifier:
    """Trains only what its cases turn out to need."""

    def __init__(self, classifier: Classifier, state: TrackerState, day: date) -> None:
        self._classifier, self._state, self._day = classifier, state, day
        self._positives = state.positives

    @cached_property
    def _evidence(self) -> FeatureExtractor:
        return FeatureExtractor(
            self._state, self._day, self._classifier.idf, self._classifier.settings.window == "margin"
        )

    @cached_property
    def _off_topic(self) -> OffTopicFilter:
        return OffTopicFilter(self._state, self._classifier.event.keywords)

    def rule(self, case: ClassifierInput) -> Prediction:
        if case.label is not None:
            return _by_label(case)
        if case.vector in self._state.seeds:
            return Prediction(True, "it is a seed", "member")
        if self._state.vetoes and self._positives and self._off_topic.is_like_a_vetoed_stray(case.vector):
            return Prediction(False, "it is like a vetoed article, and neither is like the story", "other")
        if case.keyword and self._state.keywords_suffice:
            return Prediction(True, "it holds a keyword", "member")
        if not self._positives:
            return Prediction(False, "the story has no example to compare it with", None)
        if case.keyword and self._off_topic.shares_only_keywords(case.vector):
            return Prediction(False, "it holds a keyword, but next to none of the story's other words", "other")
        if not case.keyword and case.vector.likeness(signature_of(self._positives)) < LEAST_LIKENESS:
            return Prediction(False, "it has next to none of the story's words", "other")
        features = self._evidence.features(case.vector)
        return self._by_odds(case, features) if self._classifier.settings.window == "margin" else _by_paper(features)

    def _by_odds(self, case: ClassifierInput, features: list[float]) -> Prediction:
        odds, grounds = self._classifier.network.log_odds(features), "its words, names and date"
        if self._state.vetoes and self._off_topic.is_nearest_to_a_veto(case.vector):
            odds, grounds = odds - VETO_PENALTY, f"its likeness to a vetoed article, {grounds}"
        # A keyword lets an article in but does not make it an example: a loose one would lead the story astray.
        example: ExampleKind = "member" if odds >= SURELY else "other" if odds < SURELY_NOT else None
        if case.keyword:
            odds, grounds = odds + KEYWORD_BONUS, f"a keyword, {grounds}"
        reason = f"{grounds} give it a chance of {_chance(odds):.0%}, and it needs {_chance(BELONGS):.0%}"
        return Prediction(odds >= BELONGS, reason, example, features)


def _by_paper(features: list[float]) -> Prediction:
    margin, nearest_is_positive = features[:2]
    if margin <= 0:
        return Prediction(False, f"the SVM's margin is {margin:.2f}", "other")
    if not nearest_is_positive:
        return Prediction(False, "the nearest example is of another story", "other")
    return Prediction(True, f"the SVM's margin is {margin:.2f}, and the nearest example is of the story", "member")


def _chance(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))
