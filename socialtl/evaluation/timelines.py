"""Scores recaps and daily entries against reference timelines, by the field's protocol."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from socialtl.editorial.rules import Rules
from socialtl.evaluation.baselines import (
    SCORERS,
    StorySentences,
    abstract_sentences,
    cut,
    lead_sentences,
    timeline_from,
)
from socialtl.evaluation.measures import MEASURES, Figure, Rouge, f1_of_means, figures, ratio_of, score_timeline
from socialtl.model import Model
from socialtl.settings import Settings
from socialtl.text.phrases import count_words
from socialtl.text.vectors import Floats
from socialtl.timeline.compose import compose_day, remember
from socialtl.timeline.day import Memory
from socialtl.timeline.prepare import prepare_day
from socialtl.timeline.recap import ArticleIndex, Recapper, RecapRequest
from socialtl.training.corpus import Collection, Reference, TextsByDay, Unit
from socialtl.training.examples import first_close_pool

ModelFor = Callable[[Unit], Model]  # gives a model that never saw the unit

OURS = "socialtl"
_TERMS = ("coverage", "continuity", "redundancy", "staleness")


PredictedTimeline = tuple[str, Collection, Reference, TextsByDay]  # the system's name comes first


_LEAD = "lead sentences"


def ablations(settings: Settings, model: Model, wanted: bool) -> Iterator[tuple[str, Settings, Model]]:
    """For stories with no comments, where Thread and the Opt variants are one system."""
    yield OURS, settings, model
    for term in _TERMS if wanted else ():
        name = "without continuity (Basic)" if term == "continuity" else f"without {term}"
        yield name, settings, replace(model, objective=replace(model.objective, **{term: 0.0}))


def predict_recaps(
    story: Collection, model_for: ModelFor, settings: Settings, with_ablations: bool
) -> Iterator[PredictedTimeline]:
    """Each system is told the reference's first and last day, its number of days and its sentences a day."""
    model = model_for((story.name, ""))
    recapper = Recapper(ArticleIndex(story.articles), story.event, settings, model, Rules())
    for name, own_settings, own_model in ablations(settings, model, with_ablations):
        for reference in story.references:
            request = RecapRequest(
                len(reference.days), reference.sentences_a_day, min(reference.days), max(reference.days)
            )
            entries = replace(recapper, settings=own_settings, model=own_model).recap(request)
            yield name, story, reference, {entry.day: [one.text for one in entry.sentences] for entry in entries}


def predict_baselines(story: Collection) -> Iterator[PredictedTimeline]:
    prepared = StorySentences(story)
    for name, scorer in SCORERS.items() if prepared.sentences else ():
        scores = scorer(prepared)
        for reference in story.references:
            yield name, story, reference, timeline_from(prepared, scores, reference)


def recap_figures(predictions: Sequence[PredictedTimeline], rouge: Rouge) -> Iterator[Figure]:
    tasks: dict[tuple[str, str], list[object]] = {}
    for system, story, reference, days in predictions:
        tasks.setdefault((story.family, system), []).append(score_timeline(days, reference.days, rouge))
    for (family, system), cases in tasks.items():
        yield from figures("recap", family, system, MEASURES, cases, f1_of_means)


def predict_days(
    story: Collection, model_for: ModelFor, settings: Settings, with_ablations: bool
) -> Iterator[PredictedTimeline]:
    """The days that some reference has are composed in order, each with the memory of those before it."""
    model, article_index = model_for((story.name, "")), ArticleIndex(story.articles)
    wanted = sorted({day for reference in story.references for day in reference.days})
    pools = {day: first_close_pool(story, article_index, day) for day in wanted}
    prepared = [prepare_day(pool, settings, model) for pool in pools.values() if pool.own_articles]
    systems: dict[str, TextsByDay] = {}
    for name, own_settings, own_model in ablations(settings, model, with_ablations):
        memory, systems[name] = Memory(), {}
        for day in prepared:
            entry = compose_day(day, memory, own_settings, own_model).entry
            memory = remember(memory, entry, day.keywords, own_settings, day.known_entities())
            if entry:
                systems[name][entry.day] = [sentence.text for sentence in entry.sentences]
    for name, baseline in ((_LEAD, lead_sentences), ("Abstract", abstract_sentences)):
        lengths = {day: count_words(" ".join(texts)) for day, texts in systems[OURS].items()}
        systems[name] = {day: cut(baseline(pools[day].own_articles), words) for day, words in lengths.items()}
    for name, days in systems.items():
        for reference in story.references:
            yield name, story, reference, {day: texts for day, texts in days.items() if day in reference.days}


def daily_figures(predictions: Sequence[PredictedTimeline], rouge: Rouge) -> Iterator[Figure]:
    tasks: dict[str, dict[str, list[Floats]]] = {}
    for system, story, reference, days in predictions:
        scores = score_timeline(days, reference.days, rouge)[:2]
        tasks.setdefault(story.family, {}).setdefault(system, []).append(scores)
    for family, systems in tasks.items():
        for system, cases in systems.items():
            yield from figures("daily", family, system, MEASURES[:2], cases, f1_of_means)
        pairs = list(zip(systems[OURS], systems[_LEAD], strict=True))
        yield from figures("daily", family, f"{OURS} / {_LEAD}", MEASURES[:2], pairs, ratio_of(f1_of_means))
