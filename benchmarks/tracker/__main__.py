"""Tracking, subject shifts and discovery beside their baselines. docs/internals/results.md has the figures.

python -m benchmarks.tracker DATA [PART...] [--write-network]
"""

import argparse
import time
from collections import Counter
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.tracker import measures
from benchmarks.tracker.subjects import key_paragraphs, measure_shifts, splices, tagged_verdicts
from benchmarks.tracker.tasks import day_published, load_incidents, mixed, retimed, story_of, task_of
from benchmarks.tracker.training import incident_tasks, running_tasks, train_networks
from socialtl.analysis import AnalysedArticle, text_of
from socialtl.evaluation.measures import Rouge, f1_of_means, score_timeline
from socialtl.evaluation.timelines import predict_recaps
from socialtl.lang import terms_of
from socialtl.lang.en.lists import SHIPPED_MODEL
from socialtl.model import TrackerModel
from socialtl.model_file import dump_model, load_model
from socialtl.scoring.sentences.day_features import SentencePool
from socialtl.scoring.sentences.scorer import score_pool
from socialtl.settings import Settings
from socialtl.text.vectors import Idf
from socialtl.timeline.recap import ArticleIndex
from socialtl.tracking.discovery import discover_stories
from socialtl.training.corpus import load_collections

MODEL = load_model(None)
IDF = MODEL.tracker.idf
FOLDS = 3
PARTS = ("long", "recap", "incidents", "baselines", "shifts", "paragraphs", "discover", "speed")


def report(name, tasks, found, each=False):
    figures = measures.measure(tasks, found)
    singly = [f"{t.story.name} {measures.measure([t], [f]).f1:.2f}" for t, f in zip(tasks, found, strict=True) if each]
    show(name, figures, *singly)


def show(name, figures, *more):
    print(f"{name:52} F1 {figures.f1:.3f}  miss {figures.miss:.1%}  false alarms {figures.false_alarm:.3%}", *more)


def report_routing(tasks):
    report("  routing alone", tasks, [{one.id for one in measures.routed(task, IDF)} for task in tasks])


def general_idf(data):
    """From general news alone, so that no story which is scored has shaped it."""
    collections = load_collections([data / "abstracts", data / "comments/usatoday_cnn_tweets"], print)
    return Idf.of((terms_of(text_of(one)) for each in collections for one in each.records if one.text), least=3)


