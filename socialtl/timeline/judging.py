"""A verdict on each sentence and comment that comes near a day's entry."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np

from socialtl.records import Kept
from socialtl.scoring.model import Model
from socialtl.settings import Settings
from socialtl.text.analysis import Sentence
from socialtl.text.terms import Idf
from socialtl.timeline.candidates import Verdict, judge_sentences
from socialtl.timeline.featuring import CommentVerdict, judge_comments
from socialtl.timeline.frozen import thaw
from socialtl.timeline.pool import DayPool, Ranking
from socialtl.timeline.ranking import rank_sentences, without_vetoed

_SMOOTHING = 20  # sentences; a small pool says little about which words are everywhere


@dataclass(frozen=True)
class JudgedDay:
    pool: DayPool  # without what is vetoed
    ranking: Ranking
    idf: Idf
    sentences: list[Verdict]
    comments: list[CommentVerdict]
    kept: Kept | None = None


class DayIdf(Idf):
    """The model's IDF, damped for the words that the whole story uses: sharing "flood" links no two texts on one."""

    def __init__(self, sentences: Sequence[Sentence], general: Idf) -> None:
        counts = Counter(term for sentence in sentences for term in set(sentence.terms))
        total = len(sentences) + _SMOOTHING
        super().__init__({term: general[term] * (1 - sqrt(count / total)) for term, count in counts.items()})
        self._general = general

    def __missing__(self, term: str) -> float:
        return self._general[term]


def judge_day(
    pool: DayPool, settings: Settings, model: Model, ranking: Ranking | None = None, sentence_limit: int | None = None
) -> JudgedDay:
    pool, nothing = without_vetoed(pool), Ranking((), np.empty(0))
    if pool.rules.hides_day(pool.day):
        return JudgedDay(pool, nothing, model.idf, [], [])
    if kept := pool.rules.frozen(pool.day):
        kept, sentences, comments = thaw(pool, kept, settings)
        return JudgedDay(pool, nothing, model.idf, sentences, comments, kept)
    ranking = ranking or rank_sentences(pool, settings, model)[0]
    idf = DayIdf(ranking.sentences, model.idf)
    sentences = judge_sentences(pool, ranking, settings, sentence_limit)
    leading = [verdict.sentence.terms for verdict in sentences if not verdict.obstacle]
    comments = judge_comments(pool, leading[: 2 * settings.shortlist or None], idf, settings, model)
    return JudgedDay(pool, ranking, idf, sentences, comments)
