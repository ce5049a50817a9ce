"""The tracker beside its baselines, measured end to end through routing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from benchmarks.tracker.tasks import Task, by_day
from socialtl.analysis import text_of
from socialtl.lang.en.terms import terms_of
from socialtl.model import Network, TrackerModel
from socialtl.records import Article
from socialtl.settings import Settings
from socialtl.text.phrases import KeywordIndex
from socialtl.text.vectors import Idf, tfidf_matrix, unit_rows
from socialtl.tracking.classifier import ClassifierInput, Prediction, learn
from socialtl.tracking.labels import Spellings
from socialtl.tracking.matcher import SeedIndex, vectorise_seeds
from socialtl.tracking.state import sample_evenly
from socialtl.tracking.svm import hardest_negatives, train_svm
from socialtl.tracking.tracker import classifier_for, start_tracking
from socialtl.tracking.vectors import ArticleVector, VectorSpace, signature_of, vectorise_article

System = Callable[[Task], set[str]]
CENTROID_THRESHOLDS = (0.05, 0.075, 0.1, 0.125, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4)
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
    classifier, model = classifier_for(settings), TrackerModel(network, idf)
    state, holders = start_tracking(task.event, idf), by_keywords(task)
    for day, articles in by_day(routed(task, idf)):
        state = state.on(day)
        cases = [ClassifierInput(vectorise_article(article, idf), article.id in holders) for article in articles]
        ruled = classifier.predict_day(state, day, cases, task.event.keywords, model)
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
    index = KeywordIndex({task.event.id: task.event.keywords})
    return {article.id for article in task.feed if index.match(text_of(article))} if task.event.keywords else set()


def best_centroid(tasks: Sequence[Task], idf: Idf) -> Figures:
    """Cosine with the seeds' TF-IDF centroid, at the threshold that suits these very tasks best."""
    articles = {article.id: article for task in tasks for article in task.feed}
    texts = [terms_of(text_of(article)) for article in articles.values()]
    matrix = tfidf_matrix([*texts, *(terms_of(seed) for task in tasks for seed in task.event.seeds)], idf)
    vectors, seeds = matrix[: len(texts)], matrix[len(texts) :]
    scores, end = [], 0
    for task in tasks:
        start, end = end, end + len(task.event.seeds)
        cosines = dict(zip(articles, vectors @ unit_rows(seeds[start:end].sum(axis=0)), strict=True))
        scores.append({article.id: cosines[article.id] for article in task.feed})
    trials = ([{name for name, value in one.items() if value >= bar} for one in scores] for bar in CENTROID_THRESHOLDS)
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