class Benchmark:
    def __init__(self, data):
        self.data = data
        stories, self.feed = load_incidents(data / "tracking/gun_violence/articles.jsonl.gz")
        self.small = [story for story in stories if 3 <= len(story.articles) <= 4]  # for training alone
        self.large = [story for story in stories if len(story.articles) >= 5]
        self.collections = load_collections([data / "timelines/t17"], print)
        self.t17 = list(map(story_of, self.collections))
        self.together = list(map(retimed, self.t17))

    @cached_property
    def people(self):
        """Articles that name their person thrice. Two topics are left out, as they share articles with others."""
        stories = map(story_of, load_collections([self.data / "timelines/entities"], print))
        return [
            replace(story, articles=tuple(one for one in story.articles if one.text.count(surname) >= 3))
            for story in stories
            if (surname := story.name.rpartition("_")[2]) not in ("Rouhani", "Obama")
        ]

    @cached_property
    def networks(self):
        """The judge to ship, and for each story one that was not fitted to it."""
        groups = self.small, self.large, self.t17, self.people
        fold_of = {one.name: n % FOLDS for group in groups for n, one in enumerate(group)}
        tasks = [
            *incident_tasks(self.small + self.large, self.feed),
            *running_tasks(self.t17, starts=12),
            *running_tasks(self.people, starts=2, speed=20),
        ]
        whole, held_out = train_networks(tasks, fold_of, IDF)
        return whole, {name: held_out[fold] for name, fold in fold_of.items()}

    def tracked(self, tasks):
        return [measures.by_tracker(task, IDF, self.networks[1][task.story.name], Settings()) for task in tasks]

    def long_tasks(self, stories, seeds=4):
        return [task_of(story, mixed(stories), seeds) for story in stories]

    def incident_tasks(self, seeds):
        return [task_of(story, self.feed, seeds) for story in self.large]

    def long(self):
        tasks = self.long_tasks(self.t17)
        report("Timeline17, 4 seeds", tasks, self.tracked(tasks), each=True)
        report_routing(tasks)
        keyed = [measures.with_keywords(task, IDF) for task in tasks]
        report("  with keywords", keyed, self.tracked(keyed), each=True)
        perfect = [measures.by_keywords(task) & task.wanted for task in keyed]
        report("  a perfect choice among those with a keyword", tasks, perfect, each=True)
        for seeds in (4, 2):
            tasks = self.long_tasks(self.together, seeds)
            report(f"Timeline17 from one start, {seeds} seeds", tasks, self.tracked(tasks), each=True)

    def incidents(self):
        for seeds in (1, 2, 4):
            tasks = self.incident_tasks(seeds)
            report(f"{len(tasks)} incidents, {seeds} seeds", tasks, self.tracked(tasks))
            report_routing(tasks)

    def baselines(self):
        sets = {f"incidents, {seeds} seeds": self.incident_tasks(seeds) for seeds in (1, 2, 4)}
        for name, tasks in (sets | {"Timeline17": self.long_tasks(self.t17)}).items():
            keyed = [measures.with_keywords(task, IDF) for task in tasks]
            report(f"{name}: keywords", tasks, list(map(measures.by_keywords, keyed)))
            show(f"{name}: centroid", measures.best_centroid(tasks))
            report(f"{name}: full-memory SVM", tasks, [measures.by_full_memory(task, IDF) for task in tasks])
            paper = [measures.by_tracker(task, IDF, MODEL.tracker.network, Settings(window="paper")) for task in tasks]
            report(f"{name}: the paper's rule", tasks, paper)

    def recap(self):
        tasks, rouge, feed = self.long_tasks(self.t17), Rouge.from_folder(self.data / "rouge"), mixed(self.t17)
        tracked = []
        for clean, task, ids in zip(self.collections, tasks, self.tracked(tasks), strict=True):
            judged = {one.id for one in task.feed}
            seeds = [one for one in clean.records if one.id not in judged and day_published(one) >= task.event.start]
            tracked.append(replace(clean, records=(*seeds, *(one for one in feed if one.id in ids))))
        for name, stories in (("clean", self.collections), ("tracked", tracked)):
            recaps = (one for story in stories for one in predict_recaps(story, MODEL, Settings(), False))
            scores = f1_of_means(np.array([score_timeline(days, truth.days, rouge) for _, _, truth, days in recaps]))
            print(f"Recaps from the {name} sets: AR-1, AR-2, Date-F1", scores.round(4))

    def shifts(self):
        sets = {"Timeline17": splices(self.t17, 30, 5, 14), "incidents": splices(self.large, 30, 5, 8)}
        for name, streams in sets.items():
            streams = list(streams)
            for a_day in (1, 3, 8):
                recall, precision = measure_shifts(streams, a_day, MODEL)
                print(f"Spliced {name}, {a_day} a day: recall {recall:.2f}, precision {precision:.2f}")

    def paragraphs(self):
        """On reference days: how well key sentences match the reference, and what that adds to the scorer."""
        rouge, rows = Rouge.from_folder(self.data / "rouge"), []
        for story in self.collections:
            keys, article_index = key_paragraphs(story.articles, MODEL), ArticleIndex(story.articles)
            for day, texts in story.references[0].days.items():
                articles, wanted = article_index.around(day), rouge.unigrams(texts)
                if len(sentences := article_index.candidates(day, articles)) > 1:
                    scores = score_pool(SentencePool(day, sentences, articles, story.keywords, []), MODEL)
                    grams = [rouge.unigrams([one.text]) for one in sentences]
                    match = [2 * (one & wanted).total() / (one.total() + wanted.total()) for one in grams]
                    table = np.array([match, scores, [(one.article.id, one.paragraph) in keys for one in sentences]])
                    rows.append(table - table.mean(axis=1, keepdims=True))
        match, scores, key = np.hstack(rows)
        both = np.column_stack([scores, key])
        both = both @ np.linalg.lstsq(both, match)[0]
        for name, values in (("the key flag", key), ("the scorer", scores), ("their best sum", both)):
            print(f"Correlation of ROUGE-1 with {name}: {np.corrcoef(match, values)[0, 1]:.3f}")

    def discover(self):
        feed, owner = mixed(self.t17), {one.id: story for story in self.t17 for one in story.articles}
        found = discover_stories([AnalysedArticle(one, day_published(one), (), ()) for one in feed], (), (), IDF, 4)
        print(f"{len(found)} stories. The largest:")
        for one in found[: len(self.t17)]:
            (name, size), *_ = Counter(owner[item.article.id].name for item in one.articles).most_common(1)
            task = task_of(next(story for story in self.t17 if story.name == name), feed, 1)
            task = replace(
                task, event=one.event, feed=tuple(a for a in task.feed if day_published(a) >= one.event.start)
            )
            followed = measures.measure([task], self.tracked([task])).f1
            print(f"  {one.event.title}: {size} of {len(one.articles)} are {name}. Followed, F1 {followed:.2f}")

    def speed(self):
        covid = load_collections([self.data / "comments/nyt_covid_2020/articles.jsonl.gz"], print)
        for name, story in (("full texts", self.collections[0]), ("headlines", covid[0])):
            articles, start = story.articles, time.process_time()
            shifts = [one.shift for one in tagged_verdicts(articles, MODEL)]
            each = (time.process_time() - start) / len(articles)
            print(f"Tagged {name}: {each * 1000:.2f} ms an article, a shift in {1 / fmean(shifts):.0f} articles")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    parser.add_argument(
        "--write-network", action="store_true", help="learn the IDF table and the network, and store them"
    )
    options = parser.parse_args()
    if options.write_network:
        IDF = general_idf(options.data)
    benchmark = Benchmark(options.data)
    if options.write_network:
        SHIPPED_MODEL.write_bytes(dump_model(replace(MODEL, tracker=TrackerModel(benchmark.networks[0], IDF))))
    for part in options.parts:
        getattr(benchmark, part)()
