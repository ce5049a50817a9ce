"""Why a sentence or comment is, or is not, in a day's entry."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Literal

from socialtl.analysis import Sentence
from socialtl.editorial import sentence_id
from socialtl.model import Model
from socialtl.records import Comment
from socialtl.scoring import comment_contributions
from socialtl.settings import Settings
from socialtl.text.vectors import Floats
from socialtl.timeline.choice import choose
from socialtl.timeline.compose import compose_day
from socialtl.timeline.day import DayPool, Memory
from socialtl.timeline.notes import clashes, why_not_comment, why_not_sentence
from socialtl.timeline.prepare import prepare_day
from socialtl.timeline.select.comments import CommentSelector
from socialtl.timeline.select.ranking import without_vetoed
from socialtl.timeline.select.selection import select_day
from socialtl.timeline.select.sentences import UNQUOTED, SentenceVerdict, select_sentences

VETOED = "vetoed or erased by an editor"
_MAIN_FEATURES = 5
_CHOSEN, _SEALED = "chosen by the optimiser", "the day is sealed"
_SUBJECTS = frozenset("an it its others the".split())
_VERBS = frozenset("adds does has holds makes only quotes reads repeats says seems speaks".split())
_CLAUSES = {
    _CHOSEN: "it is among the day's best, and adds something that the rest do not",
    _SEALED: "the day is sealed: it stays as it was published, unless an editor or a takedown changes it",
    "no room: the chosen sentences add more": "there is no room, and the chosen sentences add more",
    "no room: the chosen comments add more": "there is no room, and the chosen comments add more",
}


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """Why an item is shown or not, with the largest `features` of its score and the `terms` that it adds to Z."""

    type: Literal["sentence", "comment", "article"]
    event: str
    day: date | None = None
    id: str
    text: str | None = None  # never of what is removed, vetoed or not to be quoted
    shown: bool = False
    reason: str
    in_words: str = ""  # the verdict and its reason, as a sentence for an editor
    importance: float | None = None
    features: Mapping[str, float] = field(default_factory=dict)
    terms: Mapping[str, float] = field(default_factory=dict)
    beaten_by: tuple[str, ...] = ()


def as_clause(reason: str) -> str:
    """Return a reason in a form that can follow "because". Most are written to stand as short labels."""
    first = reason.partition(" ")[0].rstrip(",:")
    return _CLAUSES.get(reason) or (
        reason if first in _SUBJECTS else f"it {reason}" if first in _VERBS else f"it is {reason}"
    )


class DayExplainer:
    """Computes the day again, and keeps the working that `compose_day` throws away."""

    def __init__(
        self, pool: DayPool, memory: Memory, settings: Settings, model: Model, sealed: set[str] | None = None
    ) -> None:
        """Compute the day. `sealed` has the ids of what it shows, if a seal decides that."""
        self._settings, self._model, self._sealed = settings, model, sealed
        self._pool, self._prepared = without_vetoed(pool), prepare_day(pool, settings, model)
        self._selection = select_day(self._pool, settings, model)
        self._chosen = choose(self._prepared, memory, settings, model)
        self._problem, self._choice = self._chosen.problem, self._chosen.choice
        entry = compose_day(self._prepared, memory, settings, model).entry
        self._shown_sentences = {one.id for one in entry.sentences} if entry else set()
        self._shown_comments = {one.id for one in entry.comments} if entry else set()

    def sentence(self, sentence: Sentence) -> Explanation:
        name = sentence_id(sentence)
        about = Explanation(type="sentence", event=self._pool.event.id, day=self._pool.day, id=name, reason=VETOED)
        if self._pool.rules.forbids_sentence(sentence):
            return about
        if overruled := self._overruled(about, sentence.text, name in self._shown_sentences):
            return overruled
        if not (verdict := self._verdicts.get((sentence.article.id, sentence.index))):
            return about  # a copy of vetoed text
        if verdict.obstacle == UNQUOTED:
            return replace(about, reason=UNQUOTED)
        judge = self._selection.judge
        shares = judge.shares(sentence) | judge.signals(sentence, 0)
        features = _largest(list(shares), list(shares.values()))
        about = replace(about, text=sentence.text, importance=round(verdict.importance, 3), features=features)
        candidates = [candidate.shown.id for candidate in self._prepared.sentences]
        if name not in candidates:
            reason = verdict.obstacle or f"not among the day's {len(candidates)} most important"
            return replace(about, reason=reason, beaten_by=(sentence_id(verdict.rival),) if verdict.rival else ())
        row, (chosen, comments) = candidates.index(name), (self._choice.sentences, self._choice.comments)
        others = [other for other in chosen if other != row]
        about = replace(about, terms=self._added([*others, row], comments, others, comments))
        if row in chosen:
            return replace(about, shown=True, reason=_chosen(row in self._chosen.pinned))
        rivals = [] if row in self._problem.obstacles else clashes(row, self._chosen) or chosen
        reason = why_not_sentence(row, self._chosen)
        return replace(about, reason=reason, beaten_by=tuple(candidates[rival] for rival in rivals))

    def comment(self, comment: Comment) -> Explanation:
        about = Explanation(type="comment", event=self._pool.event.id, day=self._pool.day, id=comment.id, reason=VETOED)
        row = self._comment_rows.get(comment.id)
        if row is None or self._pool.rules.forbids_text(comment.text):
            return about
        if overruled := self._overruled(about, comment.text, comment.id in self._shown_comments):
            return overruled
        names, shares = self._comment_shares
        judged = (one for one in self._selection.comments.verdicts if one.comment.comment.id == comment.id)
        verdict = next(judged, None) or self._comment_selector.judge(row)
        importance = round(verdict.importance, 3)
        about = replace(about, text=comment.text, importance=importance, features=_largest(names, shares[row].tolist()))
        candidates = [candidate.shown.id for candidate in self._chosen.options.comments]
        if comment.id not in candidates:
            warning = self._selection.gate.check(comment).warning
            return replace(about, reason=warning or self._why_no_candidate(row, verdict.obstacle))
        place, (sentences, chosen) = candidates.index(comment.id), (self._choice.sentences, self._choice.comments)
        others = [other for other in chosen if other != place]
        about = replace(about, terms=self._added(sentences, [*others, place], sentences, others))
        if place in chosen:
            return replace(about, shown=True, reason=_chosen(self._chosen.options.comments[place].pinned))
        reason = why_not_comment(place, self._chosen)
        return replace(about, reason=reason, beaten_by=tuple(candidates[rival] for rival in chosen))

    def _overruled(self, about: Explanation, text: str, shown: bool) -> Explanation | None:
        if self._pool.rules.hides_day(self._pool.day):
            return replace(about, reason="an editor has vetoed the day or the event, or frozen the event without it")
        if self._sealed is not None:
            shown = about.id in self._sealed
            return replace(about, text=text if shown else None, shown=shown, reason=_SEALED)
        if self._prepared.kept:
            return replace(about, text=text if shown else None, shown=shown, reason="an editor has frozen the day")
        return None

    def _why_no_candidate(self, row: int, obstacle: str | None) -> str:
        mode, analysed = self._pool.event.comments, self._pool.comments[row]
        if mode == "off" or not self._settings.featured:
            return "the event features no comments"
        if mode == "picked" and not analysed.comment.editors_pick:
            return "the event features only editors' picks"
        rank = self._comment_selector.order.index(row) + 1
        total = len(self._pool.comments)
        return obstacle or f"number {rank:,} of {total:,} by its score, and no sentence's best match"

    def _added(self, *picks: Sequence[int]) -> dict[str, float]:
        """Return what an item adds to each term, given the sentences and comments with it and then those without."""
        full, bare = self._problem.objective.terms(*picks[:2]), self._problem.objective.terms(*picks[2:])
        return {term: gain for term in full if (gain := round(full[term] - bare[term], 3))}

    @cached_property
    def _verdicts(self) -> dict[tuple[str, int], SentenceVerdict]:
        everything = self._settings.model_copy(update={"shortlist": 0})
        verdicts = select_sentences(
            self._pool, self._selection.ranking, self._selection.judge, everything, self._model, None
        )
        return {(one.sentence.article.id, one.sentence.index): one for one in verdicts}

    @cached_property
    def _comment_rows(self) -> dict[str, int]:
        return {one.comment.id: row for row, one in enumerate(self._pool.comments)}

    @cached_property
    def _comment_selector(self) -> CommentSelector:
        selection, gate = self._selection.comments, self._selection.gate
        return CommentSelector(self._pool, selection.leading, selection.idf, gate, self._settings, self._model)

    @cached_property
    def _comment_shares(self) -> tuple[Sequence[str], Floats]:
        return comment_contributions(self._pool.comments, self._pool.own_articles, self._model)


def _chosen(pinned: bool) -> str:
    return "pinned by an editor" if pinned else _CHOSEN


def _largest(names: Sequence[str], shares: Sequence[float]) -> dict[str, float]:
    ordered = sorted(zip(names, shares, strict=True), key=lambda item: -abs(item[1]))
    return {name: round(share, 3) for name, share in ordered[:_MAIN_FEATURES] if round(share, 3)}
