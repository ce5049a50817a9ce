"""The records behind the desk's buttons, for its templates. A form adds what is typed, and the server who sent it."""

from datetime import date
from typing import Any, cast

from socialtl.engine.desk import REMOVES, EventView, approval, undoing, would_empty
from socialtl.records import Decision, Edit, Entry, Kept, ShownSentence
from socialtl.records.changes import changed_lines
from socialtl.records.control import Part

_STAND_IN = "?"  # for a field that the form will give


class Buttons:
    approval = staticmethod(approval)
    undoing = staticmethod(undoing)
    changed_lines = staticmethod(changed_lines)

    @staticmethod
    def decision(view: EventView, action: str, kind: str | None = None, name: object = _STAND_IN) -> Decision:
        fields: dict[str, Any] = {"action": action, "event": view.id} | ({kind: name} if kind else {})
        return Decision(**fields)

    @staticmethod
    def freeze(entry: Entry) -> Decision:
        return Decision(action="freeze", event=entry.event, day=entry.day, keeps=Kept.of(entry))

    @staticmethod
    def edit(view: EventView, part: str, name: date | str, **fields: Any) -> Edit:
        """Return a new version of an edit. Its `updated` says which one the editor saw."""
        seen = view.edit(part, name)
        place: dict[str, Any] = {"day": name} if isinstance(name, date) else {"id": name}
        return Edit(event=view.id, part=cast(Part, part), updated=seen.updated if seen else None, **place, **fields)

    @classmethod
    def raising(cls, view: EventView, entry: Entry, sentence: ShownSentence) -> Edit:
        ids = [one.id for one in entry.sentences]
        place = ids.index(sentence.id)
        ids[place - 1 : place + 1] = ids[place], ids[place - 1]
        return cls.edit(view, "order", entry.day, sentences=tuple(ids))

    @staticmethod
    def told_of_removal(view: EventView, veto: Decision, day: date) -> str:
        """Return the concern that a form has to announce, if this veto would leave the day with nothing."""
        return REMOVES if view.days_showing(veto) == {day} and would_empty(veto, view.entries[day]) else ""
