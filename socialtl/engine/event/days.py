"""Keeps an event's days up to date: gathers each day's pool, and computes it with what the day inherits."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import cache
from typing import Any

import orjson

from socialtl.engine.event.fold import DirtyMark, Fold, Urgency
from socialtl.engine.event.membership import Membership, TrackedArticle
from socialtl.engine.policy.policy import Policy
from socialtl.engine.policy.redaction import Redactor
from socialtl.engine.seals.basis import DayItems
from socialtl.engine.seals.chosen import chosen_in, with_texts
from socialtl.engine.seals.sealed_day import SealedDay
from socialtl.engine.seals.store import Seals
from socialtl.engine.store import DayIndex
from socialtl.lang import terms_of
from socialtl.model import Model
from socialtl.records import Comment, DayNotes, Entry, Seal, Volume, limits
from socialtl.scoring import CONTEXT_DAYS, FEWEST_COMMENTS, SAMPLED_COMMENTS
from socialtl.settings import Settings
from socialtl.text.phrases import Terms
from socialtl.text.vectors import sample
from socialtl.timeline.compose import ComposedDay, compose_day
from socialtl.timeline.day import DayPool, KnownEntities, Memory, PreparedDay
from socialtl.timeline.memory import PastDay, remember
from socialtl.timeline.prepare import prepare_day

# Like `map`, but it may call the function in copies of this process, so only the results count.
ParallelMap = Callable[[Callable[[date], Any], Sequence[date]], Iterable[Any]]


class Days:
    def __init__(self, day_index: DayIndex, policy: Policy, seals: Seals, settings: Settings, model: Model) -> None:
        self._day_index, self._policy, self._seals = day_index, policy, seals
        self._settings, self._model = settings, model
        self.membership = Membership(day_index, policy, settings, model)
        self.due_at: dict[date, datetime] = {}  # when the clock next releases something on a day
        self._entities: defaultdict[date, KnownEntities] = defaultdict(dict)
        self.fold: Fold[Memory] = Fold(Memory())
        self.prepared: dict[date, PreparedDay | None] = {}
        self.volumes: dict[date, Volume] = {}
        self.labels: Mapping[str, bool] = {}  # what editors have said of articles: pinned, or vetoed

    @property
    def archived(self) -> bool:
        """Whether only the sealed days have entries, with no gap in them filled."""
        return self._day_index.event.archived and self._seals.archived

    def touch_articles(self, day: date, mark: DirtyMark) -> None:
        self.membership.fold.mark(day, mark)

    def touch(self, day: date, mark: DirtyMark) -> None:
        # A day that was never computed takes its turn, since the days before it may not be computed either.
        if mark.urgency is Urgency.AT_ONCE and day not in self.fold:
            mark = mark._replace(urgency=Urgency.DIRECT)
        self.prepared.pop(day, None)
        self.fold.mark(day, mark)

    def touch_comments(self, day: date, mark: DirtyMark) -> None:
        """Touch a day whose comments may have changed, and the next, which measures its own against them."""
        self.touch(day, mark)
        if (following := day + timedelta(1)) in self.fold or following in self.prepared:
            self.touch(following, mark._replace(urgency=Urgency.KNOCK_ON))

    def touch_days_of(self, articles: Sequence[TrackedArticle], mark: DirtyMark) -> None:
        """Touch the days that the articles tell of, and the later ones for which they are context."""
        for day in set().union(*(article.told for article in articles)):
            self.touch(day, mark._replace(urgency=min(mark.urgency, Urgency.DIRECT)))
        for day in {article.day + timedelta(ahead) for article in articles for ahead in range(1, CONTEXT_DAYS + 1)}:
            self.touch(day, mark._replace(urgency=Urgency.KNOCK_ON))

    def touch_sealed(self, days: Iterable[date], mark: DirtyMark) -> None:
        """Mark the sealed ones as stale, without waiting for the tracker: they can show articles that it leaves out."""
        for day in filter(self._seals.get, days):
            self.touch(day, mark)

    def touch_due_days(self, cause: int) -> None:
        """Touch the days on which the clock has released something."""
        mark = DirtyMark(Urgency.DIRECT, cause)
        for day in _pop_due(self.membership.due_at, self._policy.now):
            self.touch_articles(day, DirtyMark(Urgency.AT_ONCE, cause))
            self.touch_comments(day, mark)  # an article of another event can release tagged comments
            self.touch_sealed(self._day_index.reach_of(day), mark)
        for day in _pop_due(self.due_at, self._policy.now):
            self.touch_comments(day, mark)

    def stale(self) -> list[date]:
        return [*self.membership.fold.stale, *self.fold.stale]

    def failed(self) -> set[date]:
        """Return the days whose last attempt raised an error."""
        return self.membership.fold.failed | self.fold.failed

    def marks(self) -> list[DirtyMark]:
        return [*self.membership.fold.stale.values(), *self.fold.stale.values()]

    def track_next(self, urgency: Urgency, resting: Container[date] = ()) -> bool:
        with self.membership.fold.working_on(urgency, resting) as taken:
            if taken:
                day, mark = taken
                self.touch_days_of(self.membership.track(day, self.labels, mark.cause), mark)
        return taken is not None

    def pool(self, day: date) -> DayPool | None:
        pool, volume = self._gather(day) if self._day_index.event.covers(day) else (None, None)
        if not self._seals.get(day):
            self._set_volume(day, volume)
        return pool

    def _gather(self, day: date) -> tuple[DayPool | None, Volume]:
        """Return the day's pool, if it has anything that could be shown, and how much was published on it."""
        day_index, members_on, reach = self._day_index, self.membership.pooled, self._settings.settle_days
        own = members_on(day)
        comments = self._released_comments(day, {one.verdict.article_id for one in own})
        vetoed = {one.verdict.article_id for one in own if not one.verdict.accepted}
        counted = sum(one.article_id not in vetoed for one in comments)
        volume = Volume(day=day, articles=len(own) - len(vetoed), comments=counted)
        near = (day + timedelta(apart) for apart in range(-reach, reach + 1) if not -CONTEXT_DAYS <= apart <= 0)
        earlier = [one for back in range(1, CONTEXT_DAYS + 1) for one in members_on(day - timedelta(back))]
        others = [one for when in near for one in members_on(when) if day in one.told]
        if not (own or others or comments or any(day in one.told for one in earlier)):
            return None, volume
        members = sorted([*earlier, *own, *others], key=lambda one: (one.day, one.verdict.article_id))
        verdicts = [one.verdict for one in members]
        pool = DayPool(
            event=day_index.event,
            day=day,
            articles=tuple(filter(None, (day_index.analysed_by_id(one.article_id) for one in verdicts))),
            comments=day_index.analysed_comments(day, comments),
            subjects=tuple(one.verdict.subject for one in own if one.verdict.shift and one.verdict.subject),
            rules=self._policy.rules,
            earlier_comments=self._sample_at_close(day - timedelta(1)) if len(comments) >= FEWEST_COMMENTS else (),
        )
        return pool, volume

    def _sample_at_close(self, day: date) -> tuple[Terms, ...]:
        comments = self._released_comments(day, {one.verdict.article_id for one in self.membership.pooled(day)})
        on_time = [one for one in comments if self._day_index.day_of(one) <= day]
        return tuple(terms_of(one.text) for one in sample(on_time, SAMPLED_COMMENTS))

    def _released_comments(self, day: date, members: set[str]) -> list[Comment]:
        """Return the day's comments that belong to the event, whose articles of that day are `members`."""
        day_index, policy, last_day = self._day_index, self._policy, day + timedelta(self._settings.settle_days)
        allows_article = cache(policy.allows_article)

        @cache
        def follows_blog(name: str) -> bool:
            """Return whether this is a live blog that the definition takes in, or that has a member post today."""
            store = policy.store
            if not store.is_blog(name) or not allows_article(name):
                return False
            blog = store.article(name)
            is_taken = any(self.membership.standing(blog, self.labels)[:2]) if blog else self.labels.get(name, False)
            return is_taken or not members.isdisjoint(store.posts(name))

        def belongs(comment: Comment) -> bool:
            if comment.article_id in members or (comment.article_id and follows_blog(comment.article_id)):
                return True
            if day_index.event.id in comment.events:
                return not comment.article_id or allows_article(comment.article_id)
            matcher = day_index.matcher
            return not comment.article_id and bool(matcher.by_keyword(comment) - matcher.excluding(comment))

        def is_released(comment: Comment) -> bool:
            return day_index.day_of(comment) <= last_day and policy.is_released("comment", comment.id)

        held, known = day_index.held_comments(day), day_index.last_pooled(day)
        with policy.noting_due_time(self.due_at, day):
            return [one for one in held if belongs(one) and (one.id in known or is_released(one))]

    def _set_volume(self, day: date, volume: Volume | None) -> None:
        self.volumes.pop(day, None)
        if volume and (volume.articles or volume.comments) and self._day_index.event.covers(day):
            self.volumes[day] = volume

    def prepare(self, day: date) -> PreparedDay | None:
        if day not in self.prepared:
            pool = self.pool(day)
            self.prepared[day] = prepare_day(pool, self._settings, self._model) if pool else None
        return self.prepared[day]

    def prepare_ahead(self, spread: ParallelMap) -> Iterator[date]:
        """Prepare the stale days through `spread`, and give each in date order when it is ready."""

        def prepare(day: date) -> tuple[PreparedDay | None, Volume | None, datetime | None]:
            return self.prepare(day), self.volumes.get(day), self.due_at.get(day)

        days = [] if self.archived else sorted(self.fold.stale.keys() - self.prepared.keys() - set(self._seals.days()))
        for day, (prepared, volume, due) in zip(days, spread(prepare, days), strict=True):
            self.prepared[day] = prepared
            self._set_volume(day, volume)
            self.due_at |= {day: due} if due else {}
            yield day

    def trust_published(self, entry: Entry, notes: DayNotes | None, cause: int) -> None:
        """Take a published entry on trust, to learn cheaply what later days inherit. It is computed later."""
        self._remember(PastDay(entry.day, with_texts(chosen_in(entry, notes), entry, self._day_index), entry), cause)
        self.touch(entry.day, DirtyMark(Urgency.KNOCK_ON, cause))

    def compose(self, day: date, notes: DayNotes | None, cause: int) -> tuple[Entry | None, DayNotes | None]:
        """Return the day's entry and notes. `notes` are the published ones, which a sealed day keeps."""
        if seal := self._seals.get(day):
            entry, notes = self._show_sealed(seal, day, notes)
            remembered = with_texts(chosen_in(seal.entry, seal), seal.entry, self._day_index)
        elif self.archived or not self.prepare(day):
            self.prepared.pop(day, None)
            self._entities.pop(day, None)
            self._set_volume(day, None if self.archived else self.volumes.get(day))
            self.fold.record(day, None, cause)
            return None, None
        else:
            entry, notes, remembered = self._compute(day)
        if entry:
            entry = replace(fitted_entry(entry), status=self._policy.status_of(day)).with_digest()
        self._remember(PastDay(day, remembered, entry), cause)
        return entry, notes

    def _compute(self, day: date) -> ComposedDay:
        if not (prepared := self.prepare(day)):
            return ComposedDay(None, None)
        entry, notes, remembered = compose_day(prepared, self.fold.before(day), self._settings, self._model)
        self._entities[day] |= prepared.known_entities()
        redactor = Redactor(self._policy, self._day_index)
        return ComposedDay(entry and redactor.redact(entry), notes and redactor.screen(fitted_notes(notes)), remembered)

    def _show_sealed(self, seal: Seal, day: date, notes: DayNotes | None) -> tuple[Entry | None, DayNotes | None]:
        sealed = SealedDay(seal, DayItems(day, self._day_index, self._policy), self._settings, self._model)
        with self._policy.noting_due_time(self.due_at, day):
            shown = sealed.show(None, None) if self.archived else sealed.show(notes, lambda: self._compute(day)[:2])
        self.prepared.pop(day, None)
        self._set_volume(day, seal.volume)
        return shown

    def _remember(self, past: PastDay, cause: int) -> None:
        memory = remember(self.fold.before(past.day), past, self._settings, self._model, self._entities[past.day])
        self.fold.record(past.day, memory, cause)


def _pop_due(due_at: dict[date, datetime], now: datetime) -> list[date]:
    days = [day for day, time in due_at.items() if time <= now]
    for day in days:
        del due_at[day]
    return days


def fitted_entry(entry: Entry, most_bytes: int = limits.MESSAGE_BYTES) -> Entry:
    """Drop the last items until the entry fits a message. Only pins can bring in that much, and text is never cut."""
    while len(orjson.dumps(entry)) > most_bytes:
        if entry.comments:
            entry = replace(entry, comments=entry.comments[:-1])
        else:
            threads = {sentence.thread for sentence in entry.sentences[:-1]}
            kept = tuple(thread for thread in entry.threads if thread.id in threads)
            entry = replace(entry, sentences=entry.sentences[:-1], threads=kept)
    return entry


def fitted_notes(notes: DayNotes) -> DayNotes:
    return replace(notes, runners_up=tuple(one for one in notes.runners_up if len(one.text) <= limits.LINE_CHARACTERS))
