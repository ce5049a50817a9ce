"""Runs the selection for one day, or applies its freeze, giving a verdict on each item that comes near its entry."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import log

import numpy as np

from socialtl.analysis import Sentence
from socialtl.editorial import article_hash, follows, read_fingerprint
from socialtl.model import Model
from socialtl.moderation import refusal
from socialtl.records import Comment, Kept
from socialtl.settings import Settings
from socialtl.text.phrases import Terms, folded, holds_phrase
from socialtl.text.vectors import Idf
from socialtl.timeline.day import DayPool, Ranking
from socialtl.timeline.select.comments import CommentVerdict, select_comments
from socialtl.timeline.select.ranking import (
    allowed_subjects,
    may_quote,
    rank_sentences,
    sentences_of_day,
    without_vetoed,
)
from socialtl.timeline.select.sentences import SentenceVerdict, select_sentences

_SMOOTHING = 20  # texts; a small pool says little about which words are everywhere
_SCALE = 1.5
_SAMPLED_COMMENTS = 300


@dataclass(frozen=True)
class Selection:
    pool: DayPool  # without what is vetoed
    ranking: Ranking
    idf: Idf  # for comparing sentences
    link_idf: Idf  # for comparing comments with them
    sentences: list[SentenceVerdict]
    comments: list[CommentVerdict]
    leading: Sequence[Sentence] = ()  # the sentences that comments were sought for
    kept: Kept | None = None


class DayIdf(Idf):
    """A general IDF, lowered for the words that the whole story uses: sharing "flood" links no two texts on one."""

    def __init__(self, documents: Sequence[Terms], general: Idf) -> None:
        counts = Counter(term for terms in documents for term in set(terms))
        total = len(documents) + _SMOOTHING
        ceilings = ((term, _SCALE * max(log(total / (count - 1)), 1)) for term, count in counts.items() if count > 1)
        super().__init__({term: min(general[term], ceiling) for term, ceiling in ceilings})
        self._general = general

    def __missing__(self, term: str) -> float:
        return self._general[term]


def select_day(
    pool: DayPool, settings: Settings, model: Model, ranking: Ranking | None = None, sentence_limit: int | None = None
) -> Selection:
    pool, nothing = without_vetoed(pool), Ranking((), np.empty(0))
    if pool.rules.hides_day(pool.day):
        return Selection(pool, nothing, model.idf, model.idf, [], [])
    if kept := pool.rules.frozen(pool.day):
        kept, sentences, comments = apply_freeze(pool, kept, settings)
        return Selection(pool, nothing, model.idf, model.idf, sentences, comments, kept=kept)
    ranking = ranking or rank_sentences(pool, settings, model)[0]
    idf = DayIdf([sentence.terms for sentence in ranking.sentences], model.idf)
    sample = pool.comments[:: 1 + len(pool.comments) // _SAMPLED_COMMENTS]
    link_idf = DayIdf([comment.terms for comment in sample], idf)
    sentences = select_sentences(pool, ranking, settings, model.similarity, sentence_limit)
    candidates = [verdict.sentence for verdict in sentences if not verdict.obstacle]
    leading = candidates[: 2 * settings.shortlist or None]
    comments = select_comments(pool, leading, link_idf, settings, model)
    return Selection(pool, ranking, idf, link_idf, sentences, comments, leading)


def apply_freeze(
    pool: DayPool, kept: Kept, settings: Settings
) -> tuple[Kept, list[SentenceVerdict], list[CommentVerdict]]:
    """Return what is left of the freeze, and the sentences and comments that it now stands for, in the same order.

    A thread's label is emptied once no allowed text of the day holds it.
    """
    articles = {article_hash(one.article.id): one for one in pool.articles if may_quote(one.article, settings)}
    places: list[tuple[str, str]] = []
    sentences: list[SentenceVerdict] = []
    for name, thread in kept.sentences:
        fingerprint = read_fingerprint(name)
        own = articles[fingerprint.article].sentences if fingerprint.article in articles else ()
        found = max(own, key=lambda sentence: follows(fingerprint, sentence), default=None)
        if not found or not follows(fingerprint, found) or pool.rules.forbids_sentence(found):
            continue
        if all(found.text != verdict.sentence.text for verdict in sentences):
            places.append((name, thread))
            sentences.append(SentenceVerdict(found, 0.0))
    by_id = {one.comment.id: one for one in pool.comments}
    pairs = [(name, beside) for name, beside in kept.comments if name in by_id and _may_stay(pool, by_id[name].comment)]
    comments = [CommentVerdict(by_id[name], 0.0) for name, _ in pairs]
    texts = [*pool.rules.allowed(sentences_of_day(pool, settings)), *(verdict.sentence for verdict in sentences)]
    allowed = folded("\n".join(sentence.text for sentence in texts))
    left = Kept(
        sentences=tuple(places),
        comments=tuple(pairs),
        threads=tuple(one if holds_phrase(allowed, one.label) else replace(one, label="") for one in kept.threads),
        subjects=allowed_subjects(kept.subjects, pool, settings),
    )
    return left, sentences, comments


def _may_stay(pool: DayPool, comment: Comment) -> bool:
    """Return whether a frozen comment stays. The gate still applies, since its author can edit it later."""
    rules = pool.rules
    if pool.event.comments == "off" or rules.forbids_text(comment.text):
        return False
    if any(rules.matches_comment(pin, comment) for pin in rules.pins):
        return True
    return (pool.event.comments == "auto" or bool(comment.editors_pick)) and not refusal(comment)
