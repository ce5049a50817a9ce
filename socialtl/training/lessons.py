"""Labelled data as the scorers see it. Every feature comes from the code that serves."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import pairwise

import numpy as np

from socialtl.evaluation.corpus import Collection, Unit
from socialtl.evaluation.daily import first_close_pool
from socialtl.records import Comment
from socialtl.scoring.comment_context import pool_features
from socialtl.scoring.comment_features import arrival_features
from socialtl.scoring.comments import AnalysedComment, analyse_comments
from socialtl.scoring.model import Model
from socialtl.scoring.sentence_context import PoolReading, SentencePool
from socialtl.scoring.sentence_features import article_features
from socialtl.text.analysis import AnalysedArticle, Sentence, analyse_article
from socialtl.text.matrix import Floats, tfidf_matrix
from socialtl.text.terms import Idf, Terms, terms_of
from socialtl.timeline.hindsight import Archive

_FULL_TEXTS = 3  # one in so many articles keeps its text, in the lessons on headlines
_DAMPING = 0.2
_MOST_SENTENCES = 300  # of an article


@dataclass(frozen=True, eq=False)
class Lesson:
    """An article with its comments, or a day of a story, and the summaries that people wrote of it."""

    unit: Unit
    pool: SentencePool
    summaries: Sequence[Terms]
    idf: Idf
    comments: Sequence[AnalysedComment] = ()
    is_article: bool = True
    has_hindsight: bool = False

    @cached_property
    def reading(self) -> PoolReading:
        return PoolReading(self.pool, self.idf)

    @cached_property
    def article_features(self) -> Floats:
        return article_features(self.pool.sentences, {one.article.id: one for one in self.pool.articles}, self.idf)

    @cached_property
    def comment_features(self) -> tuple[Floats, Floats]:
        """On arrival, and among the article's other comments."""
        return arrival_features(self.comments), pool_features(self.comments, self.pool.articles, self.idf)

    @cached_property
    def picks(self) -> Floats | None:
        """None unless there are picks and others to tell apart."""
        picks = np.array([bool(one.comment.editors_pick) for one in self.comments], float)
        return picks if 0 < picks.sum() < len(picks) else None

    @cached_property
    def similarity(self) -> Floats | None:
        if not (self.pool.sentences and self.comments):
            return None
        own = [sentence.terms for sentence in self.pool.sentences]
        vectors = tfidf_matrix([*own, *(one.terms for one in self.comments)], self.idf)
        similarity: Floats = (vectors[: len(own)] @ vectors[len(own) :].T).toarray()
        return similarity

    @cached_property
    def overlaps(self) -> Floats:
        """ROUGE-1 plus ROUGE-2 F1 against the summaries, on terms."""
        return self._against_summaries(lambda hits, own, wanted: (2 * hits / np.maximum(own + wanted, 1)).sum(axis=1))

    @cached_property
    def recalls(self) -> Floats:
        """The paper's label, ROUGE-2 recall. Damped, or one copied sentence would outweigh many articles."""
        return self._against_summaries(lambda hits, own, wanted: (hits[:, 1] / max(wanted[1], 1)) ** _DAMPING)

    def _against_summaries(self, measure: Callable[[Floats, Floats, Floats], Floats]) -> Floats:
        own = [_grams(sentence.terms) for sentence in self.pool.sentences]
        sizes = np.array([(len(mine), len(adjacent)) for mine, adjacent in own])
        scores = []
        for words, pairs in map(_grams, self.summaries):
            hits = np.array([(len(mine & words), len(adjacent & pairs)) for mine, adjacent in own])
            scores.append(measure(hits, sizes, np.array([len(words), len(pairs)])))
        means: Floats = np.mean(scores, axis=0)
        return means


def lessons_of(collection: Collection, idf: Idf) -> list[Lesson]:
    return [*_days(collection, idf), *_articles(collection, idf)]


def _grams(terms: Terms) -> tuple[set[str], set[tuple[str, str]]]:
    return set(terms), set(pairwise(terms))


def _days(story: Collection, idf: Idf) -> Iterator[Lesson]:
    """Each day of a reference with hindsight, as it stood at its end, and as a feed of mostly headlines has it."""
    summaries: dict[date, list[Terms]] = {}
    for reference in story.references:
        for day, texts in reference.days.items():
            summaries.setdefault(day, []).append(terms_of(" ".join(texts)))
    archive = Archive(story.articles if summaries else ())
    for day, wanted in sorted(summaries.items()):
        around, known = archive.around(day), first_close_pool(story, archive, day).articles
        views = [(archive.candidates(day, around), around, True), (_fresh(day, known), known, False)]
        if any(one.article.title and one.day == day for one in known):
            thinned = tuple(_headline(one) if place % _FULL_TEXTS else one for place, one in enumerate(known, day.day))
            views.append((_fresh(day, thinned), thinned, False))
        for sentences, articles, has_hindsight in views:
            if showable := [sentence for sentence in sentences if sentence.standalone]:
                pool = SentencePool(day, showable, articles, story.keywords)
                yield Lesson((story.name, ""), pool, wanted, idf, is_article=False, has_hindsight=has_hindsight)


def _fresh(day: date, articles: Sequence[AnalysedArticle]) -> list[Sentence]:
    return [one for article in articles if article.day == day for one in article.sentences if one.day == day]


def _headline(one: AnalysedArticle) -> AnalysedArticle:
    return analyse_article(replace(one.article, text=None), one.day) if one.article.title else one


def _articles(collection: Collection, idf: Idf) -> Iterator[Lesson]:
    """Each article that has an abstract or comments. A thread needs no article."""
    articles = {one.article.id: one for one in collection.articles}
    summed_up = (key for key, one in articles.items() if one.article.abstract and one.article.text)
    for key in sorted({*summed_up, *collection.threads}):
        yield _article((collection.name, key), articles.get(key), collection.threads.get(key, ()), idf)


def _article(unit: Unit, article: AnalysedArticle | None, comments: Sequence[Comment], idf: Idf) -> Lesson:
    analysed = analyse_comments(comments, Model(idf))
    if article is None:
        return Lesson(unit, SentencePool(date.min, (), ()), (), idf, analysed)
    sentences: Sequence[Sentence] = article.sentences[:_MOST_SENTENCES] if article.article.text else ()
    pool = SentencePool(article.day, sentences, [article], (), [one.terms for one in analysed])
    abstract = terms_of(article.article.abstract or "")
    return Lesson(unit, pool, [abstract] if abstract and sentences else [], idf, analysed)
