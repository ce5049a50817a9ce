"""One event's state. Every change, from a late comment to a takedown, is an upsert that makes some days stale."""

from collections.abc import Container, Iterable
from datetime import UTC, date, datetime, timedelta

from socialtl.engine.calendar import Calendar
from socialtl.engine.changes import Change
from socialtl.engine.copies import Copy
from socialtl.engine.days import Days
from socialtl.engine.edition import Edition
from socialtl.engine.fold import Mark, Urgency
from socialtl.engine.holdings import Holdings
from socialtl.engine.journal import Journal
from socialtl.engine.ledger import Item, Ledger
from socialtl.engine.redaction import Redactor
from socialtl.engine.rulings import Rulings
from socialtl.records import Article, Comment, Decision, Overview
from socialtl.records.times import day_of
from socialtl.scoring.comments import AnalysedComment
from socialtl.scoring.model import Model
from socialtl.settings import Settings
from socialtl.text.analysis import AnalysedArticle
from socialtl.timeline.day import Memory
from socialtl.timeline.pool import DayPool
from socialtl.timeline.recap import rank_days
from socialtl.timeline.rules import Rules
from socialtl.tracking.tracker import Verdict

RECAP_DAYS = 10
_LATEST_DAYS = 2  # the likeliest to have changed while no worker had the event


