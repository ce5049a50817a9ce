"""Running stories that no event follows, each as a definition that is ready to follow."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from socialtl.records.control import Event
from socialtl.text.analysis import AnalysedArticle
from socialtl.text.terms import Idf
from socialtl.tracking.clustering import Numbers, group_articles, sketch_matrix
from socialtl.tracking.labels import Spellings
from socialtl.tracking.sketch import Sketch, normalised, sketch_article, text_of

SEEDS = 4
KEYWORDS = 3
LEAST_PRECISION = 0.7  # of the articles that hold a keyword, the share that is of the story
LEAST_RECALL = 0.3
_SEED_CHARACTERS = 10_000
_TOP_TERMS = 12


@dataclass(frozen=True)
class Discovery:
    event: Event
    articles: tuple[AnalysedArticle, ...]
    seed_ids: tuple[str, ...]


def discover_stories(
    articles: Sequence[AnalysedArticle], followed: Collection[str], taken_ids: Collection[str], idf: Idf, least: int
) -> list[Discovery]:
    """Groups of `least` different texts or more, largest first. A group that is mostly `followed` is left out."""
    ordered = sorted(articles, key=lambda one: (one.day, one.article.id))
    distinct: dict[Sketch, AnalysedArticle] = {}
    for one in ordered:
        if (sketch := sketch_article(one.article, idf)).terms:
            distinct.setdefault(sketch, one)
    if not distinct:
        return []
    pool = _Pool(list(distinct.values()), *sketch_matrix(list(distinct)))
    groups = group_articles(pool.matrix, np.array([one.day.toordinal() for one in pool.articles]))
    by_group = np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1])
    found: list[Discovery] = []
    ids = set(taken_ids)
    for rows in sorted(by_group, key=len, reverse=True):
        if len(rows) >= least and 2 * sum(pool.articles[row].article.id in followed for row in rows) < len(rows):
            found.append(pool.describe(rows, ids))
            ids.add(found[-1].event.id)
    return found


class _Pool:
    def __init__(self, articles: list[AnalysedArticle], matrix: csr_array, terms: list[str]) -> None:
        self.articles, self.matrix, self._terms = articles, matrix, terms
        self._holders = np.bincount(matrix.indices)

    def describe(self, rows: Numbers, taken_ids: Collection[str]) -> Discovery:
        own = self.matrix[rows]
        holders = np.bincount(own.indices, minlength=len(self._terms))
        precision = holders / self._holders
        centre = normalised(own.sum(axis=0) * precision)
        typicality = own @ centre
        # The most typical article of each stretch of the story, so that the seeds cover its drift.
        stretches = np.array_split(np.arange(len(rows)), min(SEEDS, len(rows)))
        seeds = [self.articles[rows[part[typicality[part].argmax()]]].article for part in stretches]
        texts = tuple(text_of(seed)[:_SEED_CHARACTERS] for seed in seeds)
        spellings = Spellings(texts)
        top = [
            column
            for column in np.argsort(-centre, kind="stable")[:_TOP_TERMS]
            if self._terms[column] in spellings.words
        ]
        label = spellings.label({self._terms[column]: centre[column] for column in top})
        telling = [one for one in top if precision[one] >= LEAST_PRECISION and holders[one] >= LEAST_RECALL * len(rows)]
        keywords = dict.fromkeys(spellings.words[self._terms[column]] for column in telling or top[:1])
        event = Event(
            id=_free_id(label, taken_ids),
            title=label or None,
            keywords=tuple(keywords)[:KEYWORDS],
            seeds=texts,
            start=self.articles[rows[0]].day,
        )
        return Discovery(event, tuple(self.articles[row] for row in rows), tuple(seed.id for seed in seeds))


def _free_id(label: str, taken: Collection[str]) -> str:
    stem = "-".join(re.findall(r"[^\W_]+", label.lower())[:3]) or "story"
    return next(name for number in count(1) if (name := f"{stem}-{number}".removesuffix("-1")) not in taken)
