"""When and how a worker seals an event's days, and moves their items to disk."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any

from socialtl.engine.event.state import EventState
from socialtl.engine.seals.basis import DayItems, basis_of
from socialtl.engine.seals.chosen import chosen_in
from socialtl.records import Change, DayNotes, Entry, Seal, ShownComment
from socialtl.records.outputs import Chosen
from socialtl.scoring import CONTEXT_DAYS


class Sealer:
    def __init__(self, state: EventState) -> None:
        self._state = state
        self._changed_at: dict[date, datetime] = {}  # of the published days that may need a seal

    def note(self, changes: Iterable[Change]) -> None:
        """Learn when documents were published. A day with no entry counts from its first notes."""
        for change in changes:
            if isinstance(document := change.document, Entry) or (isinstance(document, DayNotes) and document.unedited):
                self._changed_at[document.day] = change.at or self._state.now
            elif isinstance(document, DayNotes):
                self._changed_at.setdefault(document.day, change.at or self._state.now)

    def seal_a_settled_day(self) -> bool:
        """Seal a day that has stood unchanged for `settle_days`, if there is one and no work in hand can change it."""
        state, wait = self._state, timedelta(max(self._state.settings.settle_days, 1))
        day = min((day for day, time in self._changed_at.items() if time + wait <= state.now), default=None)
        if day and (day >= state.today or min(state.days.stale(), default=date.max) <= day + wait):
            return False
        if day:
            del self._changed_at[day]
            self.seal(day)
        return day is not None

    def seal_closed_days(self) -> None:
        """Keep the closed days as another release, model or setting published them."""
        state = self._state
        for day in sorted(state.published.days()):
            entry = state.published.unedited(day)
            if entry.status == "closed" if entry else day < state.today - timedelta(1):
                self.seal(day)
                self.page_out()

    def seal_without_input(self) -> None:
        """Keep every day as it is published, since records that it was made from are gone.

        An older seal is replaced too: it may hold text that a lost removal had taken down.
        """
        state = self._state
        for day in sorted({*state.published.entries, *state.seals.days()}):
            if (entry := state.published.entries.get(day)) is None or entry.status == "closed":
                self._add(day, entry=entry)

    def _lacking_days(self) -> list[date]:
        """Return the unsealed days whose entries show an item that is neither held nor known to be removed."""
        entries = self._state.published.entries
        return [day for day, entry in entries.items() if not self._state.seals.get(day) and self._is_lacking(entry)]

    def _is_lacking(self, entry: Entry) -> bool:
        store = self._state.store
        return any(not store.get(*item) and not store.is_down(*item) for item in entry.sources())

    def seal_lacking_days(self) -> None:
        """Seal the days that show lost items, and give every seal a basis. Call it once all input is read."""
        state = self._state
        for seal in state.seals:
            if seal.entry and seal.basis is None:
                basis = basis_of(seal.entry, DayItems(seal.entry.day, state.day_index, state.policy))
                state.add_seal(replace(seal, basis=basis, updated=state.seals.next_time(seal.day, state.now)))
        if lacking := self._lacking_days():
            self.seal_closed_days()  # one day's loss casts doubt on what the others were chosen from
            for day in lacking:
                self.seal(day)

    def seal(self, day: date) -> None:
        """Seal a day. One that a decision hides keeps the seal that it has, or none, for when the decision ends."""
        state = self._state
        shown, seal = state.published.entries.get(day), state.seals.get(day)
        # Edits and an approval go on applying over a seal, unless they need items that are lost.
        entry = shown if shown and not seal and self._is_lacking(shown) else state.published.unedited(day)
        if not entry and (seal or day not in state.published.notes):
            return
        if not (seal and (seal.entry == entry or self._alone_keeps_text(seal, entry))):
            self._add(day, entry=entry, basis=basis_of(entry, DayItems(day, state.day_index, state.policy)))

    def _alone_keeps_text(self, seal: Seal, shown: Entry | None) -> bool:
        """Return whether a new seal would lose text that is down for now, and that the day could not compute again."""
        state, ids = self._state, {one.id for one in shown.items} if shown else set()
        hidden = [one for one in (seal.entry.items if seal.entry else ()) if one.text and one.id not in ids]
        keys = (("comment", one.id) if isinstance(one, ShownComment) else ("article", one.article_id) for one in hidden)
        return bool(hidden) and (state.days.archived or not all(state.store.get(*key) for key in keys))

    def archive_if_due(self) -> bool:
        """Archive an event whose definition asks for it, once its work is done and its last day has closed."""
        state = self._state
        is_done = state.oldest_cause() is None and not state.published.unedited(state.today)
        if is_due := state.event.archived and not state.days.archived and is_done:
            self.set_archived(True)
        return is_due

    def set_archived(self, archived: bool) -> None:
        if archived:
            self.seal_closed_days()
        if archived != self._state.seals.archived:
            self._add(None, archived=archived)

    def _add(self, day: date | None, **contents: Any) -> None:
        state, overview = self._state, self._state.published.overview
        published = (one for one in (overview.volumes if overview else ()) if one.day == day)
        volume = state.days.volumes.get(day) or next(published, None) if day else None
        updated = state.seals.next_time(day, state.now)
        chosen = self._chosen(day, contents.get("entry")) if day else None
        state.add_seal(Seal(event=state.event.id, day=day, updated=updated, volume=volume, chosen=chosen, **contents))

    def _chosen(self, day: date, entry: Entry | None) -> tuple[Chosen, ...] | None:
        """Return what later days remember of the day, or None if that is what its entry shows."""
        seal = self._state.seals.get(day)
        chosen = chosen_in(seal.entry, seal) if seal else chosen_in(entry, self._state.published.notes.get(day))
        return None if chosen == chosen_in(entry, None) else chosen

    def page_out(self, *, idle: bool = False) -> None:
        """Move old days to disk. Work in hand keeps the days around it, and the next unsealed day keeps its context."""
        state, day_index = self._state, self._state.day_index
        if not (newest := max(state.seals.days(), default=None)):
            return
        archived, published = state.days.archived, state.published.days()
        last = date.max if archived else newest - timedelta(CONTEXT_DAYS if idle else 0)
        old = [day for day in day_index.in_memory if day <= last and (state.seals.get(day) or day not in published)]
        for day in old if idle else old[: -(state.settings.settle_days + CONTEXT_DAYS + 1)]:
            day_index.page_out(day)
