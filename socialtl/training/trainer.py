"""From collections of data to a model. Whatever the data cannot teach stays as it is in the base model."""

from collections.abc import Collection as Container
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from socialtl.model import RECAP_PREFIX, Linear, Model
from socialtl.scoring.comments.day_features import POOL_FEATURES as COMMENT_POOL_FEATURES
from socialtl.scoring.comments.day_features import POOL_VOTES
from socialtl.scoring.comments.scorer import ARRIVAL_SCORER as COMMENT_ARRIVAL_SCORER
from socialtl.scoring.comments.scorer import POOL_SCORER as COMMENT_POOL_SCORER
from socialtl.scoring.comments.text_features import ARRIVAL_FEATURES, ARRIVAL_VOTES
from socialtl.scoring.days import DAY_SCORER
from socialtl.scoring.sentences.article_features import ARRIVAL_SCORER, ARTICLE_FEATURES
from socialtl.scoring.sentences.day_features import POOL_FEATURES
from socialtl.scoring.sentences.scorer import PARSE_SCORER, POOL_SCORER
from socialtl.scoring.sentences.word_features import PAIR_SCORER, WORD_SCORER
from socialtl.settings import Settings
from socialtl.text.vectors import Idf
from socialtl.training.corpus import Collection, Unit
from socialtl.training.examples import TrainingExample, examples_of
from socialtl.training.regressions import fit_days, fit_parses, fit_words, sample_examples
from socialtl.training.scorers import Fitted, Form, ScoringStage, fit_jointly

_FEWEST_FOR_IDF = 1_000  # articles with text; fewer say less than the base model's table
_MOST_FOR_IDF, _MOST_OF_A_STORY = 20_000, 100  # from one collection
_LEAST_USES = 3
_LABEL_SCALE = 2  # brings the best sentences' labels near 1, the label of a pick


class Trainer:
    """It reads the data once, and can then fit many models, each with other units held out."""

    def __init__(
        self,
        collections: Sequence[Collection],
        base: Model,
        parser: Settings | None,
        unread: Container[Collection] = (),
    ) -> None:
        """`parser` names the spaCy pipeline, if parses are wanted. The words of `unread` stay out of the IDF table."""
        self._parser = parser
        # Comments rated for toxicity are for judging the gate alone.
        self._collections, self._base = [one for one in collections if not one.toxicity], base
        documents = []
        for collection in self._collections:
            texts = [one.terms for one in collection.articles if one.article.text and collection not in unread]
            documents += texts[:: 1 + len(texts) // (_MOST_OF_A_STORY if collection.references else _MOST_FOR_IDF)]
        self.idf = Idf.of(documents, _LEAST_USES) if len(documents) >= _FEWEST_FOR_IDF or not base.idf else base.idf
        self.choices: dict[str, dict[str, float]] = {}  # the strengths that the last fit chose

    @cached_property
    def examples(self) -> list[TrainingExample]:
        return [example for collection in self._collections for example in examples_of(collection, self.idf)]

    def fit_arrival(self, held_out: Container[Unit] = (), form: Form = "exact") -> Model:
        """Only the scorers that work on one record."""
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
        scorers = {ARRIVAL_SCORER: fitted.sentences, COMMENT_ARRIVAL_SCORER: fitted.comments}
        return _updated(replace(self._base, idf=self.idf), scorers)

    def fit(self, held_out: Container[Unit] = (), form: Form = "exact") -> Model:
        """Every scorer. Each step uses those before it."""
        examples = [example for example in self.examples if example.unit not in held_out]
        stories = [one for one in self._collections if one.references and (one.name, "") not in held_out]
        scorers = fit_words([example for example in examples if not example.is_article])
        if days := fit_days(stories):
            scorers[DAY_SCORER] = days
        model = _updated(self.fit_arrival(held_out, form), scorers)
        fitted = _fit_in_a_day(examples, model, form)
        self.choices["in a day"] = fitted.choices
        model = _updated(model, {POOL_SCORER: fitted.sentences, COMMENT_POOL_SCORER: fitted.comments})
        model = _updated(model, _fit_for_recaps(examples, model, form))
        if not self._parser:
            return model
        sample = [example for example in sample_examples(self.examples) if example.unit not in held_out]
        return _updated(model, {PARSE_SCORER: fit_parses(sample, model, self._parser)})


def _fit_in_a_day(examples: Sequence[TrainingExample], model: Model, form: Form) -> Fitted:
    stage = ScoringStage(
        POOL_FEATURES,
        COMMENT_POOL_FEATURES,
        POOL_VOTES,
        sentences=lambda example: example.reading.features(model),
        labels=lambda example: _LABEL_SCALE * example.overlaps,
        comments=lambda example: example.comment_features[1],
    )
    return fit_jointly(examples, stage, form)


def _fit_for_recaps(examples: Sequence[TrainingExample], model: Model, form: Form) -> dict[str, Linear]:
    """Later articles tell what mattered on a day. Learned beside days that have none yet, they count for too little."""
    days = [example for example in examples if example.has_hindsight]
    if not days and RECAP_PREFIX + WORD_SCORER not in model.scorers:
        return {}
    model = _updated(model.for_recaps(), fit_words(days))
    fitted = _fit_in_a_day([one for one in examples if one.has_hindsight or one.is_article], model, form)
    model = _updated(model, {POOL_SCORER: fitted.sentences})
    return {RECAP_PREFIX + name: model.scorer(name) for name in (WORD_SCORER, PAIR_SCORER, POOL_SCORER)}


def _updated(model: Model, scorers: dict[str, Linear]) -> Model:
    """A feature that never varied in the data keeps its old weight."""
    merged = dict(model.scorers)
    for name, new in scorers.items():
        if new.weights:
            old = model.scorer(name)
            merged[name] = Linear(old.weights | new.weights, old.means | new.means, new.bias)
    return replace(model, scorers=dict(sorted(merged.items())))
