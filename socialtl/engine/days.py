"""An event's days, kept up to date: the timeline, folded over them with what each inherits."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any

from socialtl.engine.calendar import Calendar
from socialtl.engine.fitting import fitted_entry, fitted_notes
from socialtl.engine.fold import Fold, Mark, Urgency
from socialtl.engine.membership import Membership
from socialtl.engine.pools import days_informed_by, days_told_of, gather
from socialtl.records import DayNotes, Decision, Entry, Kept, Volume
from socialtl.records.times import day_of
from socialtl.scoring.model import Model
from socialtl.settings import Settings
from socialtl.text.analysis import AnalysedArticle
from socialtl.timeline.day import Memory, PreparedDay, compose_day, prepare_day
from socialtl.timeline.pool import DayPool
from socialtl.timeline.rules import Rules

# Like `map`, but it may call the function in copies of this process, so only the results count.
Spread = Callable[[Callable[[date], Any], Sequence[date]], Iterable[Any]]


class Days:
    def __init__(self, calendar: Calendar, settings: Settings, model: Model) -> None:
        self._calendar, self._settings, self._model = calendar, settings, model
        self.membership = Membership(calendar, settings, model)
        self.fold: Fold[Memory] = Fold(Memory())
        self.prepared: dict[date, PreparedDay | None] = {}
        self.volumes: dict[date, Volume] = {}
        self.rules = Rules()
        self.labels: Mapping[str, bool] = {}  # what editors have said of articles: pinned, or vetoed

    def touch_articles(self, day: date, mark: Mark) -> None:
        self.membership.fold.mark(day, mark)

    def touch(self, day: date, mark: Mark) -> None:
        # A day that was never computed takes its turn, since the days before it may not be computed either.
        if mark.urgency is Urgency.AT_ONCE and day not in self.fold:
            mark = mark._replace(urgency=Urgency.DIRECT)
        self.prepared.pop(day, None)
        self.fold.mark(day, mark)

    def touch_days_of(self, articles: Iterable[AnalysedArticle], mark: Mark) -> None:
        told = mark._replace(urgency=min(mark.urgency, Urgency.DIRECT))
        informed = mark._replace(urgency=Urgency.KNOCK_ON)
        articles = list(articles)
        for day in set().union(*(days_told_of(article, self._settings.settle_days) for article in articles)):
            self.touch(day, told)
        for day in {day for article in articles for day in days_informed_by(article)}:
            self.touch(day, informed)

    def ring_alarms(self, now: datetime, cause: int) -> None:
        """Touch the days on which the clock has released something."""
        for day in _rung(self._calendar.article_alarms, now):
            self.touch_articles(day, Mark(Urgency.AT_ONCE, cause))
            self.touch(day, Mark(Urgency.DIRECT, cause))  # an article of another event can release tagged comments
        for day in _rung(self._calendar.comment_alarms, now):
            self.touch(day, Mark(Urgency.DIRECT, cause))

    def marks(self) -> list[Mark]:
        return [*self.membership.fold.stale.values(), *self.fold.stale.values()]

    def track_next(self, urgency: Urgency, now: datetime, resting: Container[date] = ()) -> bool:
        taken = self.membership.fold.take(urgency, resting)
        if taken:
            day, mark = taken
            self.touch_days_of(self.membership.track(day, now, self.labels, mark.cause), mark)
        return taken is not None

    def pool(self, day: date, now: datetime) -> DayPool | None:
        self.volumes.pop(day, None)
        if not self._calendar.event.covers(day):
            return None
        pool, volume = gather(day, now, self._calendar, self.membership, self.rules, self._settings.settle_days)
        if volume.articles or volume.comments:
            self.volumes[day] = volume
        return pool

    def prepare(self, day: date, now: datetime) -> PreparedDay | None:
        if day not in self.prepared:
            pool = self.pool(day, now)
            self.prepared[day] = prepare_day(pool, self._settings, self._model) if pool else None
        return self.prepared[day]

    def prepare_ahead(self, now: datetime, spread: Spread) -> Iterator[date]:
        """Prepare the stale days through `spread`, and give each in date order when it is ready."""

        def prepare(day: date) -> tuple[PreparedDay | None, Volume | None, datetime | None]:
            return self.prepare(day, now), self.volumes.get(day), self._calendar.comment_alarms.get(day)

        days = sorted(self.fold.stale.keys() - self.prepared.keys())
        for day, (prepared, volume, alarm) in zip(days, spread(prepare, days), strict=True):
            self.prepared[day] = prepared
            self.volumes.pop(day, None)
            self.volumes |= {day: volume} if volume else {}
            self._calendar.comment_alarms |= {day: alarm} if alarm else {}
            yield day

    def recall(self, entry: Entry, cause: int) -> None:
        """Take a published entry on trust, to learn cheaply what later days inherit. It is computed later."""
        event, day, settling = self._calendar.event, entry.day, range(self._settings.settle_days + 1)
        cited = {sentence.article_id for sentence in entry.sentences}
        members = (one.article for ahead in settling for one in self.membership.members(day + timedelta(ahead)))
        freeze = Decision(action="freeze", event=event.id, day=day, keeps=Kept.of(replace(entry, comments=())))
        pool = DayPool(event, day, tuple(one for one in members if one.article.id in cited), rules=Rules([freeze]))
        prepared = prepare_day(pool, self._settings, self._model)
        self.fold.record(day, compose_day(prepared, self.fold.before(day), self._settings, self._model).memory, cause)
        self.touch(day, Mark(Urgency.KNOCK_ON, cause))

    def compose(self, day: date, now: datetime, cause: int) -> tuple[Entry | None, DayNotes | None]:
        prepared = self.prepare(day, now)
        if prepared is None:
            del self.prepared[day]
            self.fold.record(day, None, cause)
            return None, None
        composed = compose_day(prepared, self.fold.before(day), self._settings, self._model)
        self.fold.record(day, composed.memory, cause)
        notes = composed.notes and fitted_notes(composed.notes)
        if composed.entry is None:
            return None, notes
        is_today = day >= day_of(now, self._calendar.event.zone)
        return replace(fitted_entry(composed.entry), status="open" if is_today else "closed").sealed(), notes


def _rung(alarms: dict[date, datetime], now: datetime) -> list[date]:
    days = [day for day, time in alarms.items() if time <= now]
    for day in days:
        del alarms[day]
    return days
