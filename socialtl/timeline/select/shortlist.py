"""Runs the selection for one day, giving a verdict on each sentence and comment that comes near its entry."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log

import numpy as np

from socialtl.model import Model
from socialtl.records import Kept
from socialtl.settings import Settings
from socialtl.text.phrases import Terms
from socialtl.text.vectors import Idf
from socialtl.timeline.day import DayPool, Ranking
from socialtl.timeline.select.comments import CommentVerdict, select_comments
from socialtl.timeline.select.frozen import apply_freeze
from socialtl.timeline.select.ranking import rank_sentences, without_vetoed
from socialtl.timeline.select.sentences import SentenceVerdict, select_sentences

_SMOOTHING = 20  # texts; a small pool says little about which words are everywhere
_SCALE = 1.5
_SAMPLED_COMMENTS = 300


@dataclass(frozen=True)
class Shortlist:
    pool: DayPool  # without what is vetoed
    ranking: Ranking
    idf: Idf  # for comparing sentences
    link_idf: Idf  # for comparing comments with them
    sentences: list[SentenceVerdict]
    comments: list[CommentVerdict]
    leading: Sequence[Terms] = ()  # the sentences that comments were sought for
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


def shortlist_day(
    pool: DayPool, settings: Settings, model: Model, ranking: Ranking | None = None, sentence_limit: int | None = None
) -> Shortlist:
    pool, nothing = without_vetoed(pool), Ranking((), np.empty(0))
    if pool.rules.hides_day(pool.day):
        return Shortlist(pool, nothing, model.idf, model.idf, [], [])
    if kept := pool.rules.frozen(pool.day):
        kept, sentences, comments = apply_freeze(pool, kept, settings)
        return Shortlist(pool, nothing, model.idf, model.idf, sentences, comments, kept=kept)
    ranking = ranking or rank_sentences(pool, settings, model)[0]
    idf = DayIdf([sentence.terms for sentence in ranking.sentences], model.idf)
    sample = pool.comments[:: 1 + len(pool.comments) // _SAMPLED_COMMENTS]
    link_idf = DayIdf([comment.terms for comment in sample], idf)
    sentences = select_sentences(pool, ranking, settings, sentence_limit)
    leading = [verdict.sentence.terms for verdict in sentences if not verdict.obstacle][
        : 2 * settings.shortlist or None
    ]
    comments = select_comments(pool, leading, link_idf, settings, model)
    return Shortlist(pool, ranking, idf, link_idf, sentences, comments, leading)
