"""Scores the ranking of sentences and comments, as in Section 5.1 of Wang et al.."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from sklearn.metrics import ndcg_score, roc_auc_score

from socialtl.analysis import AnalysedArticle
from socialtl.evaluation.measures import Figure, Rouge, figures
from socialtl.model import Model
from socialtl.records import Comment
from socialtl.scoring.comments.scorer import analyse_comments, score_comment_day
from socialtl.scoring.sentences.scorer import score_article
from socialtl.text.vectors import Floats
from socialtl.training.corpus import Collection, Unit

ModelFor = Callable[[Unit], Model]  # gives a model that never saw the unit
SentenceRanker = Callable[[Unit, AnalysedArticle], Floats]
CommentRanker = Callable[[Unit, Sequence[Comment], Sequence[AnalysedArticle]], Floats]

_SMALLEST_THREAD = 5
_BALANCED = 1 / 3


def ndcg(scores: Floats, relevant: Floats, depth: int) -> float:
    """Return NDCG. Tied items share their places, so the order of the input earns nothing."""
    return float(ndcg_score([relevant], [scores], k=depth)) if len(scores) > 1 else 1.0


def with_abstracts(collection: Collection) -> dict[Unit, AnalysedArticle]:
    found = (one for one in collection.articles if one.article.abstract and one.article.text)
    return {(collection.name, one.article.id): one for one in found}


def with_picks(collection: Collection) -> dict[Unit, list[Comment]]:
    """Return the threads that have both picks and other comments. Empty if the data is a sample that favours picks."""
    if sum(bool(one.editors_pick) for one in collection.comments) > _BALANCED * len(collection.comments):
        return {}
    return {
        (collection.name, key): thread
        for key, thread in collection.threads.items()
        if len(thread) >= _SMALLEST_THREAD and 0 < sum(bool(one.editors_pick) for one in thread) < len(thread)
    }


def sentence_ranker(model_for: ModelFor) -> SentenceRanker:
    return lambda unit, article: score_article(article, model_for(unit))


def sentence_figures(collection: Collection, rankers: Mapping[str, SentenceRanker], rouge: Rouge) -> Iterator[Figure]:
    """Yield NDCG for each ranker. A sentence is relevant if it shares a pair of content words with the abstract."""
    chance = np.random.default_rng(0)
    baselines: dict[str, SentenceRanker] = {
        "position": lambda unit, article: -np.arange(len(article.sentences), dtype=float),
        "random": lambda unit, article: chance.random(len(article.sentences)),
    }
    judged = []
    for unit, article in with_abstracts(collection).items():
        wanted = rouge.bigrams([article.article.abstract or ""]).keys()
        relevant = np.array([not wanted.isdisjoint(rouge.bigrams([one.text])) for one in article.sentences], float)
        if relevant.any():
            judged.append((unit, article, relevant))
    for system, rank in {**rankers, **baselines}.items():
        cases = [ndcg(rank(unit, article), relevant, 3) for unit, article, relevant in judged]
        yield from figures("sentences", collection.name, system, ["NDCG@3"], cases)


def comment_ranker(model_for: ModelFor) -> CommentRanker:
    def rank(unit: Unit, thread: Sequence[Comment], articles: Sequence[AnalysedArticle]) -> Floats:
        return score_comment_day(analyse_comments(thread, model_for(unit)), articles, model_for(unit))

    return rank


def arrival_ranker(model_for: ModelFor) -> CommentRanker:
    return lambda unit, thread, articles: np.array([one.score for one in analyse_comments(thread, model_for(unit))])


def without_replies(rank: CommentRanker) -> CommentRanker:
    """Return a ranker that cannot count replies, since these, like votes, are partly an effect of being picked."""
    return lambda unit, thread, articles: rank(
        unit, [replace(one, parent_id=one.parent_id and "?") for one in thread], articles
    )


def pick_figures(collection: Collection, rankers: Mapping[str, CommentRanker]) -> Iterator[Figure]:
    chance = np.random.default_rng(0)
    baselines: dict[str, CommentRanker] = {
        "rating": lambda unit, thread, articles: np.array([one.upvotes or 0 for one in thread], float),
        "length": lambda unit, thread, articles: np.array([len(one.text.split()) for one in thread], float),
        "random": lambda unit, thread, articles: chance.random(len(thread)),
    }
    articles = {one.article.id: [one] for one in collection.articles}
    for system, rank in {**rankers, **baselines}.items():
        cases = []
        for unit, thread in with_picks(collection).items():
            picks = np.array([bool(one.editors_pick) for one in thread], float)
            voted = [replace(one, editors_pick=None) for one in thread]
            fresh = [replace(one, upvotes=None, downvotes=None) for one in voted]
            own = articles.get(unit[1], [])
            cases.append((roc_auc_score(picks, rank(unit, fresh, own)), ndcg(rank(unit, voted, own), picks, 5)))
        yield from figures("picks", collection.name, system, ["AUC without votes", "NDCG@5 with votes"], cases)