class Story:
    def __init__(
        self, event_id: str, ledger: Ledger, journal: Journal, settings: Settings, model: Model, cause: int
    ) -> None:
        self._ledger, self._settings, self._model = ledger, settings, model
        self.event = ledger.event(event_id)
        self.holdings = Holdings(event_id, ledger, journal)
        self.edition = Edition(event_id)
        self.now = datetime.min.replace(tzinfo=UTC) + timedelta(2)
        self.archived = False  # its entries are final: it keeps what they show, and acts on removals alone
        self.cause = cause  # the number of the batch of input that is being added
        self.restart()

    def restart(self) -> None:
        """Forget all that is derived, and apply the current definition to what is held."""
        self.event = self._ledger.event(self.event.id)
        self._calendar = Calendar(self.event, self.holdings, self._model, self._settings.settle_days)
        self.days = Days(self._calendar, self._settings, self._model)
        self._rulings = Rulings(self.holdings, self._calendar, self.days)
        self._trusted: set[date] = set()
        self._rules_changed: int | None = self.cause
        self._doubted = self.edition.days()  # published days that may show something forbidden
        for day in self._calendar.article_days():
            self.days.touch_articles(day, self._mark())
        for day in {*self._calendar.comment_days(), *self._doubted}:
            self.days.touch(day, self._mark())

    def take_over(self) -> None:
        """Restart from stored state. The older entries are checked last, so that news does not wait for them."""
        self.restart()
        self._trusted = set(sorted(self.edition.entries)[:-_LATEST_DAYS])

    def add(self, copies: Iterable[Copy[Item]]) -> None:
        for copy in copies:
            kind, item_id = copy.record.type, copy.record.id
            old = self.holdings.get(kind, item_id)
            if self.archived and old is None:
                continue
            was_down = old is not None and self.holdings.is_down(kind, item_id)
            self.holdings.put(copy)
            new = self.holdings.get(kind, item_id)
            if new != old or (old and was_down != self.holdings.is_down(kind, item_id)):
                self._replace(old, new)

    def notice(self, kind: str, item_id: str) -> None:
        """The ledger has learnt something of an item."""
        if old := self.holdings.get(kind, item_id):
            self.holdings.scrub(old)
            self._replace(old, self.holdings.get(kind, item_id))
            return
        self._doubted |= self.edition.days_showing(kind, item_id)  # an earlier set of workers may have published it
        if kind == "article":
            self._touch_strays(item_id)

    def decide(self, decision: Decision) -> None:
        """The ledger has a new decision for this event."""
        kind, value = decision.target
        if decision.action == "erase" and kind == "author":
            for comment, _ in list(self.holdings.comments.values()):
                if Rules.matches_comment(decision, comment):
                    self.notice("comment", comment.id)
        elif decision.action == "erase":
            self.notice(kind, value)
        self._doubt_rules()

    def _doubt_rules(self) -> None:
        self._doubted |= self.edition.days()
        if self._rules_changed is None:
            self._rules_changed = self.cause

    def _replace(self, old: Item | None, new: Item | None) -> None:
        if old:
            self._calendar.leave(old)
        if new:
            self._calendar.enter(new)
        for item in filter(None, (old, new)):
            if isinstance(item, Comment):
                day = self._calendar.home_of(item)
                self.days.touch(day, self._mark())
                if old:
                    self._doubted.add(day)
            else:
                self._touch_article(item, revised=old is not None)

    def _touch_article(self, article: Article, *, revised: bool) -> None:
        day = self._calendar.day_of(article)
        self.days.touch_articles(day, self._mark(Urgency.AT_ONCE if revised else Urgency.DIRECT))
        if self.holdings.threads.get(article.id):
            self.days.touch(day, self._mark())
            self._touch_strays(article.id)
        if revised:
            self._doubted |= {day - timedelta(back) for back in range(self._settings.settle_days + 1)}
        if self.days.labels.get(article.id) is False:
            self._doubt_rules()

    def _touch_strays(self, article_id: str) -> None:
        """Until its article comes, a tagged comment stands on the day that it was posted."""
        comments = (self.holdings.comments[one].record for one in self.holdings.threads.get(article_id, ()))
        for day in {self._calendar.day_of(comment) for comment in comments if self.event.id in comment.events}:
            self.days.touch(day, self._mark())
            self._doubted.add(day)

    def _mark(self, urgency: Urgency = Urgency.DIRECT) -> Mark:
        return Mark(urgency, self.cause)

    def set_clock(self, now: datetime) -> None:
        before, self.now = self.now, now
        if now < before:
            self.restart()
        elif (was_today := day_of(before, self.event.zone)) != self.today and was_today in self.days.fold:
            self.days.fold.mark(was_today, self._mark(Urgency.AT_ONCE))
        self.days.ring_alarms(now, self.cause)

    @property
    def today(self) -> date:
        return day_of(self.now, self.event.zone)

    @property
    def rules(self) -> Rules:
        self._update_rules()
        return self.days.rules

    def _update_rules(self) -> None:
        if self._rules_changed is not None:
            self._rulings.apply(self.decisions(), self._rules_changed)
            self._rules_changed = None

    def redact(self) -> list[Change]:
        """Take down at once what may no longer be shown. `step` then fills the gaps."""
        redactor, changes = Redactor(self.holdings, self._calendar, self.rules, self.now), []
        doubted, self._doubted = self._doubted, set()
        for day in sorted(doubted):
            entry, notes = self.edition.entries.get(day), self.edition.notes.get(day)
            changed = self.edition.set_day(day, entry and redactor.entry(entry), notes and redactor.notes(notes))
            if changed:
                self.days.touch(day, self._mark(Urgency.AT_ONCE if changed[0].kind == "entry" else Urgency.DIRECT))
            changes += changed
        return changes

    def track(self) -> None:
        """Settle which articles belong, without computing any entry."""
        self._update_rules()
        while self.days.track_next(Urgency.KNOCK_ON, self.now):
            pass

    def step(self, resting: Container[date] = ()) -> tuple[date | None, list[Change]] | None:
        """Do the most urgent piece of work, if any is due. Gives the day whose entry it computed, and what changed."""
        self._update_rules()
        for tracking, composing in _ORDER_OF_WORK:
            if self.days.track_next(tracking, self.now, resting):
                return None, []
            if taken := self.days.fold.take(composing, resting):
                day, mark = taken
                if day in self._trusted and day in self.edition.entries:
                    self._trusted.remove(day)
                    self.days.recall(self.edition.entries[day], mark.cause)
                    return None, []
                return day, self.compose(day, mark)
        return None

    def compose(self, day: date, mark: Mark) -> list[Change]:
        return self.edition.set_day(day, *self.days.compose(day, self.now, mark.cause))

    def oldest_cause(self) -> int | None:
        """The first batch of input that the published entries may not reflect. None if they reflect all."""
        causes = [mark.cause for mark in self.days.marks()]
        return min(causes if self._rules_changed is None else [*causes, self._rules_changed], default=None)

    def overview(self) -> Overview:
        ranked = (day for day in rank_days(self.articles(), self.event, self._model) if day in self.edition.entries)
        pinned = [one.day for one in self.rules.pins if one.day and one.day in self.edition.entries]
        return Overview(
            event=self.event.id,
            title=self.event.title or self.event.id,
            timezone=self.event.timezone,
            volumes=tuple(self.days.volumes[day] for day in sorted(self.days.volumes)),
            recap=tuple(dict.fromkeys([*pinned, *ranked]))[:RECAP_DAYS],
        )

    def decisions(self) -> tuple[Decision, ...]:
        """Those in force."""
        return self._ledger.decisions.in_force(self.event.id)

    def set_aside(self) -> dict[str, str]:
        return self._calendar.set_aside()

    def verdicts(self) -> list[Verdict]:
        self.track()
        return [one.verdict for one in self.days.membership.judged()]

    def articles(self) -> list[AnalysedArticle]:
        """The visible members, in order of time."""
        self.track()
        return [one.article for one in self.days.membership.judged() if one.verdict.accepted]

    def pool(self, day: date) -> DayPool | None:
        self.track()
        return self.days.pool(day, self.now)

    def comments(self, day: date) -> tuple[AnalysedComment, ...]:
        pool = self.pool(day)
        return pool.comments if pool else ()

    def memory_before(self, day: date) -> Memory:
        return self.days.fold.before(day)


# Membership that changed directly is always settled first, so no day is computed from an article that is gone.
_ORDER_OF_WORK = (
    (Urgency.DIRECT, Urgency.AT_ONCE),
    (Urgency.DIRECT, Urgency.DIRECT),
    (Urgency.KNOCK_ON, Urgency.KNOCK_ON),
)
