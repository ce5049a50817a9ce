"""Finds what an editor asks about in one event, and why it is or is not on the timeline."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

from socialtl.analysis import Sentence, is_news
from socialtl.editorial import Rules, article_hash, read_fingerprint, sentence_id
from socialtl.engine.event.state import EventState
from socialtl.model import Model
from socialtl.records import Comment, Decision
from socialtl.settings import Settings
from socialtl.text.phrases import folded, holds_phrase
from socialtl.timeline.explain import VETOED, DayExplainer, Explanation, as_clause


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

    def may_be_in(self, article_id: str) -> bool:
        """Return whether the article could have a sentence that is asked about, without reading it."""
        mark = read_fingerprint(self.sentence).article if self.sentence else None
        if self.is_open or self.phrase or mark == b"":
            return True
        return article_id == self.article or mark == article_hash(article_id)

    def names_sentence(self, sentence: Sentence) -> bool:
        if self.sentence and Rules.matches_sentence(Decision(action="veto", sentence=self.sentence), sentence):
            return True
        return sentence.article.id == self.article or _holds(sentence.text, self.phrase or self.sentence)

    def names_comment(self, comment: Comment) -> bool:
        return comment.id == self.comment or _holds(comment.text, self.phrase)


def explain_event(state: EventState, question: Question, settings: Settings, model: Model) -> Iterator[Explanation]:
    """Yield an explanation of each item that the question names. The event's entries must be up to date."""
    days = {item.id: entry.day for entry in state.published.entries.values() for item in entry.items}
    for chosen in _as_chosen(state, question, settings, model):
        one = chosen if chosen.type == "article" else _as_published(chosen, days.get(chosen.id), state)
        yield replace(one, in_words=_in_words(one))


def _as_published(one: Explanation, shown_on: date | None, state: EventState) -> Explanation:
    """Return the explanation of what readers see, which edits and review can make differ from what was chosen."""
    notes = state.published.notes.get(one.day) if one.day else None
    is_drafted = notes and notes.draft and any(item.id == one.id for item in notes.draft.items)
    if shown_on and shown_on != one.day:
        return replace(one, shown=True, day=shown_on, reason="an editor has moved it to this day")
    if not (notes and notes.unedited) or one.shown == bool(shown_on):
        return one
    if shown_on:
        return replace(one, shown=True, reason="an editor has approved it, although the next draft leaves it out")
    waits = "it is in a draft that waits for approval"
    return replace(
        one, shown=False, reason=waits if is_drafted else "an editor has moved it, or another into its place"
    )


def _in_words(one: Explanation) -> str:
    clause = as_clause(one.reason)
    if one.type == "article":
        return f"{clause[0].upper()}{clause[1:]}."
    return f"This {one.type} is {'shown' if one.shown else 'not shown'} because {clause}."


def _as_chosen(state: EventState, question: Question, settings: Settings, model: Model) -> Iterator[Explanation]:
    event, entries = state.event.id, state.published.entries.values()
    shown = {one.id for entry in entries for one in entry.sentences} if question.is_open else set()
    featured = {one.id for entry in entries for one in entry.comments} if question.is_open else set()

    @cache
    def explainer(day: date) -> DayExplainer | None:
        pool, entry = state.pool(day), state.published.unedited(day)
        sealed = {one.id for one in (entry.items if entry else ())} if state.seals.get(day) else None
        return DayExplainer(pool, state.memory_before(day), settings, model, sealed) if pool else None

    if question.article:
        yield from _article(state, question.article)
    members = (one.article_id for one in state.verdicts() if one.accepted and question.may_be_in(one.article_id))
    articles = filter(None, map(state.day_index.analysed_by_id, members))
    sentences = (one for article in articles for one in article.sentences if question.day in (None, one.day))
    asked = (one for one in sentences if question.names_sentence(one) or (shown and sentence_id(one) in shown))
    for sentence in sorted(asked, key=lambda one: one.day):
        in_time = abs((sentence.published - sentence.day).days) <= settings.settle_days
        if in_time and (day := explainer(sentence.day)):
            yield day.sentence(sentence)
        else:
            reason = _OUTSIDE if in_time else _TOO_FAR
            yield Explanation(type="sentence", event=event, day=sentence.day, id=sentence_id(sentence), reason=reason)
    held = state.store.comment(question.comment) if question.comment else None
    days = {state.day_index.home_of(held)} if held else set()
    if question.phrase or featured:
        days.update(state.day_index.article_days(), state.day_index.comment_days())
    pools = (pool for when in sorted(days) if question.day in (None, when) and (pool := state.pool(when)))
    found = False
    for when, comment in ((pool.day, one.comment) for pool in pools for one in pool.comments):
        if (question.names_comment(comment) or comment.id in featured) and (day := explainer(when)):
            found |= comment.id == question.comment
            yield day.comment(comment)
    if question.comment and state.store.is_down("comment", question.comment):
        yield Explanation(type="comment", event=event, id=question.comment, reason=_REMOVED)
    elif held and not found and not question.day:
        yield Explanation(type="comment", event=event, id=held.id, reason=_NO_HOME)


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


_TOO_FAR = "it tells of a day that is too far from its article's"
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
