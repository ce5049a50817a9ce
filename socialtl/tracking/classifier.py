"""Decides which of a day's articles belong to the story."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property
from math import exp
from typing import Literal, NamedTuple

import numpy as np

from socialtl.lang import terms_of
from socialtl.model import TrackerModel
from socialtl.records import Subject
from socialtl.text.encoder import Encoder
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
KeywordUse = Literal["central", "passing", "excluded"] | None  # the last if it holds a word that the event excludes


class OffTopicFilter:
    """Finds articles that are off the story once its keywords are set aside.

    A veto may be for legal reasons, so it counts fully only if its own article is off the story.
    """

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

    def is_like_an_off_topic_veto(self, vector: ArticleVector) -> bool:
        """Return whether the article is off the story, and like a vetoed article that is too."""
        cosines = self._space.cosines(vector)
        nearest = cosines[self._count :][self._off_story].max(initial=0)
        return bool(nearest >= LEAST_VETO_LIKENESS and np.median(cosines[: self._count]) < self._bar)

    def is_nearest_to_a_veto(self, vector: ArticleVector) -> bool:
        return bool(self._space.cosines(vector).argmax() >= self._count)


class ClassifierInput(NamedTuple):
    vector: ArticleVector
    keyword: KeywordUse = None
    label: bool | None = None


class TrackedDay(NamedTuple):
    day: date
    keywords: Sequence[str]
    model: TrackerModel
    encoder: Encoder


class Prediction(NamedTuple):
    accepted: bool
    reason: str
    example: ExampleKind  # what it is remembered as. None if it is too doubtful to learn from
    features: dict[str, float] | None = None


Predicted = Sequence[tuple[ClassifierInput, Prediction]]


class Classifier:
    """Decides on one day, from the examples in a state. It trains only what its inputs turn out to need."""

    window_by_margin = True

    def __init__(self, state: TrackerState, today: TrackedDay) -> None:
        self._state, self._today, self._positives = state, today, state.positives

    @classmethod
    def predict_day(cls, state: TrackerState, today: TrackedDay, cases: list[ClassifierInput]) -> list[Prediction]:
        """Predict a day's articles after learning editors' labels, and the doubtful ones again after the sure ones."""
        labelled = [(case, _by_label(case)) for case in cases if case.label is not None]
        predictions = list(map(cls(learn(state, today.day, labelled), today).predict, cases))
        if not {None, "member"} <= {prediction.example for prediction in predictions}:
            return predictions
        predicted = list(zip(cases, predictions, strict=True))
        second = cls(learn(state, today.day, predicted), today)
        return [first if first.example else second.predict(case) for case, first in predicted]

    @cached_property
    def _extractor(self) -> FeatureExtractor:
        day, _, model, encoder = self._today
        return FeatureExtractor(self._state, day, model.idf, encoder, self.window_by_margin)

    @cached_property
    def _off_topic(self) -> OffTopicFilter:
        return OffTopicFilter(self._state, self._today.keywords)

    def predict(self, case: ClassifierInput) -> Prediction:
        if case.label is not None:
            return _by_label(case)
        if case.keyword == "excluded":
            return Prediction(False, "it holds an excluded word", None)
        prediction = self._by_text(case)
        is_passing = case.keyword == "passing" and not prediction.accepted
        return (
            prediction._replace(reason=f"a keyword is only in passing, and {prediction.reason}")
            if is_passing
            else prediction
        )

    def _by_text(self, case: ClassifierInput) -> Prediction:
        is_keyed = case.keyword == "central"
        if case.vector in self._state.seeds:
            return Prediction(True, "it is a seed", "member")
        if self._state.vetoes and self._positives and self._off_topic.is_like_an_off_topic_veto(case.vector):
            return Prediction(False, "it is like a vetoed article, and neither is like the story", "other")
        if is_keyed and self._state.keywords_suffice:
            return Prediction(True, "it holds a keyword", "member")
        if not self._positives:
            return Prediction(False, "the story has no example to compare it with", None)
        if is_keyed and self._off_topic.shares_only_keywords(case.vector):
            return Prediction(False, "it holds a keyword, but next to none of the story's other words", "other")
        if not is_keyed and case.vector.likeness(signature_of(self._positives)) < LEAST_LIKENESS:
            return Prediction(False, "it has next to none of the story's words", "other")
        return self._by_features(case, self._extractor.features(case.vector))

    def _by_features(self, case: ClassifierInput, features: dict[str, float]) -> Prediction:
        odds, grounds = self._today.model.network.log_odds(features), "its words, names and date"
        if self._state.vetoes and self._off_topic.is_nearest_to_a_veto(case.vector):
            odds, grounds = odds - VETO_PENALTY, f"its likeness to a vetoed article, {grounds}"
        # A keyword lets an article in but does not make it an example: a loose one would lead the story astray.
        example: ExampleKind = "member" if odds >= SURELY else "other" if odds < SURELY_NOT else None
        if case.keyword == "central":
            odds, grounds = odds + KEYWORD_BONUS, f"a keyword, {grounds}"
        reason = f"{grounds} give it a chance of {_chance(odds):.0%}, and it needs {_chance(BELONGS):.0%}"
        return Prediction(odds >= BELONGS, reason, example, features)


def learn(
    state: TrackerState, day: date, predicted: Predicted, subjects: Sequence[Subject | None] = ()
) -> TrackerState:
    """Return the state with the day's sure predictions as examples. `subjects`, if given, has one for each."""
    examples: dict[ExampleKind, list[TrackerExample]] = {"member": [], "other": [], "veto": [], None: []}
    for (case, prediction), subject in zip(predicted, subjects or [None] * len(predicted), strict=True):
        if case.vector.terms:
            examples[prediction.example].append(TrackerExample(day, case.vector, subject))
    return state.taught(examples["member"], examples["other"], examples["veto"]) if predicted else state


def _by_label(case: ClassifierInput) -> Prediction:
    if case.label:
        return Prediction(True, "it is tagged or pinned", "member")
    return Prediction(False, "it is vetoed", "veto")


def _chance(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))
