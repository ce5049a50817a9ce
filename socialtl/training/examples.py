"""Labelled data as the scorers see it. Every feature comes from the code that serves."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import pairwise

import numpy as np

from socialtl.analysis import AnalysedArticle, Sentence, analyse_article
from socialtl.lang import terms_of
from socialtl.model import Model
from socialtl.records import Comment
from socialtl.scoring.comments.day_features import pool_features
from socialtl.scoring.comments.scorer import analyse_comments
from socialtl.scoring.comments.text_features import AnalysedComment, arrival_features
from socialtl.scoring.sentences.article_features import article_features
from socialtl.scoring.sentences.day_features import PoolFeatures, SentencePool
from socialtl.scoring.sentences.word_features import CONTEXT_DAYS
from socialtl.text.phrases import Terms
from socialtl.text.vectors import Floats
from socialtl.timeline.day import DayPool
from socialtl.timeline.recap import ArticleIndex
from socialtl.training.corpus import Collection, Unit

_FULL_TEXTS = 3  # one in so many articles keeps its text, in the examples of headlines
_DAMPING = 0.2
_MOST_SENTENCES = 300  # of an article


@dataclass(frozen=True, eq=False)
class TrainingExample:
    """An article with its comments, or a day of a story, and the summaries that people wrote of it."""

    unit: Unit
    pool: SentencePool
    summaries: Sequence[Terms]
    model: Model
    comments: Sequence[AnalysedComment] = ()
    is_article: bool = True
    has_hindsight: bool = False

    @cached_property
    def day_features(self) -> PoolFeatures:
        return PoolFeatures(self.pool, self.model)

    @cached_property
    def article_features(self) -> Floats:
        return article_features(self.pool.sentences, {one.article.id: one for one in self.pool.articles}, self.model)

    @cached_property
    def comment_features(self) -> tuple[Floats, Floats]:
        """The comments' features on arrival, and among the article's other comments."""
        return arrival_features(self.comments), pool_features(self.comments, self.pool.articles, self.model)

    @cached_property
    def picks(self) -> Floats | None:
        """A 1 for each pick and a 0 for each other comment. None unless there are both."""
        picks = np.array([bool(one.comment.editors_pick) for one in self.comments], float)
        return picks if 0 < picks.sum() < len(picks) else None

    @cached_property
    def similarity(self) -> Floats | None:
        if not (self.pool.sentences and self.comments):
            return None
        return self.model.similarity.cosines(self.pool.sentences, self.comments, self.model.idf)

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


def examples_of(collection: Collection, model: Model) -> list[TrainingExample]:
    return [*_days(collection, model), *_articles(collection, model)]


def _grams(terms: Terms) -> tuple[set[str], set[tuple[str, str]]]:
    return set(terms), set(pairwise(terms))


def _days(story: Collection, model: Model) -> Iterator[TrainingExample]:
    """Yield each day of a reference three ways: with hindsight, as it stood at its end, and as mostly headlines."""
    summaries: dict[date, list[Terms]] = {}
    for reference in story.references:
        for day, texts in reference.days.items():
            summaries.setdefault(day, []).append(terms_of(" ".join(texts)))
    article_index = ArticleIndex(story.articles if summaries else ())
    for day, wanted in sorted(summaries.items()):
        around, known = article_index.around(day), first_close_pool(story, article_index, day).articles
        views = [(article_index.candidates(day, around), around, True), (_fresh(day, known), known, False)]
        if any(one.article.title and one.day == day for one in known):
            thinned = tuple(_headline(one) if place % _FULL_TEXTS else one for place, one in enumerate(known, day.day))
            views.append((_fresh(day, thinned), thinned, False))
        for sentences, articles, hindsight in views:
            if showable := [sentence for sentence in sentences if sentence.standalone]:
                pool = SentencePool(day, showable, articles, story.keywords)
                yield TrainingExample((story.name, ""), pool, wanted, model, is_article=False, has_hindsight=hindsight)


def _fresh(day: date, articles: Sequence[AnalysedArticle]) -> list[Sentence]:
    return [one for article in articles if article.day == day for one in article.sentences if one.day == day]


def _headline(one: AnalysedArticle) -> AnalysedArticle:
    return analyse_article(replace(one.article, text=None), one.day) if one.article.title else one


def _articles(collection: Collection, model: Model) -> Iterator[TrainingExample]:
    """Yield each article that has an abstract or comments. A thread needs no article."""
    articles = {one.article.id: one for one in collection.articles}
    summed_up = (key for key, one in articles.items() if one.article.abstract and one.article.text)
    for key in sorted({*summed_up, *collection.threads}):
        yield _article((collection.name, key), articles.get(key), collection.threads.get(key, ()), model)


def _article(unit: Unit, article: AnalysedArticle | None, comments: Sequence[Comment], model: Model) -> TrainingExample:
    analysed = analyse_comments(comments, model)
    if article is None:
        return TrainingExample(unit, SentencePool(date.min, (), ()), (), model, analysed)
    sentences: Sequence[Sentence] = article.sentences[:_MOST_SENTENCES] if article.article.text else ()
    pool = SentencePool(article.day, sentences, [article], (), [one.terms for one in analysed])
    abstract = terms_of(article.article.abstract or "")
    return TrainingExample(unit, pool, [abstract] if abstract and sentences else [], model, analysed)


def first_close_pool(story: Collection, article_index: ArticleIndex, day: date) -> DayPool:
    """Return what the engine knows of a day when the day ends."""
    known = (one for one in article_index.around(day) if 0 <= (day - one.day).days <= CONTEXT_DAYS)
    return DayPool(story.event, day, tuple(known))
