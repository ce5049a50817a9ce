"""Finds what an editor asks about in one event, and why it is or is not on the timeline."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache

from socialtl.analysis import Sentence, is_news
from socialtl.editorial import Rules, sentence_id
from socialtl.engine.event.state import EventState
from socialtl.model import Model
from socialtl.records import Comment, Decision
from socialtl.settings import Settings
from socialtl.text.phrases import folded, holds_phrase
from socialtl.timeline.explain import VETOED, DayExplainer, Explanation


@dataclass(frozen=True)
class Question:
    """What an editor asks about: any of the targets or, with none, all that the entries show. `day` narrows it."""

    sentence: str | None = None
    comment: str | None = None
    article: str | None = None
    phrase: str | None = None
    day: date | None = None

    @property
    def is_open(self) -> bool:
        return not (self.sentence or self.comment or self.article or self.phrase)

    def names_sentence(self, sentence: Sentence) -> bool:
        if self.sentence and Rules.matches_sentence(Decision(action="veto", sentence=self.sentence), sentence):
            return True
        return sentence.article.id == self.article or _holds(sentence.text, self.phrase or self.sentence)

    def names_comment(self, comment: Comment) -> bool:
        return comment.id == self.comment or _holds(comment.text, self.phrase)


def explain_event(state: EventState, question: Question, settings: Settings, model: Model) -> Iterator[Explanation]:
    """Yield an explanation of each item that the question names. The event's entries must be up to date."""
    event, entries = state.event.id, state.published.entries.values()
    shown = {one.id for entry in entries for one in entry.sentences} if question.is_open else set()
    featured = {one.id for entry in entries for one in entry.comments} if question.is_open else set()

    @cache
    def explainer(day: date) -> DayExplainer | None:
        pool = state.pool(day)
        entry = state.published.entries.get(day)
        sealed = {one.id for one in (entry.items if entry else ())} if state.seals.get(day) else None
        return DayExplainer(pool, state.days.fold.before(day), settings, model, sealed) if pool else None

    if question.article:
        yield from _article(state, question.article)
    sentences = (one for article in state.articles() for one in article.sentences if question.day in (None, one.day))
    asked = (one for one in sentences if question.names_sentence(one) or (shown and sentence_id(one) in shown))
    for sentence in sorted(asked, key=lambda one: one.day):
        in_time = abs((sentence.published - sentence.day).days) <= settings.settle_days
        if in_time and (day := explainer(sentence.day)):
            yield day.sentence(sentence)
        else:
            reason = _OUTSIDE if in_time else _TOO_FAR
            yield Explanation(type="sentence", event=event, day=sentence.day, id=sentence_id(sentence), reason=reason)
    days = sorted(state.days.volumes) if question.comment or question.phrase or featured else []
    pools = (pool for when in days if question.day in (None, when) and (pool := state.pool(when)))
    found = False
    for when, comment in ((pool.day, one.comment) for pool in pools for one in pool.comments):
        if (question.names_comment(comment) or comment.id in featured) and (day := explainer(when)):
            found |= comment.id == question.comment
            yield day.comment(comment)
    if question.comment and state.store.is_down("comment", question.comment):
        yield Explanation(type="comment", event=event, id=question.comment, reason=_REMOVED)
    elif question.comment and not found and not question.day and state.store.get("comment", question.comment):
        yield Explanation(type="comment", event=event, id=question.comment, reason=_NO_HOME)


def _article(state: EventState, name: str) -> Iterator[Explanation]:
    if state.store.is_down("article", name):
        yield Explanation(type="article", event=state.event.id, id=name, reason=_REMOVED)
        return
    if not (article := state.store.get("article", name)):
        return
    verdict = next((verdict for verdict in state.verdicts() if verdict.article_id == name), None)
    if state.days.labels.get(name) is False:
        reason = VETOED
    elif verdict:
        reason = f"{'in' if verdict.accepted else 'not in'} the event: {verdict.reason}"
    else:
        reason = state.day_index.set_aside().get(name, _UNSEEN)
    shown = any(one.article_id == name for entry in state.published.entries.values() for one in entry.sentences)
    day = state.day_index.day_of(article)
    yield Explanation(type="article", event=state.event.id, day=day, id=name, shown=shown, reason=reason)


def _holds(text: str, phrase: str | None) -> bool:
    return bool(phrase and holds_phrase(folded(text), phrase))


_TOO_FAR = "its news is of a day that is more than `settle_days` from its article's"
_OUTSIDE = "its day is outside the event's start and end"
_REMOVED = "taken down, or waiting for moderation"
_NO_HOME = "its article is not in the event, or it is not yet published, or came after its day had settled"
_UNSEEN = "embargoed, not yet published, or outside the event's dates or keywords"


def held_back(state: EventState) -> Counter[str]:
    """Count the articles that have reached the event and may not be shown, by the reason."""
    reasons: Counter[str] = Counter()
    for article, _ in state.store.articles.scan():
        if state.store.is_down("article", article.id):
            reasons["withheld"] += 1
        elif not state.policy.is_released("article", article.id):
            reasons["under embargo, or dated after the clock"] += 1
    return reasons


def why_no_entries(state: EventState) -> str:
    members = state.articles()
    if not members:
        held = sum(held_back(state).values()) + len(state.set_aside())
        return "none of its articles may be shown" if held else "no article matches its definition and dates"
    if not any(is_news(one.article) for one in members):
        return "its articles are all opinion or advertising"
    if not any(sentence.standalone for one in members for sentence in one.sentences):
        return "no sentence or headline in its articles can stand alone as news"
    return "no sentence counts as news of its day. `socialtl explain --article ID` gives the reason for each"
