"""Section 5.2 of Wang et al.: do comments make the summary better? Each article, with its comments, is one day."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from socialtl.analysis import AnalysedArticle
from socialtl.evaluation.baselines import cut, lead_sentences
from socialtl.evaluation.measures import Figure, Rouge, RougeCounts, figures, mean, ratio_of
from socialtl.evaluation.rankings import with_abstracts
from socialtl.evaluation.timelines import ModelFor
from socialtl.model import Model
from socialtl.records import Comment
from socialtl.scoring.comments.scorer import analyse_comments
from socialtl.settings import Settings, Variant
from socialtl.timeline.compose import compose_day
from socialtl.timeline.day import DayPool, Memory
from socialtl.timeline.prepare import prepare_day
from socialtl.training.corpus import Collection, Unit

_MEASURES = ("ROUGE-2", "ROUGE-SU4")
_ALONE = "no comments"


def with_comments(collection: Collection) -> dict[Unit, AnalysedArticle]:
    return {unit: one for unit, one in with_abstracts(collection).items() if unit[1] in collection.threads}


def summary_figures(
    collection: Collection, model_for: ModelFor, settings: Settings, variants: Sequence[Variant], rouge: Rouge
) -> Iterator[Figure]:
    """F1 against the abstract. With comments, Basic and Thread feel them through the social features alone."""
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
            row = [RougeCounts.of(grams(texts), grams(wanted)).f1 for grams in (rouge.bigrams, rouge.skip_bigrams)]
            scores.setdefault(system, []).append(row)
    for system, cases in scores.items():
        yield from figures("comments", collection.name, system, _MEASURES, cases)
    pairs = list(zip(scores.get(settings.variant, ()), scores.get(_ALONE, ()), strict=True))
    yield from figures("comments", collection.name, f"{settings.variant} / {_ALONE}", _MEASURES, pairs, ratio_of(mean))


def _summarise(
    collection: Collection, article: AnalysedArticle, thread: Sequence[Comment], settings: Settings, model: Model
) -> list[str]:
    # An abstract sums up the whole article, whichever days it tells of.
    undated = replace(article, sentences=tuple(replace(one, day=article.day) for one in article.sentences))
    pool = DayPool(collection.event, article.day, (undated,), tuple(analyse_comments(thread, model)))
    entry = compose_day(prepare_day(pool, settings, model), Memory(), settings, model).entry
    return [sentence.text for sentence in entry.sentences] if entry else []
