"""What a day's news is measured against: what other articles open with, and what readers have begun to say."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from itertools import chain, groupby, pairwise
from math import exp, fsum, log1p, sqrt
from typing import NamedTuple
from zlib import crc32

import numpy as np

from socialtl.analysis import AnalysedArticle, Sentence
from socialtl.text.encoder import Encoder
from socialtl.text.phrases import Terms
from socialtl.text.vectors import Floats, dot_rows, unit_rows

_MOST_OPENINGS = 200  # of one day
_CENTRING = 0.7  # the share of the story's mean that is taken off, since all its texts have that in common
_PRIOR_OPENINGS = 6  # a few articles say little about the story's mean
_CROWD, _ISOLATED = 40, 0.24  # among this many openings, a text of the story is at least this near to them
_MATCH, _SHARPNESS = 0.45, 15  # two centred vectors with this cosine are as likely as not to tell the same news
_READ_TERMS, _OPENING_TERMS = 400, 60  # of an article
SAMPLED_COMMENTS = 400
FEWEST_COMMENTS = 10


class Echo(NamedTuple):
    """How a text compares with the openings of the day's other articles, and of the days before."""

    outlets: float  # the log of how many open with its news
    nearest: float
    told_before: float
    nearest_before: float


def opening_of(article: AnalysedArticle) -> Sentence | None:
    return next((one for one in article.sentences if one.standalone), next(iter(article.sentences), None))


class Openings:
    def __init__(self, day: date, articles: Sequence[AnalysedArticle], encoder: Encoder) -> None:
        """Encode the openings of the articles, which are sorted by day. Those published after the day do not count."""
        found = (opening for one in articles if one.day <= day and (opening := opening_of(one)))
        days = [list(own) for _, own in groupby(found, key=lambda one: one.published)]
        openings = [one for own in days for one in _steady_sample(own)]
        vectors = encoder.encode(one.text for one in openings)
        self.mean: Floats = vectors.sum(axis=0) / (len(openings) + _PRIOR_OPENINGS)
        self.today = [one for one in openings if one.published == day]
        self.earlier = len(openings) - len(self.today)
        self._earlier_mean = vectors[: self.earlier].sum(axis=0) / (self.earlier + _PRIOR_OPENINGS)
        self._vectors = self.centred(vectors)
        self.vectors_today = self._vectors[self.earlier :]
        self._ids = np.array([one.article.id for one in self.today], object)
        outlets = [one.article.source or f"\n{one.article.id}" for one in self.today]
        self._outlets = np.unique(np.array(outlets, object), return_inverse=True)[1]
        self._encoder, self._echoes = encoder, dict[Sentence, Echo]()

    def centred(self, vectors: Floats) -> Floats:
        return unit_rows(vectors - _CENTRING * self.mean)

    def beyond_story(self, vectors: Floats) -> Floats:
        """Centre on the earlier days alone, so that news which fills this day is not taken for the story's theme."""
        return unit_rows(vectors - _CENTRING * self._earlier_mean)

    def echo(self, sentence: Sentence) -> Echo:
        if sentence not in self._echoes:
            self._echoes[sentence] = self._echo(self._encoder.vector(sentence.text), sentence.article.id)
        return self._echoes[sentence]

    def _echo(self, vector: Floats, article_id: str) -> Echo:
        cosines = dot_rows(self._vectors, self.centred(vector))
        before, today = cosines[: self.earlier], np.where(self._ids == article_id, -1, cosines[self.earlier :])
        by_outlet = np.bincount(self._outlets, _matches(today))
        outlets = np.minimum(by_outlet, np.sqrt(by_outlet)).sum()  # one outlet's four reports count as two outlets'
        return Echo(log1p(outlets), today.max(initial=0), log1p(_matches(before).sum()), before.max(initial=0))

    def isolation(self, title: Sentence) -> float:
        """Return the chance that a title is off a busy story, going by its likeness to the story and to any opening."""
        vector, echo = self._encoder.vector(title.text), self.echo(title)
        nearest = (max(echo.nearest, echo.nearest_before) + float(dot_rows(vector, unit_rows(self.mean)))) / 2
        return 1 / (1 + exp(_SHARPNESS * (nearest - _ISOLATED))) if len(self._vectors) >= _CROWD else 0.0


def _steady_sample(openings: list[Sentence]) -> list[Sentence]:
    """Choose by a hash, so that one more article changes at most one of them, and the others' vectors are cached."""
    chosen = sorted(openings, key=lambda one: crc32(one.article.id.encode()))[:_MOST_OPENINGS]
    return chosen if len(chosen) < len(openings) else openings


def _matches(cosines: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(_SHARPNESS * (_MATCH - cosines)))
    return chances


class Wording(NamedTuple):
    """How a sentence's words compare with those of the day's other articles, and of the days before."""

    terms_seen_before: float  # as a share of its terms
    new_pairs_shared: float  # the share that no earlier article has, and another of the day's does
    new_terms_shared: float
    rising_terms: float  # how much more of the day's articles than of the earlier ones open with its terms


class Usage:
    """Counts the articles that use each term and pair of terms, on the day and before it."""

    def __init__(self, day: date, articles: Sequence[AnalysedArticle]) -> None:
        today, before = [one for one in articles if one.day == day], [one for one in articles if one.day < day]
        self._today = {one.article.id: _grams(one.terms[:_READ_TERMS]) for one in today}
        self._users = Counter(chain.from_iterable(self._today.values()))
        self._before = set().union(*(_grams(one.terms[:_READ_TERMS]) for one in before))
        self._opening = [
            Counter(term for one in own for term in set(one.terms[:_OPENING_TERMS])) for own in (today, before)
        ]
        self._sizes = len(today), len(before)

    def wording(self, sentence: Sentence) -> Wording:
        own = self._today.get(sentence.article.id, ())
        kinds = set(pairwise(sentence.terms)), set(sentence.terms)
        seen = len(kinds[1] & self._before) / (len(kinds[1]) + 1)
        shared = [
            sum(self._users[one] > (one in own) for one in grams - self._before) / (len(grams) + 1) for grams in kinds
        ]
        (now, earlier), (today, before) = self._opening, self._sizes
        rises = ((now[term] - 1) / (today + 1) - earlier[term] / (before + 1) for term in kinds[1])
        return Wording._make([seen, *shared, sqrt(fsum(max(rise, 0) for rise in rises))])


def _grams(terms: Terms) -> set[object]:
    return {*terms, *pairwise(terms)}


class CommentRise:
    """How much more readers use some terms than they did the day before."""

    def __init__(self, today: Sequence[Terms], yesterday: Sequence[Terms]) -> None:
        """Compare two samples, each of up to `SAMPLED_COMMENTS`."""
        samples = (today, yesterday) if min(len(today), len(yesterday)) >= FEWEST_COMMENTS else ((), ())
        self._now, self._before = (Counter(term for terms in one for term in set(terms)) for one in samples)
        self._scale = len(samples[0]) / (len(samples[1]) + 1)

    def of(self, terms: Terms) -> float:
        """Return the log of the terms' summed z-scores."""
        expected = {term: (self._before[term] + 0.5) * self._scale for term in terms}
        return log1p(sum(max(self._now[term] - usual, 0) / sqrt(usual + 2) for term, usual in expected.items()))
