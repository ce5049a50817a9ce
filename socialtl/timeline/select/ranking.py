"""Ranks the sentences that may compete for a day, counting wire copies once, and decides which source to quote."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, tzinfo

from socialtl.analysis import AnalysedArticle, Sentence, is_news
from socialtl.lang import is_negated, terms_of
from socialtl.model import Model
from socialtl.records import Article, Subject
from socialtl.records.times import instant_of
from socialtl.scoring import PoolScores, SentencePool, score_pool
from socialtl.settings import Settings
from socialtl.similarity import Similarity
from socialtl.text.phrases import Terms
from socialtl.timeline.day import DayPool, Ranking


def without_vetoed(pool: DayPool) -> DayPool:
    """Remove vetoed articles, their wire copies, their comments and vetoed comments, so that no score feels them."""
    rules = pool.rules
    if rules.hides_day(pool.day):
        return replace(pool, articles=(), comments=(), subjects=())
    vetoed = {one.article.id for one in pool.articles if rules.forbids_article(one)}
    comments = (one for one in pool.comments if one.comment.article_id not in vetoed)
    allowed = tuple(one for one in comments if not rules.forbids_comment(one.comment))
    return replace(pool, articles=tuple(one for one in pool.articles if one.article.id not in vetoed), comments=allowed)


def allowed_subjects(subjects: Sequence[Subject], pool: DayPool, settings: Settings) -> tuple[Subject, ...]:
    """Return the subjects whose labels have all their words in some allowed sentence or title of the day."""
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
    in_time = (one for one in pool.articles if abs((one.day - pool.day).days) <= settings.settle_days)
    return [sentence for one in in_time for sentence in one.sentences if sentence.day == pool.day]


def rank_sentences(pool: DayPool, settings: Settings, model: Model) -> tuple[Ranking, PoolScores]:
    """Score the day's sentences. A wire story counts once, so it gains nothing from being carried by many outlets."""
    repeated = find_copies(pool, settings, model.similarity)
    originals: list[Sentence] = []
    copies: list[Sentence] = []
    for sentence in pool.rules.allowed(sentences_of_day(pool, settings)):
        is_copy = sentence.terms in repeated.get(sentence.article.id, ())
        (copies if is_copy else originals).append(sentence)
    whole_copies = repeated.keys() - {sentence.article.id for sentence in originals}
    articles = [one for one in pool.articles if one.article.id not in whole_copies]
    comment_terms = [comment.terms for comment in pool.comments]
    scores = score_pool(SentencePool(pool.day, originals, articles, pool.event.keywords, comment_terms), model)
    return Ranking(originals, scores.importances, copies), scores


def may_quote(article: Article, settings: Settings) -> bool:
    return _place(article, settings.unquoted_sources) == len(settings.unquoted_sources)


def precedence(article: Article, settings: Settings, zone: tzinfo) -> tuple[int, datetime, str]:
    """Return a key that sorts the preferred source first, then whoever had it first."""
    return _place(article, settings.source_priority), instant_of(article.published, zone), article.id


def find_copies(pool: DayPool, settings: Settings, similarity: Similarity) -> dict[str, set[Terms]]:
    """Return, for each article that is mostly an earlier one, the sentences that it repeats."""

    def originality(one: AnalysedArticle) -> tuple[object, ...]:
        showable = may_quote(one.article, settings) and is_news(one.article)
        return not showable, one.day, *precedence(one.article, settings, pool.event.zone)

    seen: dict[Terms, str] = {}
    copies = {}
    for one in sorted(pool.articles, key=originality):
        own = {sentence.terms: sentence.text for sentence in one.sentences}
        repeated = {terms for terms in own.keys() & seen.keys() if not _denies(own[terms], seen[terms])}
        if similarity.is_wire_copy(len(repeated), len(own)):
            copies[one.article.id] = repeated
        seen |= own
    return copies


def _denies(text: str, earlier: str) -> bool:
    """Return whether only one of two texts is negated. A sentence and its denial have the same terms."""
    return text != earlier and is_negated(text) != is_negated(earlier)


def _place(article: Article, sources: Sequence[str]) -> int:
    name = (article.source or "").strip().casefold()
    return next((place for place, source in enumerate(sources) if source.strip().casefold() == name), len(sources))
