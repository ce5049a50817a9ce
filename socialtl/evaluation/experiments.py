"""Every figure, from models that never saw what they are scored on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import TypeVar, get_args

from socialtl.evaluation.baselines import boost_comments, boost_sentences
from socialtl.evaluation.measures import Figure, Rouge, figures
from socialtl.evaluation.rankings import (
    CommentRanker,
    SentenceRanker,
    arrival_ranker,
    comment_ranker,
    gate_refusals,
    pick_figures,
    sentence_figures,
    sentence_ranker,
    with_abstracts,
    with_picks,
    without_replies,
)
from socialtl.evaluation.summaries import summary_figures, with_comments
from socialtl.evaluation.timelines import (
    OURS,
    ModelFor,
    PredictedTimeline,
    daily_figures,
    predict_baselines,
    predict_days,
    predict_recaps,
    recap_figures,
)
from socialtl.model import Model
from socialtl.scoring.comments.day_features import pool_features
from socialtl.scoring.comments.scorer import analyse_comments
from socialtl.scoring.sentences.article_features import article_features
from socialtl.settings import Settings, Variant
from socialtl.training.corpus import Collection, Unit
from socialtl.training.scorers import Form
from socialtl.training.trainer import Trainer

T = TypeVar("T")

_FOLDS = 6
_FORMS: dict[str, Form] = {"learned separately": "separate", "Equation 5 as printed": "paper"}


@dataclass
class Experiments:
    collections: Sequence[Collection]
    settings: Settings
    rouge: Rouge
    model: Model | None = None  # if given, it is scored as it is, and nothing is trained
    thorough: bool = True  # with variants, ablations and the baselines that are slow
    on_recap: Callable[[PredictedTimeline], None] = lambda prediction: None

    def __post_init__(self) -> None:
        self._stories = sorted((one for one in self.collections if one.references), key=lambda one: one.family)
        self._story_models = cache(lambda: self._models(self._stories, [(one.name, "") for one in self._stories]))

    def recap(self) -> Iterator[Figure]:
        predictions: list[PredictedTimeline] = []
        for story in self._stories:
            predictions += predict_recaps(story, self._story_models(), self.settings, self.thorough)
            predictions += predict_baselines(story) if self.thorough else ()
        for prediction in predictions:
            self.on_recap(prediction)
        return recap_figures(predictions, self.rouge)

    def daily(self) -> Iterator[Figure]:
        days = (predict_days(story, self._story_models(), self.settings, self.thorough) for story in self._stories)
        return daily_figures([prediction for predictions in days for prediction in predictions], self.rouge)

    def sentences(self) -> Iterator[Figure]:
        for collection in self.collections:
            if units := list(with_abstracts(collection)):
                yield from sentence_figures(collection, self._sentence_rankers(collection, units), self.rouge)

    def picks(self) -> Iterator[Figure]:
        for collection in self.collections:
            if units := list(with_picks(collection)):
                yield from pick_figures(collection, self._comment_rankers(collection, units))

    def comments(self) -> Iterator[Figure]:
        variants = get_args(Variant) if self.thorough else ()
        for collection in self.collections:
            if units := list(with_comments(collection)):
                models = self._models([collection], units)
                yield from summary_figures(collection, models, self.settings, variants, self.rouge)

    def gate(self) -> Iterator[Figure]:
        for collection in self.collections:
            for group, refused in gate_refusals(collection.comments, collection.toxicity).items():
                yield from figures("gate", collection.name, group, ["share refused"], refused)

    def _trainer(self, scored: Sequence[Collection]) -> Trainer:
        return Trainer(self.collections, Model(), self.settings, unread=scored)

    def _article_trainer(self, scored: Collection) -> Trainer:
        """Stories teach nothing about ranking within one article or thread, and would only cost time."""
        return Trainer(
            [one for one in self.collections if one is scored or not one.references], Model(), None, [scored]
        )

    def _models(self, scored: Sequence[Collection], units: Sequence[Unit]) -> ModelFor:
        given = self.model
        return (lambda unit: given) if given else _by_fold(units, self._trainer(scored).fit)

    def _forms(self) -> dict[str, Form]:
        return {OURS: "exact", **(_FORMS if self.thorough else {})}

    def _sentence_rankers(self, collection: Collection, units: Sequence[Unit]) -> dict[str, SentenceRanker]:
        if self.model:
            return {OURS: sentence_ranker(self._models([], []))}
        trainer = self._article_trainer(collection)
        models = {
            name: _by_fold(units, partial(trainer.fit_arrival, form=form)) for name, form in self._forms().items()
        }
        rankers = {name: sentence_ranker(model_for) for name, model_for in models.items()}
        if self.thorough:
            trees = _by_fold(units, partial(boost_sentences, trainer.examples))
            rankers["boosted trees"] = lambda unit, one: trees(unit)(
                article_features(one.sentences, {one.article.id: one}, trainer.idf)
            )
        return rankers

    def _comment_rankers(self, collection: Collection, units: Sequence[Unit]) -> dict[str, CommentRanker]:
        models: dict[str, ModelFor] = {OURS: self._models([], [])} if self.model else {}
        trainer = None if self.model else self._article_trainer(collection)
        if trainer:
            models = {name: _by_fold(units, partial(trainer.fit, form=form)) for name, form in self._forms().items()}
        rankers = {name: comment_ranker(model_for) for name, model_for in models.items()}
        rankers[f"{OURS}, replies unknown"] = without_replies(rankers[OURS])
        rankers[f"{OURS}, on arrival"] = arrival_ranker(models[OURS])
        if trainer and self.thorough:
            trees, plain = _by_fold(units, partial(boost_comments, trainer.examples)), Model(trainer.idf)
            rankers["boosted trees"] = lambda unit, thread, articles: trees(unit)(
                pool_features(analyse_comments(thread, plain), articles, plain.idf)
            )
        return rankers


def _by_fold(units: Sequence[Unit], fit: Callable[[set[Unit]], T]) -> Callable[[Unit], T]:
    """For each unit, what was fitted with its fold held out."""
    fitted: dict[Unit, T] = {}
    for fold in even_folds(units, _FOLDS):
        fitted |= dict.fromkeys(fold, fit(fold))
    return fitted.__getitem__


def even_folds(units: Sequence[Unit], folds: int) -> list[set[Unit]]:
    """Folds of even size. Neighbours in the list go to different folds."""
    return [set(units[start::folds]) for start in range(min(folds, len(units)))]
