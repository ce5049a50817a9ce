"""One event as editors see it: its documents beside the decisions and edits that should have shaped them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, date
from functools import cached_property

from socialtl.editorial import Rules
from socialtl.engine.desk.targets import TargetInfo
from socialtl.engine.event.review import text_mark
from socialtl.engine.policy.redaction import texts_of
from socialtl.engine.store import ControlState
from socialtl.formats.write.display import plain_date
from socialtl.records import DayNotes, Decision, Edit, Entry, Event
from socialtl.records.items import author_key
from socialtl.records.outputs import unedited_entry
from socialtl.records.times import instant_of
from socialtl.records.versions import updated_key
from socialtl.text.phrases import folded, holds_phrase

EditorRecord = Decision | Edit
_HELD_DAYS = 3  # a busy story has held comments on every day, and the older ones are no longer urgent


@dataclass(frozen=True)
class InForce:
    """A decision or an edit that is in force. `waiting` says how readers' pages do not yet show it."""

    action: EditorRecord
    target: TargetInfo | None
    days: frozenset[date]
    waiting: str | None


@dataclass(frozen=True)
class EventView:
    id: str
    entries: Mapping[date, Entry]
    notes: Mapping[date, DayNotes]
    control: ControlState
    targets: Mapping[tuple[str, str, str], TargetInfo]

    @property
    def event(self) -> Event:
        return self.control.event(self.id)

    @cached_property
    def title(self) -> str:
        title = self.event.title
        return title if title and not self.forbids(title) else self.id

    @cached_property
    def drafts(self) -> dict[date, Entry]:
        return {day: notes.draft for day, notes in sorted(self.notes.items()) if notes.draft}

    def working(self, day: date) -> Entry:
        """Return the day as an editor works on it: its draft, or else what is published."""
        return self.drafts.get(day) or self.entries.get(day) or Entry.blank(self.id, day)

    def unedited(self, day: date) -> Entry | None:
        return unedited_entry(self.entries.get(day), self.notes.get(day))

    def edit(self, part: str, name: object) -> Edit | None:
        return self.control.edits.get(self.id, part, name)

    @cached_property
    def decisions(self) -> list[Decision]:
        return self.control.decisions.standing(self.id)

    def decided(self, action: str, kind: str, name: object) -> list[Decision]:
        return self._by_target.get((action, kind, str(name)), [])

    @cached_property
    def _by_target(self) -> dict[tuple[str, str, str], list[Decision]]:
        found: defaultdict[tuple[str, str, str], list[Decision]] = defaultdict(list)
        for one in self.decisions:
            found[one.action, *one.target].append(one)
        return dict(found)

    @cached_property
    def actions(self) -> list[EditorRecord]:
        """What is in force, the newest first."""
        edits = (one for one in self.control.edits.of(self.id) if not one.is_withdrawal)
        both: list[EditorRecord] = [*self.decisions, *edits]
        return sorted(both, key=lambda one: updated_key(one.updated), reverse=True)

    def wanted_targets(self) -> set[tuple[str, str, str]]:
        targets = (one.target for one in self.actions)
        return {(self.id, *target) for target in targets if target[0] in ("sentence", "comment", "article")}

    @cached_property
    def standing(self) -> list[InForce]:
        found = []
        for one in self.actions:
            target = self.targets.get((self.id, *one.target))
            days = {one.day, target.day if target else None}
            if one.target[0] in ("sentence", "comment"):
                days |= self._mentions.get(one.target, set())
            found.append(InForce(one, target, frozenset(filter(None, days)), self._waiting(one)))
        return found

    def words_of(self, edit: Edit | None) -> str:
        """Return an edit's text, unless it is vetoed. A day's words count once a worker has found them fit to show."""
        is_shown = edit and not self.forbids(edit.text or "") and (not edit.day or self._is_edited(edit))
        return edit.text or "" if edit and is_shown else ""

    def time_of(self, action: EditorRecord) -> str:
        time = instant_of(action.updated, UTC).astimezone(self.event.zone) if action.updated else None
        return f"{plain_date(time)}, {time:%H:%M %Z}" if time else "Undated"

    def label_of(self, name: str) -> str:
        """Return the latest label that a thread or subject has before edits."""
        return self._labels.get(name, "")

    @cached_property
    def _labels(self) -> dict[str, str]:
        entries = list(filter(None, map(self.unedited, sorted({*self.entries, *self.notes}))))
        threads = {one.id: one.label for entry in entries for one in entry.threads if one.label}
        return threads | {one.id: one.label for entry in entries for one in entry.subjects}

    @cached_property
    def _rules(self) -> Rules:
        return Rules(self.decisions)

    def forbids(self, text: str) -> bool:
        return self._rules.forbids_text(text)

    def days_showing(self, decision: Decision) -> set[date]:
        """Return the published days that show the decision's target."""
        if decision.phrase:
            return {day for day, text in self._texts.items() if holds_phrase(text, decision.phrase)}
        kind, name = decision.target
        return self._shown.get((kind, author_key(name) if kind == "author" else name), set())

    def uses(self, decision: Decision) -> bool:
        return bool(self.days_showing(decision) or decision.target in self._mentions)

    @cached_property
    def _shown(self) -> dict[tuple[str, str], set[date]]:
        days = defaultdict(set)
        for day, entry in self.entries.items():
            for target in _targets_in(entry):
                days[target].add(day)
        return dict(days)

    @cached_property
    def _mentions(self) -> dict[tuple[str, str], set[date]]:
        """The days on which an editor sees each item: as published, in a draft, or left out."""
        days = defaultdict(set, {target: set(own) for target, own in self._shown.items()})
        for day, notes in self.notes.items():
            left_out = ((one.type, one.id) for one in notes.runners_up)
            for target in (*left_out, *(_targets_in(notes.draft) if notes.draft else ())):
                days[target].add(day)
        return dict(days)

    @cached_property
    def _texts(self) -> dict[date, str]:
        return {day: folded(" | ".join(texts_of(entry))) for day, entry in self.entries.items()}

    def _waiting(self, action: EditorRecord) -> str | None:
        if isinstance(action, Decision) and action.action in ("veto", "erase"):
            return "Sent; readers still see this" if self.days_showing(action) else None
        is_applied = self._is_applied(action) if isinstance(action, Decision) else self._is_edited(action)
        return None if is_applied else "Sent; not in effect so far"

    def _is_applied(self, decision: Decision) -> bool:
        day, notes = decision.day, self.notes.get(decision.day or date.min)
        if decision.action == "freeze":
            return not day or bool(notes and notes.frozen)
        if decision.draft:
            return not (notes and notes.draft and notes.draft.digest == decision.draft.digest)
        if decision.sentence or decision.comment:
            days = self._mentions.get(decision.target, ())
            return any(one.id == decision.target[1] for own in days for one in self.working(own).items)
        return not decision.article or self.uses(decision)

    def _is_edited(self, edit: Edit) -> bool:
        if not edit.day:  # a label shows as soon as its thread or subject does
            return True
        entry = self.working(edit.day)
        if edit.part == "order":
            places = [edit.sentences.index(one.id) for one in entry.sentences if one.id in edit.sentences]
            return places == sorted(places)
        if edit.part == "sentence":
            return any(one.article_id == edit.article for one in entry.sentences)
        return edit.text == (entry.note if edit.part == "note" else entry.headline)

    @cached_property
    def doubted_days(self) -> list[date]:
        """The days, latest first, that show a comment which the gate would now stop."""
        held = {one.id for notes in self.notes.values() for one in notes.held}
        return sorted(
            (day for day, one in self.entries.items() if held & {own.id for own in one.comments}), reverse=True
        )

    @cached_property
    def held_days(self) -> list[date]:
        """The latest few days on which comments wait for an editor, while the story runs."""
        days = sorted((day for day, notes in self.notes.items() if notes.held), reverse=True)
        return [] if self.event.archived else days[:_HELD_DAYS]

    @cached_property
    def corrected_days(self) -> list[date]:
        """The days, latest first, with a correction that no editor has approved."""
        days = (day for day in {*self.entries, *self.drafts} if self._has_unread_correction(day))
        return sorted(days, reverse=True)

    def _has_unread_correction(self, day: date) -> bool:
        notes = {text_mark(one.correction) for one in self.working(day).sentences if one.correction}
        read = (one.draft for one in self.decided("approve", "day", day))
        return bool(notes and notes.difference(*map(texts_of, read)))


def _targets_in(entry: Entry) -> Iterator[tuple[str, str]]:
    yield from (("event", entry.event), ("day", str(entry.day)), *entry.sources())
    yield from (("sentence", name) for one in entry.sentences for name in (one.id, one.text))
    yield from (("article", one.article_id) for one in entry.comments if one.article_id)
    yield from (("author", author_key(one.author)) for one in entry.comments if one.author)
