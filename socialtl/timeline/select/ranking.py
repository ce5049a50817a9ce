"""The sentences and comments of a day that may compete, scored with the day as context."""

from collections.abc import Sequence
from dataclasses import replace

from socialtl.analysis import AnalysedArticle, Sentence, is_news
from socialtl.editorial.sources import find_copies, may_quote
from socialtl.lang.en.terms import terms_of
from socialtl.model import Model
from socialtl.records import Subject
from socialtl.scoring.comments.text_features import AnalysedComment
from socialtl.scoring.sentences.day_features import SentencePool
from socialtl.scoring.sentences.scorer import PoolScores, score_pool
from socialtl.settings import Settings
from socialtl.timeline.day import DayPool, Ranking


def without_vetoed(pool: DayPool) -> DayPool:
    """Vetoed articles, their wire copies, their comments and vetoed comments leave no trace, even in the scores."""
    rules = pool.rules
    if rules.hides_day(pool.day):
        return replace(pool, articles=(), comments=(), subjects=())
    vetoed = {one.article.id for one in pool.articles if rules.forbids_article(one)}
    return replace(
        pool,
        articles=tuple(one for one in pool.articles if one.article.id not in vetoed),
        comments=tuple(one for one in pool.comments if _stays(one, vetoed, pool)),
    )


def allowed_subjects(subjects: Sequence[Subject], pool: DayPool, settings: Settings) -> tuple[Subject, ...]:
    """A label goes when the last allowed sentence or title of the day that holds one of its words goes."""
    if not subjects:
        return ()
    rules = pool.rules
    articles = [one for one in pool.own_articles if is_news(one.article) and may_quote(one.article, settings)]
    said = {term for one in articles for sentence in rules.allowed(one.sentences) for term in sentence.terms}
    titles = [one.article.title for one in articles if one.article.title and not rules.forbids_text(one.article.title)]
    said.update(*map(terms_of, titles))
    named = (one for one in subjects if one.label and said.issuperset(terms_of(one.label)))
    return tuple(one for one in named if not rules.forbids_text(one.label))


def sentences_of_day(pool: DayPool, settings: Settings) -> list[Sentence]:
    return [
        sentence
        for one in pool.articles
        if 0 <= (one.day - pool.day).days <= settings.settle_days
        for sentence in one.sentences
        if sentence.day == pool.day
    ]


def rank_sentences(pool: DayPool, settings: Settings, model: Model) -> tuple[Ranking, PoolScores]:
    """Each wire story is scored once, so that it gains nothing from being carried by many outlets."""
    repeated = find_copies(pool.articles, settings, pool.event.zone)
    originals: list[Sentence] = []
    copies: list[Sentence] = []
    for sentence in pool.rules.allowed(sentences_of_day(pool, settings)):
        is_copy = sentence.terms in repeated.get(sentence.article.id, ())
        (copies if is_copy else originals).append(sentence)
    articles = _counted(pool.articles, repeated.keys() - {sentence.article.id for sentence in originals})
    comment_terms = [comment.terms for comment in pool.comments]
    scores = score_pool(
        SentencePool(pool.day, originals, articles, pool.event.keywords, comment_terms, pool.key_paragraphs), model
    )
    return Ranking(originals, scores.importances, copies), scores


def _counted(articles: Sequence[AnalysedArticle], copies: set[str]) -> list[AnalysedArticle]:
    return [one for one in articles if one.article.id not in copies]


def _stays(comment: AnalysedComment, vetoed_articles: set[str], pool: DayPool) -> bool:
    return comment.comment.article_id not in vetoed_articles and not pool.rules.forbids_comment(comment.comment)
