"""From collections of data to a model. Whatever the data cannot teach stays as it is in the base model."""

from collections.abc import Collection as Container, Sequence
from dataclasses import replace
from functools import cached_property

from socialtl.model import RECAP_PREFIX, Head, Linear, Model
from socialtl.scoring.comments.day_features import COMMENT_FEATURES, POOL_VOTES
from socialtl.scoring.comments.text_features import ARRIVAL_FEATURES, ARRIVAL_VOTES
from socialtl.scoring.sentences.article_features import ARTICLE_FEATURES
from socialtl.scoring.sentences.day_features import SENTENCE_FEATURES
from socialtl.settings import Settings
from socialtl.text.phrases import Terms
from socialtl.text.vectors import Idf, sample
from socialtl.training.corpus import Collection, Unit
from socialtl.training.examples import TrainingExample, examples_of
from socialtl.training.heads import fit_heads, fit_milestone
from socialtl.training.labels import LabelledArticle, LabelledText, labelled_texts, reference_texts
from socialtl.training.regressions import fit_days, fit_words
from socialtl.training.scorers import Fitted, Form, ScoringStage, fit_jointly

_FEWEST_FOR_IDF = 1_000  # articles with text; fewer say less than the base model's table
_MOST_FOR_IDF, _MOST_OF_A_STORY = 20_000, 100  # from one collection
_LEAST_USES = 3
_LABEL_SCALE = 2  # brings the best sentences' labels near 1, the label of a pick


class Trainer:
    """Reads the data once, and can then fit many models, each with other units held out."""

    def __init__(
        self,
        collections: Sequence[Collection],
        base: Model,
        settings: Settings,
        unread: Sequence[Collection] = (),
        labels: Sequence[LabelledArticle] = (),
    ) -> None:
        """Learn the IDF table, without the words of `unread`. `labels` teach the heads."""
        self._settings, self._labels = settings, labels
        # Comments rated for toxicity are for judging the gate alone.
        self._collections = [one for one in collections if not one.toxicity]
        documents: list[Terms] = []
        for collection in self._collections:
            texts = [one.terms for one in collection.articles if one.article.text and collection not in unread]
            documents += sample(texts, _MOST_OF_A_STORY if collection.references else _MOST_FOR_IDF)
        learns_idf = len(documents) >= _FEWEST_FOR_IDF or not base.idf
        self.base = replace(base, idf=Idf.of(documents, _LEAST_USES)) if learns_idf else base
        self.choices: dict[str, dict[str, float]] = {}  # the strengths that the last fit chose

    @cached_property
    def examples(self) -> list[TrainingExample]:
        return [example for collection in self._collections for example in examples_of(collection, self.base)]

    @cached_property
    def labelled(self) -> list[LabelledText]:
        return list(labelled_texts(self._labels, self._collections, self._settings, self.base))

    @cached_property
    def _references(self) -> list[LabelledText]:
        return list(reference_texts(self._collections, self.base.encoder(self._settings))) if self.labelled else []

    def fit_arrival(self, held_out: Container[Unit] = (), form: Form = "exact") -> Model:
        """Fit only the scorers that work on one record."""
        stage = ScoringStage(
            ARTICLE_FEATURES,
            ARRIVAL_FEATURES,
            ARRIVAL_VOTES,
            sentences=lambda example: example.article_features,
            labels=lambda example: example.recalls,
            comments=lambda example: example.comment_features[0],
        )
        fitted = fit_jointly([one for one in self.examples if one.is_article and one.unit not in held_out], stage, form)
        self.choices["on arrival"] = fitted.choices
        scorers = {"sentence_arrival": fitted.sentences, "comment_arrival": fitted.comments}
        return _updated(self.base, scorers)

    def fit(self, held_out: Container[Unit] = (), form: Form = "exact") -> Model:
        """Fit every scorer and head. Each step uses those before it."""
        examples = [example for example in self.examples if example.unit not in held_out]
        stories = [one for one in self._collections if one.references and (one.name, "") not in held_out]
        scorers = fit_words([example for example in examples if not example.is_article])
        if days := fit_days(stories):
            scorers["day"] = days
        model = _updated(self.fit_arrival(held_out, form), scorers)
        fitted = _fit_in_a_day(examples, model, form)
        self.choices["in a day"] = fitted.choices
        model = _updated(model, {"sentence": fitted.sentences, "comment": fitted.comments})
        model = _updated(model, _fit_for_recaps(examples, model, form))
        return replace(model, heads=model.heads | self._fit_heads(held_out))

    def _fit_heads(self, held_out: Container[Unit]) -> dict[str, Head]:
        labelled, references = (
            [one for one in texts if one.unit not in held_out] for texts in (self.labelled, self._references)
        )
        stories = {one.unit for one in labelled} & {one.unit for one in references}
        sides = [one for one in references if one.unit in stories], [one for one in labelled if one.unit in stories]
        return fit_heads(labelled) | fit_milestone(*sides)


def _fit_in_a_day(examples: Sequence[TrainingExample], model: Model, form: Form) -> Fitted:
    stage = ScoringStage(
        SENTENCE_FEATURES,
        COMMENT_FEATURES,
        POOL_VOTES,
        sentences=lambda example: example.day_features.features(model),
        labels=lambda example: _LABEL_SCALE * example.overlaps,
        comments=lambda example: example.comment_features[1],
    )
    return fit_jointly(examples, stage, form)


def _fit_for_recaps(examples: Sequence[TrainingExample], model: Model, form: Form) -> dict[str, Linear]:
    """Fit the scorers that have hindsight. Learned beside days that have none, later articles count for too little."""
    days = [example for example in examples if example.has_hindsight]
    if not days and f"{RECAP_PREFIX}word" not in model.scorers:
        return {}
    model = _updated(model.for_recaps(), fit_words(days))
    fitted = _fit_in_a_day([one for one in examples if one.has_hindsight or one.is_article], model, form)
    model = _updated(model, {"sentence": fitted.sentences})
    return {RECAP_PREFIX + name: model.scorers[name] for name in ("word", "word_pair", "sentence")}


def _updated(model: Model, scorers: dict[str, Linear]) -> Model:
    """Return the model with these scorers. A feature that never varied in the data keeps its old weight."""
    merged = dict(model.scorers)
    for name, new in scorers.items():
        if new.weights:
            old = model.scorers.get(name, new)
            merged[name] = Linear(old.weights | new.weights, old.means | new.means, new.bias)
    return replace(model, scorers=dict(sorted(merged.items())))
