"""The tracker beside its baselines, measured end to end through routing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import product
from statistics import fmean

import numpy as np

from benchmarks.tracker.tasks import Task, by_day, day_published
from socialtl.analysis import analyse_article, text_of
from socialtl.lang.en.terms import terms_of
from socialtl.model import Network, TrackerModel
from socialtl.model_file import load_model
from socialtl.records import Article
from socialtl.settings import Settings
from socialtl.text.vectors import Idf, tfidf_matrix, unit_rows
from socialtl.tracking.classifier import ClassifierInput, Prediction, TrackedDay, learn
from socialtl.tracking.labels import Spellings
from socialtl.tracking.matcher import SeedIndex, vectorise_seeds
from socialtl.tracking.state import sample_evenly
from socialtl.tracking.svm import hardest_negatives, train_svm
from socialtl.tracking.tracker import (
    TrackerCandidate,
    case_of,
    classifier_for,
    keyword_use,
    keywords_of,
    start_tracking,
)
from socialtl.tracking.vectors import ArticleVector, VectorSpace, signature_of, vectorise_article

System = Callable[[Task], set[str]]
CENTROID_THRESHOLDS = (0.05, 0.075, 0.1, 0.125, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4)
CENTROID_RISES = (0, 0.005, 0.01, 0.02, 0.03, 0.04, 0.06)  # for each step in the log of the days
_MOST_POSITIVES, _MOST_NEGATIVES = 64, 32


@dataclass(frozen=True)
class Figures:
    """Means over tasks. A false alarm is a share of the articles that are not the story's."""

    f1: float
    miss: float
    false_alarm: float


def measure(tasks: Sequence[Task], found: Sequence[set[str]]) -> Figures:
    pairs = list(zip(tasks, found, strict=True))
    return Figures(
        fmean(2 * len(ids & task.wanted) / (len(ids) + len(task.wanted)) for task, ids in pairs),
        fmean(len(task.wanted - ids) / len(task.wanted) for task, ids in pairs),
        fmean(len(ids - task.wanted) / max(len(task.feed) - len(task.wanted), 1) for task, ids in pairs),
    )


def routed(task: Task, idf: Idf) -> list[Article]:
    index, holders = SeedIndex([task.event], idf), by_keywords(task)
    return [article for article in task.feed if article.id in holders or index.match(article)]


def predictions(task: Task, idf: Idf, network: Network, settings: Settings) -> Iterator[tuple[Article, Prediction]]:
    """The tracker's fold without subjects, which have no bearing on what is accepted."""
    classifier, model, encoder = classifier_for(settings), TrackerModel(network, idf), load_model().encoder(settings)
    state, holders, keywords = start_tracking(task.event, idf), by_keywords(task), keywords_of(task.event)

    def case(article: Article, day: date) -> ClassifierInput:
        if article.id not in holders:
            return ClassifierInput(vectorise_article(article, idf))
        analysed = analyse_article(article, day)
        return case_of(TrackerCandidate(analysed, keyword_use(analysed, keywords), None), keywords, idf)

    for day, articles in by_day(routed(task, idf)):
        state = state.on(day)
        cases = [case(one, day) for one in articles]
        ruled = classifier.predict_day(state, TrackedDay(day, task.event.keywords, model, encoder), cases)
        state = learn(state, day, list(zip(cases, ruled, strict=True)))
        yield from zip(articles, ruled, strict=True)


def by_tracker(task: Task, idf: Idf, network: Network, settings: Settings) -> set[str]:
    return {article.id for article, prediction in predictions(task, idf, network, settings) if prediction.accepted}


def with_keywords(task: Task, idf: Idf) -> Task:
    """The story's own keywords, or else the heaviest word of its seeds."""
    keywords = task.story.keywords
    if not keywords:
        words, weights = Spellings(task.event.seeds).words, signature_of(vectorise_seeds(task.event, idf))
        keywords = (words[max(sorted(words), key=lambda term: weights.get(term, 0.0))],)
    return replace(task, event=replace(task.event, keywords=keywords))


def by_keywords(task: Task) -> set[str]:
    index = keywords_of(task.event)
    return {article.id for article in task.feed if index.match(text_of(article))} if task.event.keywords else set()


def best_centroid(tasks: Sequence[Task]) -> Figures:
    """Cosine with the seeds' centroid, under the whole feed's IDF, against a threshold that rises with the days.

    The threshold and its rise are those that suit these very tasks best.
    """
    articles = {article.id: article for task in tasks for article in task.feed}
    texts = [terms_of(text_of(article)) for article in articles.values()]
    matrix = tfidf_matrix([*texts, *(terms_of(seed) for task in tasks for seed in task.event.seeds)], Idf.of(texts))
    vectors, seeds, rows = matrix[: len(texts)], matrix[len(texts) :], {name: row for row, name in enumerate(articles)}
    measured, end = [], 0
    for task in tasks:
        start, end = end, end + len(task.event.seeds)
        cosines = (vectors @ unit_rows(seeds[start:end].sum(axis=0)))[[rows[one.id] for one in task.feed]]
        ages = np.log1p([(day_published(one) - task.event.start).days for one in task.feed])
        measured.append((np.array([one.id for one in task.feed]), cosines, ages))
    trials = (
        [set(ids[cosines >= bar + rise * ages].tolist()) for ids, cosines, ages in measured]
        for bar, rise in product(CENTROID_THRESHOLDS, CENTROID_RISES)
    )
    return max((measure(tasks, found) for found in trials), key=lambda figures: figures.f1)


def by_full_memory(task: Task, idf: Idf) -> set[str]:
    """The paper's rival: an SVM on an even sample of all positives so far, and the hardest recent negatives."""
    positives, found = list(vectorise_seeds(task.event, idf)), set()
    negatives: list[ArticleVector] = []
    for _, articles in by_day(routed(task, idf)):
        sample = sample_evenly(positives, _MOST_POSITIVES)
        examples = [*sample, *negatives[-_MOST_NEGATIVES:]]
        space, own = VectorSpace(examples), list(range(len(sample)))
        gram = space.detail @ space.detail.T
        svm = train_svm(gram, own, hardest_negatives(gram, own, list(range(len(own), len(examples)))))
        for article in articles:
            vector = vectorise_article(article, idf)
            if svm.margin(space.cosines(vector)) > 0:
                positives.append(vector)
                found.add(article.id)
            else:
                negatives.append(vector)
    return found
