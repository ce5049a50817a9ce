"""The commands that show drafts, and send the editors' own words and other edits."""

import sys
from datetime import UTC, datetime
from getpass import getuser
from typing import Annotated, Any

from typer import Argument, Option

from socialtl.engine.desk import EventView, TargetInfo, completed, concerns_about, control_of, signed
from socialtl.errors import UsageError
from socialtl.records import Edit, dump_record
from socialtl.records.changes import changed_lines
from socialtl.records.control import Part
from socialtl.records.times import day_of
from socialtl.settings import Settings
from socialtl.text import count_words
from stream.cli.commands.editorial import require_event, typed_option
from stream.cli.options import read_control, words_in
from stream.cli.output import as_draft
from stream.cli.sending import send
from stream.console import printable, say, write_json_lines
from stream.storage.history import RecordHistory
from stream.storage.interface import Storage
from stream.storage.replica import workers_settings


def drafts(storage: Storage, event: Annotated[str | None, Option(help="Only this event.")] = None) -> None:
    history = RecordHistory(storage, event)
    published = {(one.event, one.day): one for one in history.entries}
    waiting = [notes.draft for notes in history.notes.values() if notes.draft]
    if not sys.stdout.isatty():
        write_json_lines(map(as_draft, waiting))
    for draft in waiting if sys.stdout.isatty() else ():
        changes = changed_lines(published.get((draft.event, draft.day)), draft)
        lines = [f"  {sign} {line.kind}: {' '.join(line.text.split())}" for sign, line in changes]
        print(printable("\n".join([f"{draft.event} {draft.day}, draft {draft.digest}", *lines, ""])))
    say(f"Drafts that wait for approval: {len(waiting):,}.")


def edit(
    part: Annotated[Part, Argument(metavar="PART")],
    storage: Storage,
    event: Annotated[str, typed_option(help="The event's id.")],
    day: Annotated[str | None, typed_option(help="The day to edit, or to move a sentence to.")] = None,
    id: Annotated[str | None, typed_option(help="The id of the sentence, thread or subject.")] = None,
    text: Annotated[str | None, typed_option(help="The headline, note or label.")] = None,
    article: Annotated[str | None, typed_option(help="A headline comes down with this article (the lead's).")] = None,
    sentences: Annotated[str | None, typed_option(help="Sentences' ids in their new order, parted by commas.")] = None,
    into: Annotated[str | None, typed_option(help="The thread or subject to merge this one into.")] = None,
    hide: Annotated[bool, typed_option("--hide", help="Show no label for this thread or subject.")] = False,
    by: Annotated[str | None, Option(help="Who edits (your user name).")] = None,
    reason: Annotated[str | None, Option(help="Why.")] = None,
) -> None:
    history, now = RecordHistory(storage, event), datetime.now(UTC)
    given: dict[str, Any] = {"type": "edit", "event": event, "part": part, "day": day, "id": id, "text": text}
    given |= {"sentences": words_in(sentences), "into": into, "hidden": hide, "article": article, "reason": reason}
    shown = [one for entry in history.shown_and_drafted() for one in entry.sentences if one.id == id]
    if part == "sentence" and day and shown:
        given |= {"article": article or shown[0].article_id, "thread": shown[0].thread}
    asked = read_control(Edit, given, "edit")
    require_event(storage, history, asked)
    entries, notes = {one.day: one for one in history.entries}, {one.day: one for one in history.notes.values()}
    targets = {(event, "sentence", one.id): TargetInfo("a sentence", words=count_words(one.text)) for one in shown}
    view = EventView(event, entries, notes, control_of(storage.versions(["control"])), targets)
    for concern in concerns_about(asked, view, workers_settings(storage, Settings()), day_of(now, view.event.zone)):
        if not concern.choices:
            raise UsageError(concern.message)
    record = signed(completed(asked, view), view.control, by or getuser(), now)
    send(storage, [record])
    write_json_lines([dump_record(record)])
    if record.is_withdrawal:
        say("The edit gives nothing, so it withdraws the last one.")
