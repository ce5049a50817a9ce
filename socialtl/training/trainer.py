"""From collections of data to a model. Whatever the data cannot teach stays as it is in the base model."""

from collections.abc import Collection as Container
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from socialtl.evaluation.corpus import Collection, Unit
from socialtl.scoring import comment_context, comment_features, comments, sentences
from socialtl.scoring.days import DAY_SCORER
from socialtl.scoring.evidence import PAIR_SCORER, WORD_SCORER
from socialtl.scoring.model import RECAP_PREFIX, Linear, Model
from socialtl.scoring.sentence_context import POOL_FEATURES
from socialtl.scoring.sentence_features import ARRIVAL_SCORER, ARTICLE_FEATURES
from socialtl.scoring.sentence_parses import PARSE_SCORER
from socialtl.settings import Settings
from socialtl.text.terms import Idf
from socialtl.training.days import fit_days
from socialtl.training.lessons import Lesson, lessons_of
from socialtl.training.parses import fit_parses, sample_lessons
from socialtl.training.scorers import Fitted, Form, Stage, fit_jointly
from socialtl.training.words import fit_words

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
    def lessons(self) -> list[Lesson]:
        return [lesson for collection in self._collections for lesson in lessons_of(collection, self.idf)]

    def fit_arrival(self, held_out: Container[Unit] = (), form: Form = "exact") -> Model:
        """Only the scorers that work on one record."""
        stage = Stage(
            ARTICLE_FEATURES,
            comment_features.ARRIVAL_FEATURES,
            comment_features.ARRIVAL_VOTES,
            sentences=lambda lesson: lesson.article_features,
            labels=lambda lesson: lesson.recalls,
            comments=lambda lesson: lesson.comment_features[0],
        )
        fitted = fit_jointly([one for one in self.lessons if one.is_article and one.unit not in held_out], stage, form)
        self.choices["on arrival"] = fitted.choices
        scorers = {ARRIVAL_SCORER: fitted.sentences, comments.ARRIVAL_SCORER: fitted.comments}
        return _updated(replace(self._base, idf=self.idf), scorers)

    def fit(self, held_out: Container[Unit] = (), form: Form = "exact") -> Model:
        """Every scorer. Each step uses those before it."""
        lessons = [lesson for lesson in self.lessons if lesson.unit not in held_out]
        stories = [one for one in self._collections if one.references and (one.name, "") not in held_out]
        scorers = fit_words([lesson for lesson in lessons if not lesson.is_article])
        if days := fit_days(stories):
            scorers[DAY_SCORER] = days
        model = _updated(self.fit_arrival(held_out, form), scorers)
        fitted = _fit_in_a_day(lessons, model, form)
        self.choices["in a day"] = fitted.choices
        model = _updated(model, {sentences.POOL_SCORER: fitted.sentences, comments.POOL_SCORER: fitted.comments})
        model = _updated(model, _fit_for_recaps(lessons, model, form))
        if not self._parser:
            return model
        sample = [lesson for lesson in sample_lessons(self.lessons) if lesson.unit not in held_out]
        return _updated(model, {PARSE_SCORER: fit_parses(sample, model, self._parser)})


def _fit_in_a_day(lessons: Sequence[Lesson], model: Model, form: Form) -> Fitted:
    stage = Stage(
        POOL_FEATURES,
        comment_context.POOL_FEATURES,
        comment_context.POOL_VOTES,
        sentences=lambda lesson: lesson.reading.features(model),
        labels=lambda lesson: _LABEL_SCALE * lesson.overlaps,
        comments=lambda lesson: lesson.comment_features[1],
    )
    return fit_jointly(lessons, stage, form)


def _fit_for_recaps(lessons: Sequence[Lesson], model: Model, form: Form) -> dict[str, Linear]:
    """Later articles tell what mattered on a day. Learned beside days that have none yet, they count for too little."""
    days = [lesson for lesson in lessons if lesson.has_hindsight]
    if not days and RECAP_PREFIX + WORD_SCORER not in model.scorers:
        return {}
    model = _updated(model.for_recaps(), fit_words(days))
    fitted = _fit_in_a_day([one for one in lessons if one.has_hindsight or one.is_article], model, form)
    model = _updated(model, {sentences.POOL_SCORER: fitted.sentences})
    return {RECAP_PREFIX + name: model.scorer(name) for name in (WORD_SCORER, PAIR_SCORER, sentences.POOL_SCORER)}


def _updated(model: Model, scorers: dict[str, Linear]) -> Model:
    """A feature that never varied in the data keeps its old weight."""
    merged = dict(model.scorers)
    for name, new in scorers.items():
        if new.weights:
            old = model.scorer(name)
            merged[name] = Linear(old.weights | new.weights, old.means | new.means, new.bias)
    return replace(model, scorers=dict(sorted(merged.items())))
