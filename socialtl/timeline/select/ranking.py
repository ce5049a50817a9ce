"""Ranks the sentences that may compete for a day, counting wire copies once, and decides which source to quote."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, tzinfo

import numpy as np

from socialtl.analysis import AnalysedArticle, Sentence, is_news
from socialtl.lang import is_negated, referents
from socialtl.model import Model
from socialtl.records import Article
from socialtl.records.times import instant_of
from socialtl.scoring import SAMPLED_COMMENTS, CommentRise, NewsJudge, SentencePool, SentenceReader, score_pool
from socialtl.settings import Settings
from socialtl.similarity import Similarity
from socialtl.text.phrases import Terms
from socialtl.text.vectors import sample
from socialtl.timeline.day import DayPool, Ranking, Scores

_SCORED = 600  # times the shortlist: on a day with more sentences, the first of each article are scored
_JUDGED_IN_RECAP = 6  # sentences for each place, at most
_SOUND = 0.6  # the share of its score that a sound sentence keeps in a recap
_MOST_CHARACTERS = 2_000  # text with no spaces would pass any limit on words
_LATE_SCORE = 0.5  # stands in for the sentence scorer's, which would feel the other late articles
_UNJUDGED = 1e-4  # times its score, which keeps a sentence that was not judged in order behind those that were


def without_vetoed(pool: DayPool) -> DayPool:
    """Remove vetoed articles, their wire copies, their comments and vetoed comments."""
    rules = pool.rules
    if rules.hides_day(pool.day):
        return replace(pool, articles=(), comments=(), subjects=())
    vetoed = {one.article.id for one in pool.articles if rules.forbids_article(one)}
    comments = (one for one in pool.comments if one.comment.article_id not in vetoed)
    allowed = tuple(one for one in comments if not rules.forbids_comment(one.comment))
    return replace(pool, articles=tuple(one for one in pool.articles if one.article.id not in vetoed), comments=allowed)


def sentences_of_day(pool: DayPool, settings: Settings) -> list[Sentence]:
    in_time = (one for one in pool.articles if abs((one.day - pool.day).days) <= settings.settle_days)
    return [sentence for one in in_time for sentence in one.sentences if sentence.day == pool.day]


def rank_sentences(pool: DayPool, settings: Settings, model: Model, places: int) -> tuple[NewsJudge, Ranking]:
    """Score what was published by the end of the day, and judge the best of it, with what later articles add."""
    closed, allowed = pool.at_close, pool.rules.allowed(sentences_of_day(pool, settings))
    repeated = find_copies(closed, settings, model.similarity)
    originals: list[Sentence] = []
    copies: list[Sentence] = []
    for sentence in (one for one in allowed if one.published <= pool.day):
        is_copy = sentence.terms in repeated.get(sentence.article.id, ())
        (copies if is_copy else originals).append(sentence)
    whole_copies, comment_terms = _whole_copies(closed, repeated), [comment.terms for comment in closed.comments]
    reader = SentenceReader(pool.day, pool.articles, pool.event.keywords, settings, model, whole_copies)
    judge = NewsJudge(reader, CommentRise(sample(comment_terms, SAMPLED_COMMENTS), pool.earlier_comments), model)
    articles = [one for one in closed.articles if one.article.id not in whole_copies]
    scored = _openings_first(originals, _SCORED * settings.shortlist)
    rivals = SentencePool(pool.day, scored, articles, pool.event.keywords, comment_terms)
    scores = dict(zip(scored, score_pool(rivals, model).tolist(), strict=True))
    most = places if settings.shortlist else len(allowed)
    best = sorted((one for one in scored if _may_stand(one, settings)), key=lambda one: -scores[one])
    openings = set(judge.reader.openings.today)
    patience = min(most // 2 + len(openings), 2 * most) if settings.shortlist else most  # a busy day is worth more
    shortlist = [*best[: most // 2 + patience], *(one for one in best if one in openings)]
    judgements = judge.judge_best({one: scores[one] for one in shortlist}, most, patience)
    values = {one: judge.value(one, judgement, scores[one]) for one, judgement in judgements.items()}
    top = max(values.values(), default=0) or 1.0
    late = sorted((one for one in allowed if one.published > pool.day), key=lambda one: _arrival(one, pool.event.zone))
    for sentence in [one for one in late if _may_stand(one, settings)][:most]:
        judgements[sentence] = judge.judge(sentence)
        values[sentence] = min(judge.value(sentence, judgements[sentence], _LATE_SCORE), top)
    shares = [values[one] / top if one in values else _UNJUDGED * scores.get(one, 0) for one in originals]
    late_shares = {one: values.get(one, 0) / top for one in late}
    return judge, Ranking(originals, np.array(shares), judgements, copies, late_shares)


def _openings_first(sentences: list[Sentence], most: int) -> list[Sentence]:
    """Return about so many sentences, cutting every article at the same place. An opening is never cut."""
    if not most or len(sentences) <= most:
        return sentences
    last = sorted(one.index for one in sentences)[most]
    return [one for one in sentences if one.index <= last]


def rejudge(pool: DayPool, scores: Scores, settings: Settings, model: Model, places: int) -> tuple[NewsJudge, Ranking]:
    """Correct the best of a recap's scores by the heads. Only their articles are read, as a recap has many days."""
    best = sorted(scores, key=lambda one: -scores[one])[: _JUDGED_IN_RECAP * places]
    unread = {one.article.id for one in pool.articles} - {one.article.id for one in best}
    reader = SentenceReader(pool.day, pool.articles, pool.event.keywords, settings, model, unread)
    judge, judgements = NewsJudge(reader, CommentRise((), ()), model), {}
    for sentence in best:
        judgements[sentence] = judge.judge(sentence)
        places -= judgements[sentence].in_recap >= _SOUND and not leans_on(sentence)
        if not places:
            break
    values = np.array([scores[one] * (judgements[one].in_recap if one in judgements else _UNJUDGED) for one in scores])
    return judge, Ranking(list(scores), values / values.max(initial=1e-9), judgements, has_hindsight=True)


def leans_on(sentence: Sentence) -> set[str]:
    """Return the nouns that another sentence must explain. An article's first is written to be read alone."""
    return referents(sentence.text, sentence.terms) if sentence.index else set()


def _may_stand(sentence: Sentence, settings: Settings) -> bool:
    return sentence.standalone and may_appear(sentence, settings.words, settings)


def may_appear(sentence: Sentence, word_limit: int | None, settings: Settings) -> bool:
    """Return whether the sentence fits and may be quoted, which not even a pin overrides."""
    fits = sentence.words <= (word_limit or sentence.words) and len(sentence.text) <= _MOST_CHARACTERS
    return fits and may_quote(sentence.article, settings)


def _arrival(sentence: Sentence, zone: tzinfo) -> tuple[date, datetime, str]:
    return sentence.published, instant_of(sentence.article.published, zone), sentence.article.id


def _whole_copies(pool: DayPool, repeated: dict[str, set[Terms]]) -> set[str]:
    """Return the ids of the articles that add nothing to an earlier one."""
    copies = (one for one in pool.articles if one.article.id in repeated)
    return {one.article.id for one in copies if all(own.terms in repeated[one.article.id] for own in one.sentences)}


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
