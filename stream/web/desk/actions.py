"""Turns a pressed button into records, once the editor has answered any concern about them."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import TypeVar

from socialtl.engine.desk import (
    Answer,
    Concern,
    EditorRecord,
    EventView,
    Replica,
    completed,
    concerns_about,
    freezes,
    redefinition,
    signed,
    undoing,
    unfreezes,
)
from socialtl.errors import SocialtlError
from socialtl.formats.write import day_address, event_path
from socialtl.records import Decision, Edit, Event, Record
from socialtl.records.times import day_of
from stream.web.desk.backend import NotSentError
from stream.web.desk.replies import DeskReply, Form, pack, unpack
from stream.web.desk.state import DeskState
from stream.web.desk.stories import read_story

Result = TypeVar("Result")
_TYPED = ("reason", "text", "day", "into", "phrase")  # fields that a form may give beside its records
_VETO_SECONDS = 1  # a takedown waits no longer for the replica
_PIN_SECONDS = 15
_SENT = {"pin": "Pin", "veto": "Veto", "freeze": "Freeze", "approve": "Approval", "clear": "Undo"}


async def act(state: DeskState, form: Form, editor: str) -> tuple[str, str]:
    """Send what the form asks for. Return a confirmation, and the desk's page on which to go on."""
    asked: list[EditorRecord | Event] = [await read_story(state, form)] if "story" in form else [*_actions(state, form)]
    first = asked[0]
    event = first.id if isinstance(first, Event) else first.event
    async with state.sending:
        if new := [one for one in asked if not _is_done(state, one, editor)]:
            await _raise_concerns(state, new, form)
            await _send(state, [record for one in new for record in _records(state, one, editor)])
    day = getattr(first, "day", None)
    back = event_path(event) if event else "decisions"
    return _confirmation(state, asked[-1]), day_address(back, day) if event and day else back


def _actions(state: DeskState, form: Form) -> list[EditorRecord]:
    typed = {name: form[name].replace("\r\n", "\n").strip() for name in _TYPED if name in form}
    records = unpack(form.get("records", ""), typed)
    actions = [one for one in records if isinstance(one, Edit) or (isinstance(one, Decision) and one.action in _SENT)]
    if len(actions) < len(records):
        raise DeskReply("The desk has no such action.", 400)
    for one in actions:
        is_undo = isinstance(one, Decision) and one.undoes
        if one.event and one.event not in state.events() and not is_undo:
            raise DeskReply("There is no such story.", 404)
    return [completed(one, state.view(one.event)) if isinstance(one, Edit) else one for one in actions]


def _is_done(state: DeskState, record: EditorRecord | Event, editor: str) -> bool:
    """Return whether this editor has already done just this, as after a double click."""
    unsigned = {"by": editor, "updated": None}
    current: list[EditorRecord | Event]
    if isinstance(record, Event):
        current = [one for one in state.control.events() if one.id == record.id]
    elif isinstance(record, Edit):
        current = [state.control.edits.get(record.event, *record.target) or replace(undoing(record), by=editor)]
    else:
        current = [*state.control.decisions.standing(record.event)]
    return any(replace(one, updated=None) == replace(record, **unsigned) for one in current)  # type: ignore[arg-type]


async def _raise_concerns(state: DeskState, records: list[EditorRecord | Event], form: Form) -> None:
    accepted = form.get("accepted", "").split()
    for record in records:
        async for concern in _concerns(state, record):
            if concern.name not in accepted:
                told = {"accepted": " ".join([*accepted, concern.name])}
                choices = {
                    one.label: told | {"records": pack(*one.actions)} if one.actions else told
                    for one in concern.choices
                }
                raise DeskReply(concern.message, 409, choices)


