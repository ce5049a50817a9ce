"""Scores recaps and daily entries against reference timelines, and summaries against abstracts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from socialtl.analysis import AnalysedArticle
from socialtl.editorial.rules import Rules
from socialtl.evaluation import baselines, measures
from socialtl.evaluation.baselines import abstract_sentences, cut, lead_sentences
from socialtl.evaluation.measures import MEASURES, Figure, Rouge, f1_of_means, figures, ratio_of, score_timeline
from socialtl.evaluation.rankings import ModelFor, with_abstracts
from socialtl.model import Model
from socialtl.records import Comment
from socialtl.scoring.comments.scorer import analyse_comments
from socialtl.settings import Settings, Variant
from socialtl.text.phrases import count_words
from socialtl.text.vectors import Floats
from socialtl.timeline.compose import compose_day
from socialtl.timeline.day import DayPool, Memory
from socialtl.timeline.memory import PastDay, remember
from socialtl.timeline.prepare import prepare_day
from socialtl.timeline.recap import ArticleIndex, Recapper, RecapRequest
from socialtl.training.corpus import Collection, Reference, TextsByDay, Unit
from socialtl.training.examples import first_close_pool

OURS = "socialtl"
_TERMS = ("coverage", "continuity", "redundancy", "staleness")

PredictedTimeline = tuple[str, Collection, Reference, TextsByDay]  # the system's name comes first

_LEAD = "lead sentences"
_MEASURES = ("ROUGE-2", "ROUGE-SU4")
_ALONE = "no comments"


def ablations(settings: Settings, model: Model, wanted: bool) -> Iterator[tuple[str, Settings, Model]]:
    """Yield our system and, if `wanted`, one without each term. With no comments, Thread and Opt are one system."""
    yield OURS, settings, model
    for term in _TERMS if wanted else ():
        name = "without continuity (Basic)" if term == "continuity" else f"without {term}"
        yield name, settings, replace(model, objective=replace(model.objective, **{term: 0.0}))


def predict_recaps(story: Collection, model: Model, settings: Settings, ablate: bool) -> Iterator[PredictedTimeline]:
    """Yield recaps that are told the reference's first and last day, its number of days and its sentences a day."""
    recapper = Recapper(ArticleIndex(story.articles), story.event, settings, model, Rules())
    for name, own_settings, own_model in ablations(settings, model, ablate):
        for reference in story.references:
            days = reference.days
            request = RecapRequest(len(days), reference.sentences_a_day, min(days), max(days))
            entries = replace(recapper, settings=own_settings, model=own_model).recap(request)
            yield name, story, reference, {entry.day: [one.text for one in entry.sentences] for entry in entries}


def predict_baselines(story: Collection) -> Iterator[PredictedTimeline]:
    prepared = baselines.StorySentences(story)
    for name, scorer in baselines.SCORERS.items() if prepared.sentences else ():
        scores = scorer(prepared)
        for reference in story.references:
            yield name, story, reference, baselines.timeline_from(prepared, scores, reference)


def recap_figures(predictions: Sequence[PredictedTimeline], rouge: Rouge) -> Iterator[Figure]:
    tasks: dict[tuple[str, str], list[object]] = {}
    for system, story, reference, days in predictions:
        tasks.setdefault((story.family, system), []).append(score_timeline(days, reference.days, rouge))
    for (family, system), cases in tasks.items():
        yield from figures("recap", family, system, MEASURES, cases, f1_of_means)


def predict_days(story: Collection, model: Model, settings: Settings, ablate: bool) -> Iterator[PredictedTimeline]:
    """Compose the days that some reference has, in order, each with the memory of those before it."""
    article_index = ArticleIndex(story.articles)
    wanted = sorted({day for reference in story.references for day in reference.days})
    pools = {day: first_close_pool(story, article_index, day) for day in wanted}
    prepared = [prepare_day(pool, settings, model) for pool in pools.values() if pool.own_articles]
    systems: dict[str, TextsByDay] = {}
    for name, own_settings, own_model in ablations(settings, model, ablate):
        memory, systems[name] = Memory(), {}
        for day in prepared:
            entry, _, chosen = compose_day(day, memory, own_settings, own_model)
            memory = remember(memory, PastDay(day.day, chosen, None), own_settings, own_model, day.known_entities())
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


def with_comments(collection: Collection) -> dict[Unit, AnalysedArticle]:
    return {unit: one for unit, one in with_abstracts(collection).items() if unit[1] in collection.threads}


def summary_figures(
    collection: Collection, model_for: ModelFor, settings: Settings, variants: Sequence[Variant], rouge: Rouge
) -> Iterator[Figure]:
    """Yield F1 against the abstract, with comments and without, as in Section 5.2 of Wang et al."""
    scores: dict[str, list[list[float]]] = {}
    for unit, article in with_comments(collection).items():
        model, thread = model_for(unit), collection.threads[unit[1]]
        summaries: dict[str, list[str]] = {
            variant: _summarise(collection, article, thread, settings.model_copy(update={"variant": variant}), model)
            for variant in dict.fromkeys([settings.variant, *variants])
        }
        summaries[_ALONE] = _summarise(collection, article, (), settings, model)
        summaries["lead sentences"] = cut(lead_sentences([article]), len(" ".join(summaries[_ALONE]).split()))
        wanted = [article.article.abstract or ""]
        for system, texts in summaries.items():
            counts = ((grams(texts), grams(wanted)) for grams in (rouge.bigrams, rouge.skip_bigrams))
            scores.setdefault(system, []).append([measures.RougeCounts.of(*pair).f1 for pair in counts])
    for system, cases in scores.items():
        yield from figures("comments", collection.name, system, _MEASURES, cases)
    pairs = list(zip(scores.get(settings.variant, ()), scores.get(_ALONE, ()), strict=True))
    system = f"{settings.variant} / {_ALONE}"
    yield from figures("comments", collection.name, system, _MEASURES, pairs, ratio_of(measures.mean))


def _summarise(
    collection: Collection, article: AnalysedArticle, thread: Sequence[Comment], settings: Settings, model: Model
) -> list[str]:
    # An abstract sums up the whole article, whichever days it tells of.
    undated = replace(
        article, sentences=tuple(replace(one, day=article.day, moved_by=None) for one in article.sentences)
    )
    pool = DayPool(collection.event, article.day, (undated,), tuple(analyse_comments(thread, model)))
    entry = compose_day(prepare_day(pool, settings, model), Memory(), settings, model).entry
    return [sentence.text for sentence in entry.sentences] if entry else []
