"""From a day's comments to the few that could be featured."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from socialtl.analysis import AnalysedArticle
from socialtl.lang.en.style import REACTIONS
from socialtl.model import Model
from socialtl.moderation import refusal
from socialtl.scoring.comments.scorer import score_comment_pool
from socialtl.scoring.comments.text_features import AnalysedComment
from socialtl.settings import Settings
from socialtl.similarity import are_near
from socialtl.text.phrases import Terms
from socialtl.text.vectors import Idf, Vector, cosine, tfidf
from socialtl.timeline.day import DayPool
from socialtl.timeline.objective.connectivity import LEAST_LINK, lexical_connectivity

_CONSIDERED = (40, 400)  # times the shortlist: the best by importance, and more if too few of them will do
_SPARE = 3  # beyond the places in the entry
_FOR_EACH_SENTENCE = 2
_FEW = 40
_LEAST_TERMS = 3
_ON_TOPIC = 0.035  # the least cosine of a comment with its article
_BRIEF_TERMS = 100
QUOTES_VETOED = "quotes vetoed text"


@dataclass(frozen=True, slots=True)
class CommentVerdict:
    """`obstacle` is why the comment is no candidate, or None if it is one."""

    comment: AnalysedComment
    importance: float
    pinned: bool = False
    obstacle: str | None = None


def select_comments(
    pool: DayPool, leading: Sequence[Terms], idf: Idf, settings: Settings, model: Model
) -> list[CommentVerdict]:
    """Verdicts on the best by importance and the best for each of the `leading` sentences, best first."""
    if pool.event.comments == "off" or not settings.featured or not pool.comments:
        return []
    judge = CommentSelector(pool, leading, idf, model)
    judge.admit_pinned(settings.featured)
    rows = [row for row in judge.order if pool.event.comments == "auto" or pool.comments[row].comment.editors_pick]
    for times in _CONSIDERED if leading else ():
        considered = rows[: times * settings.shortlist or None]
        if judge.admit(considered, settings.featured + _SPARE if settings.shortlist else len(rows)):
            break
    if leading:
        considered = considered[: max(len(rows) // 2, _FEW)]  # a close match does not redeem a poor comment
        links = lexical_connectivity(leading, [pool.comments[row].terms for row in considered], idf)
        for link in links:
            values = judge.importances[considered] + model.objective.connectivity * link
            judge.admit([considered[at] for at in np.argsort(-values, kind="stable") if link[at]], _FOR_EACH_SENTENCE)
    return [judge.verdicts[row] for row in judge.order if row in judge.verdicts]


class CommentSelector:
    """Looks at each comment once, and only when asked, because the gate is slow."""

    def __init__(self, pool: DayPool, leading: Sequence[Terms], idf: Idf, model: Model) -> None:
        self._pool, self._idf, self._general_idf = pool, idf, model.idf
        self.importances = score_comment_pool(pool.comments, pool.own_articles, model)
        self.order: list[int] = np.argsort(-self.importances, kind="stable").tolist()
        self.verdicts: dict[int, CommentVerdict] = {}
        self._leading = [tfidf(terms, idf) for terms in leading]
        self._articles = {one.article.id: one for one in pool.articles}
        self._topics: dict[str, Vector] = {}
        self._admitted: list[tuple[str, frozenset[str]]] = []
        self._pinned_writers: set[str] = set()

    def admit_pinned(self, limit: int) -> None:
        """An author's pin takes their best comment, and prefers one that would pass the gate."""
        comments, rules, pinned = self._pool.comments, self._pool.rules, set()
        present = {one.comment.id for one in comments} if rules.pins else set()
        for pin in (pin for pin in rules.pins if pin.author or pin.comment in present):
            own = [row for row in self.order if rules.matches_comment(pin, comments[row].comment)]
            own = [row for row in own if not rules.forbids_text(comments[row].comment.text)]
            if own:
                pinned.add(next((row for row in own if not refusal(comments[row].comment)), own[0]))
        for place, row in enumerate(row for row in self.order if row in pinned):
            self._record(row, None if place < limit else "pinned, but other pins take all the places", pinned=True)
            self._pinned_writers.add(comments[row].comment.writer or "")

    def admit(self, rows: Iterable[int], wanted: int) -> bool:
        """Judge the comments in turn, until that many authors have a candidate among them."""
        writers: set[str | int] = set()
        for row in rows:
            writer = self._pool.comments[row].comment.writer or row
            if row not in self.verdicts:
                self._record(row, self.obstacle(self._pool.comments[row]))
            if not self.verdicts[row].obstacle:
                writers.add(writer)
            if len(writers) >= wanted:
                return True
        return False

    def obstacle(self, analysed: AnalysedComment) -> str | None:
        comment, terms = analysed.comment, frozenset(analysed.terms)
        if comment.writer and comment.writer in self._pinned_writers:
            return "its author has a pinned comment"
        if not comment.editors_pick:
            if len(terms) < _LEAST_TERMS:
                return "says too little"
            if not self._is_on_topic(analysed):
                return "off the day's topic"
            if any(len(sentence.keys() & terms) >= 0.8 * len(terms) for sentence in self._leading):
                return "only repeats the news"
        if twin := next((name for name, other in self._admitted if are_near(terms, other)), None):
            return f"repeats comment {twin}"
        if self._pool.rules.forbids_text(comment.text):
            return QUOTES_VETOED
        return f"kept out by the gate: {reason}" if (reason := refusal(comment)) else None

    def _is_on_topic(self, analysed: AnalysedComment) -> bool:
        name = analysed.comment.article_id
        if name in self._articles and cosine(tfidf(analysed.terms, self._general_idf), self._topic(name)) >= _ON_TOPIC:
            return True
        if name in self._articles and self._reacts_to_brief(analysed, self._articles[name]):
            return True
        vector = tfidf(analysed.terms, self._idf)
        return any(cosine(vector, sentence) >= LEAST_LINK for sentence in self._leading)

    def _reacts_to_brief(self, analysed: AnalysedComment, article: AnalysedArticle) -> bool:
        """A fair answer to a few lines may share no word with them. A day with many comments has better ones."""
        is_scant = len(article.terms) <= _BRIEF_TERMS and len(self._pool.comments) <= _FEW
        return is_scant and not REACTIONS.isdisjoint(analysed.terms)

    def _topic(self, article_id: str) -> Vector:
        if article_id not in self._topics:
            self._topics[article_id] = tfidf(self._articles[article_id].terms, self._general_idf)
        return self._topics[article_id]

    def _record(self, row: int, obstacle: str | None, pinned: bool = False) -> None:
        analysed = self._pool.comments[row]
        self.verdicts[row] = CommentVerdict(analysed, float(self.importances[row]), pinned, obstacle)
        if not obstacle:
            self._admitted.append((analysed.comment.id, frozenset(analysed.terms)))