async def _concerns(state: DeskState, record: EditorRecord | Event) -> AsyncIterator[Concern]:
    home = record.id if isinstance(record, Event) else record.event
    if isinstance(record, Decision) and record.action == "veto" and home and (others := await _others(state, record)):
        message = f"This is also in {' and '.join(others)}, where it stays public unless you veto it in all stories."
        everywhere = Answer("Veto it in all stories", (replace(record, event=None),))
        yield Concern("elsewhere", message, (everywhere, Answer("Only in this story")))
    if isinstance(record, Decision) and record.action == "pin" and record.comment and home:
        try:
            warning = await asyncio.wait_for(state.ask(Replica.warning, home, record.comment), _PIN_SECONDS)
        except (SocialtlError, TimeoutError):
            warning = "not checked by the gate, as the desk cannot read it just now"
        if warning:
            yield Concern("unsafe", f"This comment is {warning}. A pin publishes it.", (Answer("Publish it anyway"),))
    is_undo = isinstance(record, Decision) and record.undoes
    if is_undo and not any(one.key == is_undo for one in state.control.decisions.standing(home)):
        yield Concern("ended", "That decision is no longer in force, so nothing was sent.")
    for event in [home] if home else state.events():
        view = await _view_for(state, event, record)
        for concern in concerns_about(record, view, state.backend.settings, day_of(datetime.now(UTC), view.event.zone)):
            yield concern if home else replace(concern, message=f"{view.title}: {concern.message}")


async def _others(state: DeskState, veto: Decision) -> list[str]:
    """Return the titles of the other stories that hold what is vetoed."""
    holders = await _within(_VETO_SECONDS, state.ask(Replica.events_with, *veto.target)) or ()
    views = (state.view(event) for event in state.events() if event != veto.event)
    using = (one for one in views if (one.id in holders or one.uses(veto)) and not one.decided("veto", *veto.target))
    return [] if veto.target[0] in ("day", "event") else [f"“{view.title}”" for view in using]


async def _view_for(state: DeskState, event: str, record: EditorRecord | Event) -> EventView:
    """Return the view, with what is needed to tell whether a pinned or moved text has room."""
    takes_room = record.action == "pin" if isinstance(record, Decision) else getattr(record, "part", "") == "sentence"
    if isinstance(record, Event) or not takes_room:
        return state.view(event)
    wanted = {
        (event, *one.target) for one in (record, *state.view(event).decisions) if one.target[0] == record.target[0]
    }
    return state.view(event, await _within(_PIN_SECONDS, state.ask(Replica.targets, wanted)))


async def _within(seconds: float, asking: Awaitable[Result]) -> Result | None:
    with suppress(SocialtlError, TimeoutError):
        return await asyncio.wait_for(asking, seconds)
    return None


def _records(state: DeskState, asked: EditorRecord | Event, editor: str) -> list[Record]:
    control, now = state.control, datetime.now(UTC)
    if isinstance(asked, Event):
        view = state.view(asked.id)
        return [*redefinition(view.event, signed(asked, control, editor, now), view.entries.values(), now)]
    if isinstance(asked, Edit):
        return [signed(asked, control, editor, now)]
    decision = signed(asked, control, editor, now)
    if decision.action == "freeze" and decision.event and not decision.day:
        view = state.view(decision.event)
        return [*freezes(decision, filter(None, map(view.unedited, sorted(view.entries))))] or [decision]
    return [*unfreezes(decision, control), decision]


async def _send(state: DeskState, records: list[Record]) -> None:
    try:
        await state.send(records)
    except NotSentError as error:
        raise DeskReply(f"Nothing was sent: {error}.", 502, {"Send it again": {}}) from None
    except SocialtlError as error:
        raise DeskReply(
            f"It may not have been stored, so send it again: {error}.", 502, {"Send it again": {}}
        ) from None


def _confirmation(state: DeskState, record: EditorRecord | Event) -> str:
    if not isinstance(record, Decision):
        return "Story saved." if isinstance(record, Event) else "Change sent."
    standing = state.control.decisions.standing(record.event) if record.undoes else ()
    if left := [one for one in standing if one.target == record.target and one.action == "veto"]:
        return f"Undo sent. The veto by {left[-1].by or 'another editor'} still holds."
    return f"{_SENT[record.action]} sent."
