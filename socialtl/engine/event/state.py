"""One event's state. Every change, from a late comment to a takedown, is an upsert that makes some days stale."""

from collections.abc import Container, Iterable
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from socialtl.analysis import AnalysedArticle
from socialtl.engine.event.days import Days
from socialtl.engine.event.fold import DirtyMark, Urgency
from socialtl.engine.event.invalidation import DecisionApplier
from socialtl.engine.event.presenter import Presenter
from socialtl.engine.event.published import Published
from socialtl.engine.policy.policy import Policy
from socialtl.engine.policy.redaction import Redactor
from socialtl.engine.seals.chosen import chosen_in, with_texts
from socialtl.engine.seals.store import Seals
from socialtl.engine.store import ControlState, DayIndex, ItemStore, Journal
from socialtl.model import Model
from socialtl.records import (
    Article,
    Change,
    Comment,
    DayNotes,
    Decision,
    Edit,
    Entry,
    Item,
    Notice,
    Overview,
    Record,
    Seal,
    Version,
)
from socialtl.records.changes import Document, DocumentKind
from socialtl.records.times import day_of
from socialtl.settings import Settings
from socialtl.timeline.day import LOOK_BACK, DayPool, Memory
from socialtl.timeline.memory import PastDay, remember
from socialtl.timeline.recap import rank_days, spread_over_story
from socialtl.tracking import TrackerVerdict

_LATEST_DAYS = 2  # the likeliest to have changed while no worker had the event


