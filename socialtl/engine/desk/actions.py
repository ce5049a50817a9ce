"""Makes the records for what an editor does."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from typing import TypeVar, cast

from socialtl.engine.desk.view import EventView
from socialtl.engine.event.review import without_texts
from socialtl.engine.store import ControlState, Journal, split_control
from socialtl.records import Decision, Edit, Entry, Event, Kept, Record, Version
from socialtl.records.control import TARGETS, Endable
from socialtl.records.versions import updated_key

Signed = TypeVar("Signed", Decision, Edit, Event)
_TICK = timedelta(milliseconds=1)


def control_of(versions: Iterable[Version[Record]], control: ControlState | None = None) -> ControlState:
    """Return the state with the definitions, decisions and edits among these records."""
    control = control or ControlState(Journal(kept=False))
    for version in split_control(one for one in versions if isinstance(one.record, Event | Decision | Edit))[0]:
        control.add(version)
    for event in control.edits.events():
        control.scrub_edits(event)
    return control


def signed(record: Signed, control: ControlState, by: str | None, now: datetime) -> Signed:
    """Return the record with a name, and a time that beats what it replaces even if another server's clock is ahead."""
    rivals: Iterable[Decision | Edit | Event | None]
    if isinstance(record, Decision):
        rivals = (one for one in control.decisions.standing(record.event) if one.target == record.target)
    elif isinstance(record, Edit):
        rivals = [control.edits.get(record.event, *record.target)]
    else:
        rivals = [control.event(record.id)]
    return replace(record, by=by, updated=max([now, *(updated_key(one.updated) + _TICK for one in rivals if one)]))


def approval(draft: Entry) -> Decision:
    return Decision(action="approve", event=draft.event, day=draft.day, draft=without_texts(draft))


def completed(edit: Edit, view: EventView) -> Edit:
    """Return the edit with what follows from the timeline as it stands."""
    if edit.part == "headline" and edit.text and edit.day and not edit.article:  # it comes down with its lead
        return replace(edit, article=next((one.article_id for one in view.working(edit.day).sentences), None))
    if edit.part == "thread" and edit.into and not edit.text:  # the merged days have no label of the other to show
        return replace(edit, text=view.words_of(view.edit("thread", edit.into)) or view.label_of(edit.into) or None)
    return edit


def undoing(record: Decision | Edit) -> Decision | Edit:
    """Return the record that ends this one and no other."""
    if isinstance(record, Edit):
        day = None if record.id else record.day
        return Edit(event=record.event, part=record.part, id=record.id, day=day, updated=record.updated)
    target = {name: getattr(record, name) for name in TARGETS}
    return Decision(action="clear", event=record.event, ends=cast(Endable, record.action), undoes=record.key, **target)


def freezes(freeze: Decision, entries: Iterable[Entry]) -> list[Decision]:
    """Return a freeze of each day that it covers and, for a whole event, itself, which stops new days."""
    own = (one for one in entries if one.event == freeze.event and freeze.day in (None, one.day))
    frozen = [replace(freeze, day=entry.day, keeps=Kept.of(entry)) for entry in own]
    return [*frozen, freeze] if frozen and not freeze.day else frozen


def unfreezes(clear: Decision, control: ControlState) -> list[Decision]:
    """Return, for a clear that ends the freeze of a whole event, a clear for each day that was frozen with it."""
    if clear.target[0] != "event" or clear.action != "clear" or clear.ends not in (None, "freeze"):
        return []
    frozen = [one for one in control.decisions.in_force(clear.event) if one.action == "freeze"]
    times = {one.updated for one in frozen if not one.day}
    return [
        replace(clear, day=one.day, ends="freeze", undoes=None) for one in frozen if one.day and one.updated in times
    ]


def redefinition(old: Event | None, new: Event, published: Iterable[Entry], now: datetime) -> list[Decision | Event]:
    """Return the new definition. If it starts review, approvals of the published days go first, so that they stay."""
    starts_review = new.review and not (old and old.review)
    own = (one for one in published if one.event == new.id) if starts_review else ()
    reason = "It was published when review began"
    return [*(replace(approval(one), by=new.by, reason=reason, updated=now) for one in own), new]
