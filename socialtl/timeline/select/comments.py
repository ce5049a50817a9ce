"""From a day's comments to the few that could be featured."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from socialtl.analysis import AnalysedArticle, Sentence
from socialtl.lang import REACTIONS
from socialtl.model import Model
from socialtl.moderation import refusal
from socialtl.scoring import AnalysedComment, score_comment_day
from socialtl.settings import Settings
from socialtl.text.vectors import Idf
from socialtl.timeline.day import DayPool

_CONSIDERED = (40, 400)  # times the shortlist: the best by importance, and more if too few of them will do
_SPARE = 3  # beyond the places in the entry
_FOR_EACH_SENTENCE = 2
_FEW = 40
_LEAST_TERMS = 3
_BLOCK = 64  # comments whose topic is measured at once
_BRIEF_TERMS = 100
QUOTES_VETOED = "quotes vetoed text"


@dataclass(frozen=True, slots=True)
class CommentVerdict:
    """A comment's importance, with the `obstacle` that keeps it from being a candidate, if there is one."""

    comment: AnalysedComment
    importance: float
    pinned: bool = False
    obstacle: str | None = None


@dataclass(frozen=True)
class CommentSelection:
    verdicts: list[CommentVerdict]
    leading: Sequence[Sentence]  # the sentences that comments were sought for
    idf: Idf  # for comparing comments with them

    @property
    def candidates(self) -> list[CommentVerdict]:
        return [verdict for verdict in self.verdicts if not verdict.obstacle]


def select_comments(
    pool: DayPool, leading: Sequence[Sentence], idf: Idf, settings: Settings, model: Model
) -> list[CommentVerdict]:
    """Return verdicts on the best by importance and the best for each of the `leading` sentences, best first."""
    if pool.event.comments == "off" or not settings.featured or not pool.comments:
        return []
    selector = CommentSelector(pool, leading, idf, model)
    selector.admit_pinned(settings.featured)
    rows = [row for row in selector.order if pool.event.comments == "auto" or pool.comments[row].comment.editors_pick]
    for times in _CONSIDERED if leading else ():
        considered = rows[: times * settings.shortlist or None]
        if selector.admit(considered, settings.featured + _SPARE if settings.shortlist else len(rows)):
            break
    if leading:
        considered = considered[: max(len(rows) // 2, _FEW)]  # a close match does not redeem a poor comment
        links = model.similarity.links(leading, [pool.comments[row] for row in considered], idf)
        for link in links:
            values = selector.importances[considered] + model.objective.connectivity * link
            linked = [considered[at] for at in np.argsort(-values, kind="stable") if link[at]]
            selector.admit(linked, _FOR_EACH_SENTENCE)
    return [selector.verdicts[row] for row in selector.order if row in selector.verdicts]


class CommentSelector:
    """Looks at each comment once, and only when asked, because the gate is slow."""

    def __init__(self, pool: DayPool, leading: Sequence[Sentence], idf: Idf, model: Model) -> None:
        self._pool, self._leading, self._idf, self._model = pool, leading, idf, model
        self.importances = score_comment_day(pool.comments, pool.own_articles, model)
        self.order: list[int] = np.argsort(-self.importances, kind="stable").tolist()
        self.verdicts: dict[int, CommentVerdict] = {}
        self._articles = {one.article.id: one for one in pool.articles}
        self._on_topic: dict[int, bool] = {}
        self._admitted: list[tuple[str, frozenset[str]]] = []
        self._pinned_writers: set[str] = set()

    def admit_pinned(self, limit: int) -> None:
        """Admit the pinned comments. An author's pin takes their best, and prefers one that would pass the gate."""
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
                self._record(row, self.obstacle(row))
            if not self.verdicts[row].obstacle:
                writers.add(writer)
            if len(writers) >= wanted:
                return True
        return False

    def obstacle(self, row: int) -> str | None:
        analysed, similarity = self._pool.comments[row], self._model.similarity
        comment, terms = analysed.comment, frozenset(analysed.terms)
        if comment.writer and comment.writer in self._pinned_writers:
            return "its author has a pinned comment"
        if not comment.editors_pick:
            if len(terms) < _LEAST_TERMS:
                return "says too little"
            if not self._is_on_topic(row):
                return "off the day's topic"
            if any(similarity.is_covered(terms, set(sentence.terms)) for sentence in self._leading):
                return "only repeats the news"
        if twin := next((name for name, other in self._admitted if similarity.are_near(terms, other)), None):
            return f"repeats comment {twin}"
        if self._pool.rules.forbids_text(comment.text):
            return QUOTES_VETOED
        return f"kept out by the gate: {reason}" if (reason := refusal(comment)) else None

    def _is_on_topic(self, row: int) -> bool:
        if row not in self._on_topic:
            rows = self.order[self.order.index(row) :][:_BLOCK]
            self._on_topic |= zip(rows, self._are_on_topic([self._pool.comments[one] for one in rows]), strict=True)
        return self._on_topic[row]

    def _are_on_topic(self, comments: list[AnalysedComment]) -> Iterator[bool]:
        """Tell for each comment whether it is like its own article, or like one of the day's leading sentences."""
        similarity, ids = self._model.similarity, [analysed.comment.article_id or "" for analysed in comments]
        known = sorted(self._articles.keys() & ids)
        with_articles = similarity.cosines(comments, [self._articles[name] for name in known], self._model.idf)
        with_news = similarity.cosines(comments, self._leading, self._idf).max(axis=1, initial=0)
        for place, (analysed, name) in enumerate(zip(comments, ids, strict=True)):
            is_like_article = name in known and with_articles[place, known.index(name)] >= similarity.on_topic
            is_reaction = name in known and self._reacts_to_brief(analysed, self._articles[name])
            yield bool(is_like_article or is_reaction or with_news[place] >= similarity.least_link)

    def _reacts_to_brief(self, analysed: AnalysedComment, article: AnalysedArticle) -> bool:
        """Return whether it reacts to a few lines, with which it may share no word. It counts only on a quiet day."""
        is_scant = len(article.terms) <= _BRIEF_TERMS and len(self._pool.comments) <= _FEW
        return is_scant and not REACTIONS.isdisjoint(analysed.terms)

    def _record(self, row: int, obstacle: str | None, pinned: bool = False) -> None:
        analysed = self._pool.comments[row]
        self.verdicts[row] = CommentVerdict(analysed, float(self.importances[row]), pinned, obstacle)
        if not obstacle:
            self._admitted.append((analysed.comment.id, frozenset(analysed.terms)))