class EventState:
    def __init__(
        self, event_id: str, control: ControlState, journal: Journal, settings: Settings, model: Model, cause: int
    ) -> None:
        self._control, self.settings, self._model = control, settings, model
        self.event = control.event(event_id)
        self.store = ItemStore(event_id, control, journal)
        self.seals = Seals(self.store)
        self.published = Published(event_id)
        self.now = datetime.min.replace(tzinfo=UTC) + timedelta(2)
        self.cause = cause  # the number of the batch of input that is being added
        self._erased_from: set[date] = set()  # days whose seals may hold erased text
        self.restart()

    def restart(self) -> None:
        """Forget all that is derived, and apply the current definition to what is held."""
        self.event = self._control.event(self.event.id)
        self.day_index = DayIndex(self.event, self.store, self._model, self.settings.settle_days)
        self._policy = Policy(self.event, self.store, self.day_index.analysed, self.now)
        self.days = Days(self.day_index, self._policy, self.seals, self.settings, self._model)
        self._applier = DecisionApplier(self._policy, self.day_index, self.days)
        self._presenter = Presenter(self._policy, self.day_index, self.published, self.settings)
        self._to_present: dict[date, int] = {}  # days whose edits or approval may now give more, each with its cause
        self._trusted: set[date] = set()
        self._blogs: dict[str, object] = {}  # all that each live blog last meant for its posts and comments
        self._rules_changed: int | None = None
        self._to_screen: set[date] = set()  # published days that may show something forbidden
        self.mark_rules_changed()
        for day in self._presenter.days():
            self._presenter.cite(day)
        for day in self.day_index.article_days():
            self.days.touch_articles(day, self._mark())
        for day in {*self.day_index.comment_days(), *self.seals.days(), *self._to_screen}:
            self.days.touch(day, self._mark())

    def take_over(self) -> None:
        """Restart from stored state. The older entries are checked last, so that news does not wait for them."""
        self.restart()
        for day in self.seals.days():
            self.seals.scrub(day, set())
        self._trusted = set(sorted(self.published.entries)[:-_LATEST_DAYS]) - set(self.seals.days())

    def add(self, versions: Iterable[Version[Item]]) -> None:
        for version in versions:
            kind, item_id = version.record.type, version.record.id
            old = self.store.get(kind, item_id)
            if old is None and self.days.archived and not self.published.days_citing(kind, item_id):
                continue
            was_down = old is not None and self.store.is_down(kind, item_id)
            self.store.put(version)
            new = self.store.get(kind, item_id)
            is_changed = new != old and not _only_came_again(old, new)
            if is_changed or (old and was_down != self.store.is_down(kind, item_id)):
                self._replace(old, new)
            if kind == "article" and (is_changed or item_id in self._blogs):
                self._touch_blogs({item_id, *(one.part_of for one in (old, new) if isinstance(one, Article))})

    def keep_down(self, versions: Iterable[Version[Record]]) -> list[str]:
        """Keep the removed comments among these down until `confirm`, and return their ids. Call it before `add`.

        An approval may only repeat a copy that named another article, and that a backfill has yet to bring.
        """
        approved = (one.id for one, _ in versions if isinstance(one, Comment) and one.status == "approved")
        noticed = (one for one in approved if self._control.notices.on("comment", one))
        ids = [one for one in noticed if self.store.is_down("comment", one)]
        self.store.unconfirmed.update(ids)
        return ids

    def confirm(self, comment_id: str) -> None:
        self.store.unconfirmed.discard(comment_id)
        self._replace(None, self.store.comment(comment_id))

    def add_expired_versions(self, notices: Iterable[Version[Notice]]) -> None:
        """Take notices that stand for versions which expired before the event wanted them."""
        for version in notices:
            if self._control.notices.on(version.record.type, version.record.id):
                self.store.statuses.add(version)
                if version.record.type == "comment":
                    self._replace(held := self.store.comment(version.record.id), held)

    def sealed_part_of(self, article_id: str) -> Article | None:
        """Return what the seals have of an article, for when its record is gone."""
        seals = filter(None, map(self.seals.get, self.published.days_citing("article", article_id)))
        sentences = (one for seal in seals if seal.entry for one in seal.entry.sentences)
        texts = [one.text for one in sentences if one.article_id == article_id]
        return Article(id=article_id, published=date(2000, 1, 1), text="\n".join(sorted(texts))) if any(texts) else None

    def add_seal(self, seal: Seal, *, stored: bool = False) -> None:
        if self.seals.add(seal, stored=stored):
            self.published.index(seal.entry)
            for day in [seal.day] if seal.day else {*self.days.fold, *self.day_index.article_days()}:
                self.days.touch(day, self._mark())

    def notice(self, kind: str, item_id: str) -> bool:
        """Apply a new notice or erasure of an item, and return whether that erased text which the event had."""
        if kind == "comment":
            return self._notice(kind, item_id)
        posts = {*self.store.posts(item_id), *self.published.posts_of(item_id)}  # only a sealed day may still have one
        erased = [self._notice(kind, name) for name in (item_id, *sorted(posts))]
        self._touch_blogs({item_id})
        self._control.scrub_edits(self.event.id)
        return any(erased)

    def _notice(self, kind: str, item_id: str) -> bool:
        old, citing = self.store.get(kind, item_id), self.published.days_citing(kind, item_id)
        if old:
            self.store.scrub(old)
            self._replace(old, new := self.store.get(kind, item_id))
        else:
            self._screen_again(citing)
            if kind == "article":
                self._touch_tagged_comments(item_id)
        is_erased = new != old if old else bool(citing) and self.store.is_erased(self.event.id, kind, item_id)
        if is_erased:
            self._erased_from |= citing
        if is_erased and isinstance(old, Article):
            self._erased_from.update(self.day_index.reach_of(self.day_index.day_of(old)))
        return is_erased

    def decide(self, decision: Decision) -> None:
        """Apply a new decision for this event."""
        if decision.is_of_review:
            self._present_at_once(decision.day)
            return
        kind, value = decision.target
        if decision.action == "erase" and kind == "author":
            for comment in self.store.written_by(value):
                self.notice("comment", comment.id)
        elif decision.action == "erase":
            self.notice(kind, value)
        if decision.action == "erase":
            self._erased_from.update(self.seals.days())
        self.mark_rules_changed()

    def edit(self, edit: Edit) -> None:
        """Apply a new version of an edit."""
        self._control.scrub_edits(self.event.id)
        self._present_at_once(edit.day)
        if edit.id:  # a sentence, thread or subject can be on any day
            self._present_again(self.published.days())

    def _present_at_once(self, day: date | None) -> None:
        if not day:
            return
        if day in self.days.fold.stale and day in self.days.fold:
            self.days.fold.mark(day, self._mark(Urgency.AT_ONCE))
        self._presenter.cite(day)
        self._present_again([day])

    def _present_again(self, days: Iterable[date]) -> None:
        self._to_present = dict.fromkeys(days, self.cause) | self._to_present

    def mark_rules_changed(self) -> None:
        self._control.scrub_edits(self.event.id)
        self._present_again(self._presenter.days())
        self._to_screen |= self.published.days()
        if self._rules_changed is None:
            self._rules_changed = self.cause

    def _screen_again(self, days: Iterable[date]) -> None:
        self._to_screen.update(days := list(days))
        self.days.touch_sealed(days, self._mark())
        if days:
            self._present_again(self._presenter.days().intersection(days))

    def _replace(self, old: Item | None, new: Item | None) -> None:
        if old:
            self.day_index.leave(old)
        if new:
            self.day_index.enter(new)
        for item in filter(None, (old, new)):
            if citing := self.published.days_citing(item.type, item.id):
                self._screen_again(citing)
            if isinstance(item, Comment):
                day = self.day_index.home_of(item)
                is_late = self.day_index.day_of(item) > day
                (self.days.touch if is_late else self.days.touch_comments)(day, self._mark())
                self.day_index.in_memory[day] = None
            else:
                self._touch_article(item, revised=old is not None)

    def _touch_blogs(self, names: set[str | None]) -> None:
        """Mark the days of each blog's posts and comments, unless a new copy of it has changed nothing for them."""
        store = self.store
        for name in (name for name in names if name and (name in self._blogs or store.is_blog(name))):
            blog = store.article(name)
            standing = blog and self.days.membership.standing(blog, {})
            meaning = store.is_blog(name), store.is_down("article", name), store.embargoes(name), standing
            if self._blogs.get(name) == meaning:
                continue
            self._blogs[name] = meaning
            for post in filter(None, map(store.article, store.posts(name))):
                self._screen_again(self.published.days_citing("article", post.id))
                self._touch_article(post, revised=True)
            items = [blog, *map(store.comment, store.thread(name))]
            days = {self.day_index.day_of(item) for item in items if item}
            self._screen_again(days)
            for day in days:
                self.days.touch_comments(day, self._mark())

    def _touch_article(self, article: Article, *, revised: bool) -> None:
        day = self.day_index.day_of(article)
        self.days.touch_articles(day, self._mark(Urgency.AT_ONCE if revised else Urgency.DIRECT))
        if self.store.thread(article.id):
            self.days.touch_comments(day, self._mark())
            self._touch_tagged_comments(article.id)
        if revised:
            self._screen_again(self.day_index.reach_of(day))
        else:
            self.days.touch_sealed(self.day_index.reach_of(day), self._mark())

    def _touch_tagged_comments(self, article_id: str) -> None:
        """Mark the days on which the article's tagged comments were posted, as they stand there until it comes."""
        comments = filter(None, map(self.store.comment, self.store.thread(article_id)))
        for day in {self.day_index.day_of(comment) for comment in comments if self.event.id in comment.events}:
            self.days.touch_comments(day, self._mark())

    def _mark(self, urgency: Urgency = Urgency.DIRECT) -> DirtyMark:
        return DirtyMark(urgency, self.cause)

    def set_clock(self, now: datetime) -> None:
        before, self.now, self._policy.now = self.now, now, now
        if now < before:
            self.restart()
        elif (was_today := day_of(before, self.event.zone)) != self.today:
            for day in (day for day in self.days.fold if was_today <= day <= self.today):
                self.days.fold.mark(day, self._mark(Urgency.AT_ONCE))
            self._present_again(day for day in self._presenter.days() if was_today <= day <= self.today)
        self.days.touch_due_days(self.cause)

    @property
    def today(self) -> date:
        return day_of(self.now, self.event.zone)

    @property
    def policy(self) -> Policy:
        self._update_rules()
        return self._policy

    def _update_rules(self) -> None:
        if self._rules_changed is not None:
            self._applier.apply(self._rules_changed)
            self._rules_changed = None

    def redactor(self, day: date | None = None) -> Redactor:
        seal = self.seals.get(day) if day else None
        return Redactor(self.policy, self.day_index, seal.basis if seal else ())

    def redact(self) -> list[Change]:
        """Take down at once what may no longer be shown, and scrub the seals. `step` then fills the gaps."""
        self.scrub_seals()
        overview = self.published.overview if self._rules_changed is not None or self._to_screen else None
        changes = self.published.set_overview(self.redactor().overview(overview)) if overview else []
        doubted, self._to_screen = self._to_screen, set()
        for day in sorted(doubted):
            entry, notes, redactor = self.published.entries.get(day), self.published.notes.get(day), self.redactor(day)
            changed = self.published.set_day(day, entry and redactor.redact(entry), notes and redactor.notes(notes))
            if changed:
                self.days.touch(day, self._mark(Urgency.AT_ONCE if changed[0].kind == "entry" else Urgency.DIRECT))
            changes += changed
        return changes

    def scrub_seals(self) -> None:
        days, self._erased_from = self._erased_from, set()
        for day in days:
            if (seal := self.seals.get(day)) and seal.entry:
                left = self.redactor(day).screen(seal.entry)
                self.seals.scrub(day, set(self.redactor(day).orphaned_labels(left, left) if left else ()))

    def track(self) -> None:
        """Settle which articles belong, without computing any entry."""
        self._update_rules()
        while self.days.track_next(Urgency.KNOCK_ON):
            pass

    def step(self, resting: Container[date] = ()) -> tuple[date | None, list[Change]] | None:
        """Do the most urgent piece of work, if any is due. Gives the day whose entry it computed, and what changed."""
        self._update_rules()
        for urgency in Urgency:
            if urgency is Urgency.DIRECT and (changes := self.present_next()) is not None:
                return None, changes
            # Membership that changed directly is settled first, so no day is computed from an article that is gone.
            if self.days.track_next(max(urgency, Urgency.DIRECT), resting):
                return None, []
            with self.days.fold.working_on(urgency, resting) as taken:
                if not taken:
                    continue
                day, mark = taken
                if day in self._trusted and (entry := self.published.unedited(day)):
                    self._trusted.remove(day)
                    self.days.trust_published(entry, self.published.notes.get(day), mark.cause)
                    return None, []
                return day, self.compose(day, mark)
        return None

    def compose(self, day: date, mark: DirtyMark) -> list[Change]:
        return self._publish(day, *self.days.compose(day, self.published.notes.get(day), mark.cause))

    def present_next(self) -> list[Change] | None:
        """Apply the edits and the approval again to one day that needs nothing else. None if there is no such day."""
        day = next((day for day in self._to_present if day not in self.days.fold.stale), None)
        if day is None:
            return None
        redactor, entry, notes = self.redactor(day), self.published.unedited(day), self.published.notes.get(day)
        return self._publish(day, entry and redactor.redact(entry), notes and redactor.notes(notes))

    def _publish(self, day: date, entry: Entry | None, notes: DayNotes | None) -> list[Change]:
        with self._policy.noting_due_time(self.days.due_at, day):
            presented = self._presenter.present(day, entry, notes, self.redactor(day))
        self._to_present.pop(day, None)
        return self.published.set_day(day, *presented)

    def oldest_cause(self) -> int | None:
        """Return the first batch of input that the published entries may not reflect. None if they reflect all."""
        causes = [*(mark.cause for mark in self.days.marks()), *self._to_present.values()]
        return min(causes if self._rules_changed is None else [*causes, self._rules_changed], default=None)

    def overview(self) -> Overview:
        self.track()
        members = [one for one in self.days.membership.judged() if one.verdict.accepted]
        ranked = rank_days([one.mentions for one in members], self.event, self._model)
        pinned = [one.day for one in self.policy.rules.pins if one.day]
        days = *pinned, *ranked, *sorted(self.published.entries)
        best = list(dict.fromkeys(day for day in days if day in self.published.entries))
        overview = Overview(
            event=self.event.id,
            title=self.title(),
            timezone=self.event.timezone,
            volumes=tuple(self.days.volumes[day] for day in sorted(self.days.volumes)),
            recap=spread_over_story(best, pinned),
        )
        return self.redactor().overview(overview)

    def publish_title(self) -> list[Change]:
        """Publish the title and zone ahead of the rest of the overview, which waits until every day is computed."""
        overview = self.published.overview or Overview(event=self.event.id, title=self.event.id)
        named = replace(overview, title=self.title(), timezone=self.event.timezone)
        return self.published.set_overview(named) if named != overview else []

    def publish_overview(self) -> list[Change]:
        return self.published.set_overview(self.overview())

    def entries(self) -> list[Entry]:
        return [entry for _, entry in sorted(self.published.entries.items())]

    def documents(self) -> dict[tuple[DocumentKind, str], Document]:
        """Return the published entries, notes and overview, by kind and key."""
        return self.published.documents()

    def take_seal_changes(self) -> list[Change]:
        return self.seals.take_changes()

    def failed_days(self) -> set[date]:
        return self.days.failed()

    def set_aside(self) -> dict[str, str]:
        return self.day_index.set_aside()

    def title(self) -> str:
        return self.event.title if self.event.title and self.policy.allows_text(self.event.title) else self.event.id

    def verdicts(self) -> list[TrackerVerdict]:
        self.track()
        return [one.verdict for one in self.days.membership.judged()]

    def articles(self) -> list[AnalysedArticle]:
        """Return the released members, in order of time."""
        members = (one.article_id for one in self.verdicts() if one.accepted)
        return [analysed for article_id in members if (analysed := self.day_index.analysed_by_id(article_id))]

    def memory_before(self, day: date) -> Memory:
        """Return what the day inherits. An event that has computed no day takes it from the published ones."""
        if next(iter(self.days.fold), None):
            return self.days.fold.before(day)
        memory, published = Memory(), self.published
        for earlier in sorted(one for one in published.days() if one < day)[-2 * LOOK_BACK :]:
            entry = published.unedited(earlier)
            chosen = with_texts(chosen_in(entry, published.notes.get(earlier)), entry, self.day_index)
            memory = remember(memory, PastDay(earlier, chosen, entry), self.settings, self._model, {})
        return memory

    def pool(self, day: date) -> DayPool | None:
        self.track()
        return self.days.pool(day)


def _only_came_again(old: Item | None, new: Item | None) -> bool:
    """Return whether a post, or a blog with no text of its own, has only come again in a newer copy of the blog."""
    if not (isinstance(old, Article) and isinstance(new, Article)):
        return False
    if old.live and not old.text:
        return replace(old, updated=new.updated, version=new.version) == new
    return bool(old.part_of and old.version and new.version) and replace(old, version=new.version) == new
