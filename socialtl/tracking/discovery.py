"""Finds running stories that no event follows, and gives each a definition that is ready to follow."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import connected_components

from socialtl.analysis import AnalysedArticle, text_of
from socialtl.records import Event
from socialtl.text.vectors import Idf, Integers, unit_rows, vocabulary_of
from socialtl.tracking.labels import Spellings
from socialtl.tracking.vectors import ArticleVector, vectorise_article

SEEDS = 4
KEYWORDS = 3
LEAST_PRECISION = 0.7  # of the articles that hold a keyword, the share that is of the story
LEAST_RECALL = 0.3
_SEED_CHARACTERS = 10_000
_TOP_TERMS = 12

ROUNDS = (0.6, 0.5, 0.5, 0.45, 0.45, 0.45, 0.45, 0.45)  # the least cosine in each
LARGE, PULL = 12, 0.55  # a large group is a running story: it takes in groups a third of its size at this share of that
LONGEST_GAP = 30  # days
GROUP_TERMS = 30
_BLOCK = 500


@dataclass(frozen=True)
class Discovery:
    event: Event
    articles: tuple[AnalysedArticle, ...]
    seed_ids: tuple[str, ...]


def discover_stories(
    articles: Sequence[AnalysedArticle], followed: Collection[str], taken_ids: Collection[str], idf: Idf, least: int
) -> list[Discovery]:
    """Return groups of `least` different texts or more, largest first, unless they are mostly `followed`."""
    ordered = sorted(articles, key=lambda one: (one.day, one.article.id))
    distinct: dict[ArticleVector, AnalysedArticle] = {}
    for one in ordered:
        if (vector := vectorise_article(one.article, idf)).terms:
            distinct.setdefault(vector, one)
    if not distinct:
        return []
    pool = _Corpus(list(distinct.values()), *vector_matrix(list(distinct)))
    groups = group_articles(pool.matrix, np.array([one.day.toordinal() for one in pool.articles]))
    by_group = np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1])
    found: list[Discovery] = []
    ids = set(taken_ids)
    for rows in sorted(by_group, key=len, reverse=True):
        if len(rows) >= least and 2 * sum(pool.articles[row].article.id in followed for row in rows) < len(rows):
            found.append(pool.describe(rows, ids))
            ids.add(found[-1].event.id)
    return found


class _Corpus:
    def __init__(self, articles: list[AnalysedArticle], matrix: csr_array, terms: list[str]) -> None:
        self.articles, self.matrix, self._terms = articles, matrix, terms
        self._holders = np.bincount(matrix.indices)

    def describe(self, rows: Integers, taken_ids: Collection[str]) -> Discovery:
        own = self.matrix[rows]
        holders = np.bincount(own.indices, minlength=len(self._terms))
        precision = holders / self._holders
        centre = unit_rows(own.sum(axis=0) * precision)
        typicality = own @ centre
        # The most typical article of each stretch of the story, so that the seeds cover its drift.
        stretches = np.array_split(np.arange(len(rows)), min(SEEDS, len(rows)))
        seeds = [self.articles[rows[part[typicality[part].argmax()]]].article for part in stretches]
        texts = tuple(text_of(seed)[:_SEED_CHARACTERS] for seed in seeds)
        spellings = Spellings(texts)
        heaviest = np.argsort(-centre, kind="stable")[:_TOP_TERMS]
        top = [column for column in heaviest if self._terms[column] in spellings.words]
        label = spellings.label({self._terms[column]: centre[column] for column in top})
        telling = [one for one in top if precision[one] >= LEAST_PRECISION and holders[one] >= LEAST_RECALL * len(rows)]
        keywords = tuple(dict.fromkeys(spellings.words[self._terms[one]] for one in telling or top[:1]))[:KEYWORDS]
        start = self.articles[rows[0]].day
        event = Event(id=_free_id(label, taken_ids), title=label or None, keywords=keywords, seeds=texts, start=start)
        return Discovery(event, tuple(self.articles[row] for row in rows), tuple(seed.id for seed in seeds))


def _free_id(label: str, taken: Collection[str]) -> str:
    stem = "-".join(re.findall(r"[^\W_]+", label.lower())[:3]) or "story"
    return next(name for number in count(1) if (name := f"{stem}-{number}".removesuffix("-1")) not in taken)


def vector_matrix(vectors: Sequence[ArticleVector]) -> tuple[csr_array, list[str]]:
    """Return a row for each vector, and the term of each column."""
    vocabulary = vocabulary_of([vector.terms for vector in vectors])
    columns = [vocabulary[term] for vector in vectors for term in vector.terms]
    ends = np.cumsum([0, *(len(vector.terms) for vector in vectors)])
    weights = np.concatenate([vector.topic for vector in vectors]).astype(float)
    return csr_array((weights, columns, ends), shape=(len(vectors), len(vocabulary))), list(vocabulary)


def group_articles(matrix: csr_array, days: Integers) -> Integers:
    """Return the number of each row's group. The rows are in order of time, and so the groups are too."""
    groups = np.arange(len(days))
    for least in ROUNDS:
        count = groups.max() + 1
        membership = csr_array((np.ones(len(days)), (groups, np.arange(len(days)))))
        first, last = np.full(count, days.max()), np.full(count, days.min())
        np.minimum.at(first, groups, days)
        np.maximum.at(last, groups, days)
        targets = _targets(_heaviest(membership @ matrix), np.bincount(groups), first, last, least)
        links = csr_array((np.ones(count), (np.arange(count), targets)), shape=(count, count))
        groups = connected_components(links, directed=False)[1][groups]
    return groups


def _heaviest(sums: csr_array) -> csr_array:
    """Return each row's heaviest terms, at unit length. A whole centroid would be mostly the words of its genre."""
    rows = np.repeat(np.arange(sums.shape[0]), np.diff(sums.indptr))
    ranks = np.arange(sums.nnz) - sums.indptr[rows]
    sums.data[np.lexsort((-sums.data, rows))[ranks >= GROUP_TERMS]] = 0
    sums.eliminate_zeros()
    return csr_array(diags_array(1 / np.sqrt(sums.power(2).sum(axis=1))) @ sums)


def _targets(vectors: csr_array, sizes: Integers, first: Integers, last: Integers, least: float) -> Integers:
    targets = np.arange(len(sizes))
    standing = sizes * len(sizes) - targets  # the larger group, and then the earlier
    for start in range(0, len(sizes), _BLOCK):
        block = slice(start, start + _BLOCK)
        near = np.flatnonzero((first <= last[block].max() + LONGEST_GAP) & (last >= first[block].min() - LONGEST_GAP))
        pairs = (vectors[block] @ vectors[near].T).tocoo()
        own, other = sizes[pairs.row + start], sizes[near[pairs.col]]
        alike = np.flatnonzero(pairs.data >= least * np.where(other >= np.maximum(LARGE, 3 * own), PULL, 1))
        alike = alike[np.argsort(pairs.data[alike], kind="stable")]
        for row, column in zip((pairs.row[alike] + start).tolist(), near[pairs.col[alike]].tolist(), strict=True):
            gap = max(first[row] - last[column], first[column] - last[row])
            if standing[column] > standing[row] and gap <= LONGEST_GAP:
                targets[row] = column
    return targets
