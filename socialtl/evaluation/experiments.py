"""Every figure, from models that never saw what they are scored on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import TypeVar, get_args

from socialtl.evaluation import rankings, timelines
from socialtl.evaluation.baselines import boost_comments, boost_sentences
from socialtl.evaluation.gate import gate_figures
from socialtl.evaluation.measures import Figure, Rouge
from socialtl.evaluation.rankings import CommentRanker, ModelFor, SentenceRanker, sentence_ranker
from socialtl.evaluation.timelines import OURS, PredictedTimeline
from socialtl.model import Model
from socialtl.model_file import load_model, untrained_model
from socialtl.moderation import Gate
from socialtl.scoring.comments.day_features import pool_features
from socialtl.scoring.comments.scorer import analyse_comments
from socialtl.scoring.sentences.article_features import article_features
from socialtl.settings import Settings, Variant
from socialtl.training.corpus import Collection, Unit
from socialtl.training.gate import LabelledComment
from socialtl.training.labels import LabelledArticle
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
    labels: Sequence[LabelledArticle] = ()  # with these, each fold has its own heads too
    moderated: Sequence[LabelledComment] = ()  # the gate is scored on these, and never trained

    def __post_init__(self) -> None:
        self._stories = sorted((one for one in self.collections if one.references), key=lambda one: one.family)
        models = cache(lambda: self._models(self._stories, [(one.name, "") for one in self._stories]))
        self._story_model: Callable[[Collection], Model] = lambda story: models()((story.name, ""))

    def recap(self) -> Iterator[Figure]:
        predictions: list[PredictedTimeline] = []
        for story in self._stories:
            predictions += timelines.predict_recaps(story, self._story_model(story), self.settings, self.thorough)
            predictions += timelines.predict_baselines(story) if self.thorough else ()
        for prediction in predictions:
            self.on_recap(prediction)
        return timelines.recap_figures(predictions, self.rouge)

    def daily(self) -> Iterator[Figure]:
        predictions: list[PredictedTimeline] = []
        for story in self._stories:
            predictions += timelines.predict_days(story, self._story_model(story), self.settings, self.thorough)
        return timelines.daily_figures(predictions, self.rouge)

    def sentences(self) -> Iterator[Figure]:
        for collection in self.collections:
            if units := list(rankings.with_abstracts(collection)):
                yield from rankings.sentence_figures(collection, self._sentence_rankers(collection, units), self.rouge)

    def picks(self) -> Iterator[Figure]:
        for collection in self.collections:
            if units := list(rankings.with_picks(collection)):
                yield from rankings.pick_figures(collection, self._comment_rankers(collection, units))

    def comments(self) -> Iterator[Figure]:
        variants = get_args(Variant) if self.thorough else ()
        for collection in self.collections:
            if units := list(timelines.with_comments(collection)):
                models = self._models([collection], units)
                yield from timelines.summary_figures(collection, models, self.settings, variants, self.rouge)

    def gate(self) -> Iterator[Figure]:
        return gate_figures(self.collections, self.moderated, Gate(self.settings, self.model or load_model()))

    def _trainer(self, scored: Sequence[Collection]) -> Trainer:
        return Trainer(self.collections, untrained_model(), self.settings, scored, self.labels)

    def _article_trainer(self, scored: Collection) -> Trainer:
        """Return a trainer without the stories, which teach nothing about ranking within one article or thread."""
        collections = [one for one in self.collections if one is scored or not one.references]
        return Trainer(collections, untrained_model(), self.settings, [scored])

    def _models(self, scored: Sequence[Collection], units: Sequence[Unit]) -> ModelFor:
        given = self.model
        return (lambda unit: given) if given else _by_fold(units, self._trainer(scored).fit)

    def _forms(self) -> dict[str, Form]:
        return {OURS: "exact", **(_FORMS if self.thorough else {})}

    def _sentence_rankers(self, collection: Collection, units: Sequence[Unit]) -> dict[str, SentenceRanker]:
        if self.model:
            return {OURS: sentence_ranker(self._models([], []))}
        trainer = self._article_trainer(collection)
        fits = {name: partial(trainer.fit_arrival, form=form) for name, form in self._forms().items()}
        rankers = {name: sentence_ranker(_by_fold(units, fit)) for name, fit in fits.items()}
        if self.thorough:
            trees = _by_fold(units, partial(boost_sentences, trainer.examples))
            rankers["boosted trees"] = lambda unit, one: trees(unit)(
                article_features(one.sentences, {one.article.id: one}, trainer.base)
            )
        return rankers

    def _comment_rankers(self, collection: Collection, units: Sequence[Unit]) -> dict[str, CommentRanker]:
        models: dict[str, ModelFor] = {OURS: self._models([], [])} if self.model else {}
        trainer = None if self.model else self._article_trainer(collection)
        if trainer:
            models = {name: _by_fold(units, partial(trainer.fit, form=form)) for name, form in self._forms().items()}
        rankers = {name: rankings.comment_ranker(model_for) for name, model_for in models.items()}
        rankers[f"{OURS}, replies unknown"] = rankings.without_replies(rankers[OURS])
        rankers[f"{OURS}, on arrival"] = rankings.arrival_ranker(models[OURS])
        if trainer and self.thorough:
            trees, plain = _by_fold(units, partial(boost_comments, trainer.examples)), trainer.base
            rankers["boosted trees"] = lambda unit, thread, articles: trees(unit)(
                pool_features(analyse_comments(thread, plain), articles, plain)
            )
        return rankers


def _by_fold(units: Sequence[Unit], fit: Callable[[set[Unit]], T]) -> Callable[[Unit], T]:
    """Fit once for each fold, and return a function that gives each unit the fit that held it out."""
    fitted: dict[Unit, T] = {}
    for fold in even_folds(units, _FOLDS):
        fitted |= dict.fromkeys(fold, fit(fold))
    return fitted.__getitem__


def even_folds(units: Sequence[Unit], folds: int) -> list[set[Unit]]:
    """Return folds of even size. Neighbours in the list go to different folds."""
    return [set(units[start::folds]) for start in range(min(folds, len(units)))]
