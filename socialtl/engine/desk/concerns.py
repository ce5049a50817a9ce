"""What an editor should know before a record is sent: that it removes a day, does not fit, or undoes another's work."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from textwrap import shorten

from socialtl.engine.desk.actions import undoing
from socialtl.engine.desk.view import EditorRecord, EventView
from socialtl.formats.write.display import counted, plain_date
from socialtl.records import Decision, Edit, Entry, Event
from socialtl.settings import Settings
from socialtl.text.phrases import count_words, folded, holds_phrase

REMOVES = "removes"
_SETTINGS = {name: name for name in ("title", "keywords", "start", "end", "comments", "review")}
_SETTINGS |= {"exclude": "excluded words", "timezone": "time zone"}


@dataclass(frozen=True)
class Answer:
    label: str
    actions: tuple[EditorRecord, ...] | None = None  # None goes on as asked


@dataclass(frozen=True)
class Concern:
    """With no `choices`, the record cannot be sent. `name` lets a form say that the editor has already been told."""

    name: str
    message: str
    choices: tuple[Answer, ...] = ()


def concerns_about(record: EditorRecord | Event, view: EventView, settings: Settings, today: date) -> Iterator[Concern]:
    """Yield the concerns, the gravest first. The record's `updated` is that of the version which the editor saw."""
    if isinstance(record, Event):
        yield from _about_definition(record, view)
    elif isinstance(record, Edit):
        yield from _about_edit(record, view, settings, today)
    elif record.action == "veto":
        emptied = [day for day in sorted(view.days_showing(record)) if would_empty(record, view.entries[day])]
        yield from _removal(emptied, "Veto it", " unless other news takes its place")
    elif record.action == "pin":
        yield from _about_pin(record, view, settings)
    elif record.undoes:
        yield from _about_undoing(record, view)


def would_empty(veto: Decision, entry: Entry) -> bool:
    """Return whether the entry would have nothing left without the target."""
    kind, name = veto.target

    def stays(text: str | None, *names: str | None) -> bool:
        return bool(text) and not (holds_phrase(folded(text or ""), name) if kind == "phrase" else name in names)

    items = entry.sentences or entry.comments  # comments go with the last sentence
    is_headed = entry.headline_by and stays(entry.headline, entry.headline_article_id)
    return not (any(stays(one.text, one.id, one.article_id) for one in items) or stays(entry.note) or is_headed)


def _removal(days: list[date], label: str, unless: str = "") -> Iterator[Concern]:
    if days:
        which = plain_date(days[0]) if len(days) == 1 else counted(len(days), "day")
        yield Concern(REMOVES, f"This takes {which} off the timeline{unless}.", (Answer(label),))


def _about_undoing(clear: Decision, view: EventView) -> Iterator[Concern]:
    if clear.ends == "freeze" and clear.day and (whole := view.decided("freeze", "event", view.id)):
        message = f"The whole story is frozen, so unfreezing {plain_date(clear.day)} alone takes it off the timeline."
        everything = Answer("Unfreeze the whole story", tuple(map(undoing, whole)))
        yield Concern(REMOVES, message, (everything, Answer("Take the day off")))
    elif clear.ends == "approve" and clear.day and view.event.review and clear.day in view.entries:
        is_only = len(view.control.decisions.approvals(view.id, clear.day)) == 1
        yield from _removal([clear.day] * is_only, "Withdraw the approval")
    elif clear.ends == "pin":
        days = [day for day in sorted(view.days_showing(clear)) if would_empty(clear, view.entries[day])]
        yield from _removal([day for day in days if day in view.notes and not view.notes[day].chosen], "Unpin it")


