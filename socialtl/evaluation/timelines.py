"""Recaps against reference timelines, by the field's protocol."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from socialtl.evaluation import baselines
from socialtl.evaluation.alignment import MEASURES, f1_of_means, score_timeline
from socialtl.evaluation.corpus import Collection, Days, Reference
from socialtl.evaluation.figures import Figure, figures
from socialtl.evaluation.rouge import Rouge
from socialtl.evaluation.systems import ModelFor, ablations
from socialtl.settings import Settings
from socialtl.timeline.hindsight import Archive
from socialtl.timeline.recap import Recapper, Request
from socialtl.timeline.rules import Rules

Prediction = tuple[str, Collection, Reference, Days]  # the system's name comes first


def predict_recaps(
    story: Collection, model_for: ModelFor, settings: Settings, with_ablations: bool
) -> Iterator[Prediction]:
    """Each system is told the reference's first and last day, its number of days and its sentences a day."""
    model = model_for((story.name, ""))
    recapper = Recapper(Archive(story.articles), story.event, settings, model, Rules())
    for name, own_settings, own_model in ablations(settings, model, with_ablations):
        for reference in story.references:
            request = Request(len(reference.days), reference.sentences_a_day, min(reference.days), max(reference.days))
            entries = replace(recapper, settings=own_settings, model=own_model).recap(request)
            yield name, story, reference, {entry.day: [one.text for one in entry.sentences] for entry in entries}


def predict_baselines(story: Collection) -> Iterator[Prediction]:
    prepared = baselines.Story(story)
    for name, scorer in baselines.SCORERS.items() if prepared.sentences else ():
        scores = scorer(prepared)
        for reference in story.references:
            yield name, story, reference, baselines.timeline_from(prepared, scores, reference)


def recap_figures(predictions: Sequence[Prediction], rouge: Rouge) -> Iterator[Figure]:
    tasks: dict[tuple[str, str], list[object]] = {}
    for system, story, reference, days in predictions:
        tasks.setdefault((story.family, system), []).append(score_timeline(days, reference.days, rouge))
    for (family, system), cases in tasks.items():
        yield from figures("recap", family, system, MEASURES, cases, f1_of_means)
