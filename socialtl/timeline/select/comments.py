"""From a day's comments to the few that could be featured."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf, tanh

import numpy as np

from socialtl.analysis import AnalysedArticle, Sentence
from socialtl.lang import REACTIONS, leans_on_its_page
from socialtl.model import Model
from socialtl.moderation import HARMS, MOST_CHARACTERS, Gate
from socialtl.scoring import AnalysedComment, promise_on_arrival, score_comment_day
from socialtl.settings import Settings
from socialtl.text.phrases import count_words
from socialtl.text.vectors import Idf
from socialtl.timeline.day import DayPool

_SCORED = 1_000  # times the shortlist: on a day with more comments, the best on arrival are scored with the day
_CONSIDERED = (20, 400)  # times the shortlist: the best by importance, and more if too few of them will do
_MATCHED = 60  # times the shortlist: the best by importance, among which each sentence's matches are sought
_SPARE = 2  # beyond the places in the entry
_MOST_STOPPED = 10  # times the shortlist: after so many that the gate's heads stop, the search ends
_LIKELY_SHOWN = 3  # leading sentences, for which two comments are sought, and not one
_OF_WORTH, _USUAL_WORTH = 0.7, -2.0  # its share of a comment's importance, beside the scorer's; its log odds
_FITTING_WORDS, _LEANING = 60, 0.6
_FEW = 40
_LEAST_TERMS = 3
_BLOCK = 256  # comments whose topic is measured at once, at first
_BRIEF_TERMS = 100
QUOTES_VETOED = "quotes vetoed text"


@dataclass(frozen=True, slots=True)
class CommentVerdict:
    """A comment's importance, with the `obstacle` that keeps it from being a candidate, if there is one."""

    comment: AnalysedComment
    importance: float
    pinned: bool = False
    obstacle: str | None = None
    held: bool = False  # the obstacle is the gate's doubt, which an editor can overrule


@dataclass(frozen=True)
class CommentSelection:
    verdicts: list[CommentVerdict]
    leading: Sequence[Sentence]  # the sentences that comments were sought for
    idf: Idf  # for comparing comments with them

    @property
    def candidates(self) -> list[CommentVerdict]:
        return [verdict for verdict in self.verdicts if not verdict.obstacle]