def _about_pin(pin: Decision, view: EventView, settings: Settings) -> Iterator[Concern]:
    if vetoes := view.decided("veto", *pin.target):
        yield Concern("vetoed", f"{vetoes[-1].by or 'An editor'} has vetoed this. Undo the veto first.")
    target = view.targets.get((view.id, *pin.target))
    if not (target and target.day and (pin.sentence or pin.comment)):
        return
    if view.decided("freeze", "day", target.day):
        yield Concern("frozen", f"{plain_date(target.day)} is frozen, so a pin would not show. Unfreeze it first.")
    same_kind = (one for one in view.decisions if one.action == "pin" and one.target[0] == pin.target[0])
    known = ((one, view.targets.get((view.id, *one.target))) for one in same_kind if one.target != pin.target)
    rivals = [(one, own) for one, own in known if own and own.text and own.day == target.day]
    words = target.words + sum(own.words for _, own in rivals)
    if pin.sentence and target.words > settings.words:
        yield Concern("room", f"This sentence has {target.words} words, and a day has room for {settings.words}.")
    elif words > settings.words if pin.sentence else len(rivals) >= settings.featured:
        message = f"The pins would come to {words} words, and a day has room for {settings.words}."
        if pin.comment:
            message = f"A day has room for {counted(settings.featured, 'comment')}, and pins already take all of it."
        freeing = [(one, own) for one, own in rivals if words - own.words <= settings.words]
        choices = [Answer(f"Unpin “{shorten(own.text or '', 70)}”", (undoing(one), pin)) for one, own in freeing]
        every = Answer("Unpin all the others", (*(undoing(one) for one, _ in rivals), pin))
        yield Concern("room", f"{message} Which should make way?", (*choices, *[every] * (len(rivals) > 1)))


def _about_edit(edit: Edit, view: EventView, settings: Settings, today: date) -> Iterator[Concern]:
    if edit.day and not edit.is_withdrawal and not (view.event.covers(edit.day) and edit.day <= today):
        yield Concern("day", f"{plain_date(edit.day)} is in the future, or outside the story's dates.")
    if edit.text and view.forbids(edit.text):
        yield Concern("vetoed", "These words hold or repeat text that is vetoed, so they would not be shown.")
    if edit.into and edit.into == edit.id:
        yield Concern("same", "Choose two different threads.")
    current = view.edit(*edit.target)
    if current and current.updated != edit.updated:
        shown = current.text and not view.forbids(current.text)
        message = (
            f"{current.by or 'Another editor'} has changed this meanwhile{f', to “{current.text}”' * bool(shown)}."
        )
        yield Concern("changed", message, (Answer("Replace it with mine"),))
    if edit.part == "sentence":
        yield from _about_move(edit, view, settings)
    elif edit.day and edit.part != "order" and not edit.text and (entry := view.entries.get(edit.day)):
        yield from _removal([edit.day] * replace(entry, **{edit.part: None}).is_blank, "Remove it")  # type: ignore[arg-type]


def _about_move(move: Edit, view: EventView, settings: Settings) -> Iterator[Concern]:
    leaving = Decision(action="veto", sentence=move.id)
    target = view.targets.get((view.id, *move.target))
    if move.day and target and (notes := view.notes.get(move.day)):
        pinned = [one for one in view.working(move.day).sentences if one.id in notes.pinned and one.id != move.id]
        if target.words + sum(count_words(one.text) for one in pinned) > settings.words:
            yield Concern("room", f"Pins leave no room for it on {plain_date(move.day)}. Unpin one there first.")
    days = sorted(view.days_showing(leaving) - {move.day})
    yield from _removal([day for day in days if would_empty(leaving, view.entries[day])], "Move it")


def _about_definition(event: Event, view: EventView) -> Iterator[Concern]:
    if view.event.updated != event.updated:
        differing = {name for name in _SETTINGS if getattr(view.event, name) != getattr(event, name)}
        message = f"{view.event.by or 'Another editor'} has changed this story meanwhile."
        theirs = {words: getattr(view.event, name) for name, words in _SETTINGS.items() if name in differing}
        message += "".join(f" It now has {words} {_in_words(value)}." for words, value in theirs.items())
        yield Concern("changed", message, (Answer("Replace it with mine"),))
    yield from _removal([day for day in sorted(view.entries) if not event.covers(day)], "Save it")
    is_narrower = set(view.event.keywords) - set(event.keywords) or set(event.exclude) - set(view.event.exclude)
    if view.entries and (is_narrower or event.seeds != view.event.seeds or event.timezone != view.event.timezone):
        message = "Recent days will be chosen again under the new definition, and some may come off the timeline."
        yield Concern("chosen", message, (Answer("Save it"),))
    if view.drafts and not event.review:
        message = f"Ending review publishes {counted(len(view.drafts), 'draft')} that nobody has approved."
        yield Concern("drafts", message, (Answer("End review"),))


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"“{', '.join(value) if isinstance(value, tuple) else value}”" if value else "empty"
