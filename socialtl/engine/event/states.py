"""The events of one process or partition, with the control state that they share, and their restoring from tables."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from socialtl.engine.event.state import EventState
from socialtl.engine.routing.tables import EVERYWHERE
from socialtl.engine.store import MOVED, STATUSES, Control, ControlState, Journal, Notices, fingerprint, read_versions
from socialtl.model import Model
from socialtl.records import (
    Article,
    Change,
    Comment,
    Decision,
    Edit,
    Event,
    Fingerprint,
    Item,
    Notice,
    Record,
    Seal,
    Version,
)
from socialtl.records.items import FINAL
from socialtl.records.versions import items_in, only
from socialtl.settings import Settings
from socialtl.text.caches import clear_caches

ARCHIVED = "archived"  # in table format 1, the group whose presence says that its event is archived


class EventStates:
    def __init__(self, settings: Settings, model: Model, journal: Journal, notices: Notices | None = None) -> None:
        self._settings, self._model, self._journal = settings, model, journal
        self.control = ControlState(journal, notices)
        self._states: dict[str, EventState] = {}
        self._cause = 0
        self._erased_by: int | None = None  # the last batch that erased text which may still be in a cache
        self._found: list[Version[Fingerprint]] = []

    def __iter__(self) -> Iterator[EventState]:
        return iter([self._states[event_id] for event_id in sorted(self._states)])

    def __contains__(self, event_id: str) -> bool:
        return event_id in self._states

    def __getitem__(self, event_id: str) -> EventState:
        if event_id not in self._states:
            state = EventState(event_id, self.control, self._journal, self._settings, self._model, self._cause)
            self._states[event_id] = state
        return self._states[event_id]

    def begin_batch(self, cause: int) -> None:
        self._cause = cause
        for state in self._states.values():
            state.cause = cause

    def deliver(self, address: str, versions: Sequence[Version[Record]]) -> None:
        """Take what a router sends to one event, or to EVERYWHERE."""
        if address != EVERYWHERE:
            self[address].add_expired_versions(only(versions, Notice))
            self[address].add(items_in(versions))
            return
        self.learn(only(versions, Fingerprint))
        for version in only(versions, Comment):
            self.control.add_moved(version)
            comment_id = version.record.id
            for state in self._states.values():
                if state.store.comment(comment_id) or state.published.days_citing("comment", comment_id):
                    state.add([version])

    def learn(self, versions: Iterable[Version[Control]]) -> set[str]:
        """Apply control records, and return the events whose definitions changed."""
        redefined, erased = set(), False
        for version in versions:
            record = version.record
            if isinstance(record, Seal):
                self[record.event].add_seal(record)
            elif not self.control.add(version):
                continue
            elif isinstance(record, Event):
                redefined.add(record.id)
            elif isinstance(record, Notice):
                erased |= self._notice(record)
            elif isinstance(record, Edit):
                self[record.event].edit(record)
            elif isinstance(record, Decision):
                self._decide(record)
                erased |= record.action == "erase"
            elif record.article in self.control.decisions.banned_articles:
                for state in self._states.values():
                    state.mark_rules_changed()
        for event_id in redefined:
            if event_id not in self._states or self[event_id].event != self.control.event(event_id):
                self[event_id].restart()
        if erased:
            self._erased_by = self._cause
        return redefined

    def forget_erased(self, unsettled_from: int | None = None) -> None:
        """Empty the caches once the work that an erasure caused is done, since that work can fill them again."""
        if self._erased_by is not None and (unsettled_from is None or unsettled_from > self._erased_by):
            self._erased_by = None
            clear_caches()

    def _notice(self, notice: Notice) -> bool:
        if notice.status in FINAL and notice.type == "article":
            self.fingerprint_held(notice.id)  # a veto may come after the text has gone
        elif notice.status in FINAL:
            self.control.scrub_moved(notice.id)
        return any([state.notice(notice.type, notice.id) for state in self._states.values()])  # noqa: C419 (all must hear)

    def _decide(self, decision: Decision) -> None:
        if decision.article and decision.action in ("veto", "erase"):
            self.fingerprint_held(decision.article)
        elif decision.action == "erase":
            self.control.scrub_moved(decision.comment)
        for state in self._states.values():
            if decision.event in (None, state.event.id):
                state.decide(decision)

    def fingerprint_held(self, article_id: str) -> None:
        """Fingerprint the held version of an article. It is quicker than a backfill, and works after input expires."""
        held = {state.store.article(article_id) or state.sealed_part_of(article_id) for state in self}
        for article in held.union(
            state.store.article(post) for state in self for post in state.store.posts(article_id)
        ):
            self.fingerprint(article)

    def fingerprint(self, article: Article | None) -> None:
        found = fingerprint(article) if article else []
        new = [one for one in found if one.record not in self.control.fingerprints]
        self.learn(new)
        self._found += new

    def take_fingerprints(self) -> list[Version[Fingerprint]]:
        """Return those that were made here from held text, for the owner to share with the other partitions."""
        found, self._found = self._found, []
        return found


def loading_order(groups: Iterable[str]) -> list[str]:
    """Sort a table's groups so that control state comes before the items, since it says which of them are erased."""
    return sorted(groups, key=lambda group: ("/" in group, group == MOVED))


def restore(states: EventStates, journal: Journal, chunks: Iterable[tuple[str, bytes]]) -> None:
    """Load some stored lines. The journal is left with what must be tidied."""
    for group, data in chunks:
        event_id, _, part = group.rpartition("/")
        versions = read_versions(data)
        for record, arrival in versions:
            if isinstance(record, Comment) and group == MOVED:
                states.control.add_moved(Version(record, arrival))
            elif isinstance(record, Item):
                _restore_item(states, journal, group, Version(record, arrival))
            elif isinstance(record, Notice) and part == STATUSES:
                states[event_id].store.statuses.add(Version(record, arrival))
            else:
                states.control.add(Version(record, arrival))
            journal.already_stored(group, arrival, record)
        if event_id and part != STATUSES and _is_sealed(states[event_id], part):
            for kind in ("article", "comment"):
                states[event_id].store.page_out(kind, [item.id for item, _ in items_in(versions)])


def _restore_item(states: EventStates, journal: Journal, group: str, version: Version[Item]) -> None:
    item, event_id = version.record, group.rpartition("/")[0]
    control, store = states.control, states[event_id].store
    remains = control.what_remains(event_id, item)
    if isinstance(item, Article) and (remains is not item or control.is_banned(item)):
        states.fingerprint(item)
    if remains is not item:
        journal.drop(group, version.arrival)
    store.put(version)
    if (held := store.version(item.type, item.id)) and held.arrival != version.arrival:
        journal.drop(group, version.arrival)  # superseded, and a crash came before it was dropped


def _is_sealed(state: EventState, day: str) -> bool:
    return state.seals.archived or state.seals.get(date.fromisoformat(day)) is not None


def adopt(states: EventStates, published: Iterable[Change]) -> None:
    """Take up the documents and seals of an earlier run. Call it first, so that old items are loaded to disk."""
    for change in published:
        if isinstance(change.document, Seal):
            states[change.event].add_seal(change.document, stored=True)
        else:
            states[change.event].published.adopt([change])