def select_comments(
    pool: DayPool, leading: Sequence[Sentence], idf: Idf, gate: Gate, settings: Settings, model: Model
) -> list[CommentVerdict]:
    """Return verdicts on the best by importance and the best for each of the `leading` sentences, best first."""
    if pool.event.comments == "off" or not settings.featured or not pool.comments:
        return []
    pool = _contenders(pool, _SCORED * settings.shortlist)
    selector = CommentSelector(pool, leading, idf, gate, settings, model)
    selector.admit_pinned(settings.featured)
    rows = [row for row in selector.order if pool.event.comments == "auto" or pool.comments[row].comment.editors_pick]
    for times in _CONSIDERED if leading else ():
        considered = selector.by_promise(rows[: times * settings.shortlist or None])
        if selector.admit(considered, settings.featured + _SPARE if settings.shortlist else len(rows)):
            break
    if leading:
        # A close match does not redeem a poor comment.
        rows = rows[: max(len(rows) // 2, _FEW)][: _MATCHED * settings.shortlist or None]
        for place, link in enumerate(model.similarity.links(leading, [pool.comments[row] for row in rows], idf)):
            nearest = [at for at in np.argsort(-link, kind="stable")[: settings.shortlist or None] if link[at]]
            values = {rows[at]: selector.guess(rows[at]) + model.objective.connectivity * link[at] for at in nearest}
            selector.admit(sorted(values, key=lambda row: -values[row]), 1 + (place < _LIKELY_SHOWN))
    verdicts = [selector.verdicts[row] for row in selector.order if row in selector.verdicts]
    return sorted(verdicts, key=lambda verdict: -verdict.importance)


def _contenders(pool: DayPool, most: int) -> DayPool:
    """Return the pool with its most promising comments, and all that an editor has picked or pinned."""
    if not most or len(pool.comments) <= most:
        return pool
    best, rules = set(np.argsort(-promise_on_arrival(pool.comments), kind="stable")[:most].tolist()), pool.rules
    kept = (
        one
        for row, one in enumerate(pool.comments)
        if row in best or one.comment.editors_pick or (rules.pins and rules.pins_comment(one.comment))
    )
    return replace(pool, comments=tuple(kept))


class CommentSelector:
    """Looks at each comment once, and only when asked, because the gate is slow."""

    def __init__(
        self, pool: DayPool, leading: Sequence[Sentence], idf: Idf, gate: Gate, settings: Settings, model: Model
    ) -> None:
        self._pool, self._leading, self._idf, self._gate, self._model = pool, leading, idf, gate, model
        self._scores = score_comment_day(pool.comments, pool.own_articles, model)
        self.order: list[int] = np.argsort(-self._scores, kind="stable").tolist()
        self.verdicts: dict[int, CommentVerdict] = {}
        self._articles = {one.article.id: one for one in pool.articles}
        self._on_topic: dict[int, bool] = {}
        self._admitted: list[tuple[str, frozenset[str]]] = []
        self._pinned_writers: set[str] = set()
        self._patience = _MOST_STOPPED * settings.shortlist or len(pool.comments)

    def by_promise(self, rows: Sequence[int]) -> list[int]:
        return sorted(rows, key=lambda row: -self.guess(row))

    def guess(self, row: int) -> float:
        """Return a comment's importance as far as it is known without the encoder."""
        comment = self._pool.comments[row].comment
        is_worth_reading = len(comment.text) <= MOST_CHARACTERS and (comment.editors_pick or self._is_on_topic(row))
        return self._importance(row, self._gate.promise(comment.text) if is_worth_reading else -inf)

    def _importance(self, row: int, worth: float) -> float:
        text = self._pool.comments[row].text
        fit = min(_FITTING_WORDS / max(count_words(text), 1), 1) ** 0.5 * _LEANING ** leans_on_its_page(text)
        appeal = (1 + tanh((worth - _USUAL_WORTH) / 3)) / 2
        return float(fit * (_OF_WORTH * appeal + (1 - _OF_WORTH) * self._scores[row]))

    def admit_pinned(self, limit: int) -> None:
        """Admit the pinned comments. An author's pin takes their best, and prefers one that would pass the gate."""
        comments, rules, pinned = self._pool.comments, self._pool.rules, set()
        present = {one.comment.id for one in comments} if rules.pins else set()
        for pin in (pin for pin in rules.pins if pin.author or pin.comment in present):
            own = [row for row in self.order if rules.matches_comment(pin, comments[row].comment)]
            own = [row for row in own if not rules.forbids_text(comments[row].comment.text)]
            if own:
                safe = (row for row in own if not self._gate.check(comments[row].comment).obstacle)
                pinned.add(next(safe, own[0]) if pin.author else own[0])
        for place, row in enumerate(row for row in self.order if row in pinned):
            obstacle = None if place < limit else "pinned, but other pins take all the places"
            self._record(row, CommentVerdict(comments[row], self.guess(row), True, obstacle))
            self._pinned_writers.add(comments[row].comment.writer or "")

    def admit(self, rows: Iterable[int], wanted: int) -> bool:
        """Judge the comments in turn, until that many authors have a candidate. Return whether the search is over."""
        writers: set[str | int] = set()
        for row in rows:
            writer = self._pool.comments[row].comment.writer or row
            if row not in self.verdicts:
                if not self._patience:
                    return True
                self._record(row, self.judge(row))
            if not self.verdicts[row].obstacle:
                writers.add(writer)
            if len(writers) >= wanted:
                return True
        return False

    def judge(self, row: int) -> CommentVerdict:
        analysed = self._pool.comments[row]
        if obstacle := self._obstacle(row):
            return CommentVerdict(analysed, self.guess(row), obstacle=obstacle)
        review = self._gate.check(analysed.comment)
        is_held = review.outcome == "held"
        self._patience -= is_held or review.reason in HARMS
        worth = -inf if review.outcome == "refused" else self._gate.worth(analysed.text)
        return CommentVerdict(analysed, self._importance(row, worth), obstacle=review.obstacle, held=is_held)

    def _obstacle(self, row: int) -> str | None:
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
        return QUOTES_VETOED if self._pool.rules.forbids_text(comment.text) else None

    def _is_on_topic(self, row: int) -> bool:
        if row not in self._on_topic:
            rows = self.order[self.order.index(row) :][: max(_BLOCK, len(self._on_topic))]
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
            least = similarity.least_link if name else similarity.on_topic  # the entry asks more of it later
            yield bool(is_like_article or is_reaction or with_news[place] >= least)

    def _reacts_to_brief(self, analysed: AnalysedComment, article: AnalysedArticle) -> bool:
        """Return whether it reacts to a few lines, with which it may share no word. It counts only on a quiet day."""
        is_scant = len(article.terms) <= _BRIEF_TERMS and len(self._pool.comments) <= _FEW
        return is_scant and not REACTIONS.isdisjoint(analysed.terms)

    def _record(self, row: int, verdict: CommentVerdict) -> None:
        self.verdicts[row] = verdict
        if not verdict.obstacle:
            self._admitted.append((verdict.comment.comment.id, frozenset(verdict.comment.terms)))
