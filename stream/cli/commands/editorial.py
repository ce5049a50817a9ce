"""The commands that send and list editors' decisions."""

import sys
from datetime import UTC, datetime
from difflib import get_close_matches
from getpass import getuser
from textwrap import shorten
from typing import Annotated, Any, Literal

import orjson
from typer import Argument, Option, confirm

from socialtl.engine import Impact, effect_of_clear, impact_of
from socialtl.engine.desk import approval, control_of, freezes, signed, unfreezes
from socialtl.engine.store import without_name
from socialtl.errors import SocialtlError, UsageError
from socialtl.formats.write.display import counted
from socialtl.model_file import load_model
from socialtl.records import Article, Comment, Decision, Edit, Entry, Item, dump_record
from socialtl.records.control import Endable
from socialtl.records.items import author_key
from socialtl.records.outputs import entry_key, unedited_entry
from socialtl.records.versions import only
from socialtl.settings import Settings
from stream.cli.options import ModelFile, read_control
from stream.cli.sending import send
from stream.console import printable, progress, say, write_json_lines
from stream.storage.history import RecordHistory
from stream.storage.interface import Storage
from stream.storage.records import definitions, newest, read_decisions
from stream.storage.replay import Replay

_LINES_SHOWN = 10


def typed_option(*names: str, help: str) -> Any:
    """Make an option with no variable: one exported for another command must not narrow a veto or say yes."""
    return Option(*names, help=help, allow_from_autoenv=False)


def decide(
    action: Annotated[Literal["pin", "veto", "clear", "freeze", "erase", "approve"], Argument(metavar="ACTION")],
    storage: Storage,
    event: Annotated[str | None, typed_option(help="Where it applies (all events). Alone, it is the target.")] = None,
    sentence: Annotated[str | None, typed_option(help="A sentence's id, or its text.")] = None,
    comment: Annotated[str | None, typed_option(help="A comment's id.")] = None,
    article: Annotated[str | None, typed_option(help="An article's id.")] = None,
    author: Annotated[str | None, typed_option(help="An `author_id`, or the name of an author who has none.")] = None,
    author_of: Annotated[str | None, typed_option(help="The id of a comment whose author is the target.")] = None,
    phrase: Annotated[str | None, typed_option(help="Any text that holds these words.")] = None,
    day: Annotated[str | None, typed_option(help="A day, as YYYY-MM-DD.")] = None,
    draft: Annotated[
        str | None, typed_option(help="The digest of the draft to approve, from `socialtl drafts`.")
    ] = None,
    ends: Annotated[Endable | None, typed_option(help="What a clear ends (pins, vetoes and freezes).")] = None,
    by: Annotated[str | None, Option(help="Who decides (your user name).")] = None,
    reason: Annotated[str | None, Option(help="Why.")] = None,
    yes: Annotated[bool, typed_option("--yes", "-y", help="Erase without asking.")] = False,
) -> None:

    history = RecordHistory(storage)
    if author and author_of:
        raise UsageError("give --author or --author-of, not both")
    if ends and action != "clear":
        raise UsageError("--ends goes with clear")
    if (action == "approve") != bool(draft) or (draft and not (event and day)):
        raise UsageError("approve takes --event, --day and --draft, and --draft goes with nothing else")
    author = _author_of(history, author_of) if author_of is not None else author
    given: dict[str, Any] = {"action": action, "event": event, "by": by or getuser(), "reason": reason or None}
    given |= {"sentence": sentence, "comment": comment, "article": article, "author": author, "phrase": phrase}
    given |= {"day": day, "ends": ends, "keeps": {} if action == "freeze" and day else None}
    if draft:
        given["draft"] = approval(_draft_named(history, f"{event}/{day}", draft)).draft
    decision = read_control(Decision, {name: value for name, value in given.items() if value is not None}, "decision")
    require_event(storage, history, decision)
    control = control_of(storage.versions(["control"]))
    decision = signed(decision, control, decision.by, datetime.now(UTC))
    decisions, reach = [decision, *unfreezes(decision, control)], None
    if action == "freeze":
        decisions = _freezes(history, decision)
    elif action == "erase":
        reach = _confirm_erasure(history, decision, yes)
        decisions = [without_name(decision)]
    send(storage, decisions)
    write_json_lines(map(dump_record, decisions))
    if action == "clear":
        _report_clear(storage, decision)
    elif action not in ("freeze", "approve"):  # only now, as reading every record must not delay a veto
        _report(decision, reach or _impact(history, decision))


def require_event(storage: Storage, history: RecordHistory, decision: Decision | Edit) -> None:
    """Refuse a decision in a mistyped event, which would do nothing. A clear may name one, to end such a decision."""
    if not decision.event or (isinstance(decision, Decision) and decision.action == "clear"):
        return
    known = {*definitions(storage), *(change.event for change in history.documents)}
    if decision.event not in known:
        known.update(tag for record, _ in history.versions() for tag in getattr(record, "events", ()))
    if decision.event not in known:
        hint = "".join(f" Is it `{name}`?" for name in get_close_matches(decision.event, known, 1))
        raise UsageError(f"there is no event `{decision.event}`, so nothing was sent.{hint}")


def _author_of(history: RecordHistory, comment_id: str) -> str:

    found = newest(one for one in only(history.versions(), Comment) if one.record.id == comment_id).get(comment_id)
    names = (one.author for entry in history.entries for one in entry.comments if one.id == comment_id)
    if not (writer := found.writer if found else (next(names, None) or "").strip()):
        raise SocialtlError(f"there is no comment {comment_id} with an author")
    return author_key(writer)


def _freezes(history: RecordHistory, freeze: Decision) -> list[Decision]:
    unedited = (unedited_entry(one, history.notes.get(entry_key(one.event, one.day))) for one in history.entries)
    if not (frozen := freezes(freeze, filter(None, unedited))):
        raise SocialtlError(f"{freeze.event} has no entry{f' on {freeze.day}' if freeze.day else ''} to freeze")
    return frozen


def _draft_named(history: RecordHistory, key: str, digest: str) -> Entry:
    if not ((notes := history.notes.get(key)) and notes.draft):
        raise SocialtlError(f"no draft waits on {key}, so nothing was sent")
    if notes.draft.digest != digest:
        raise SocialtlError(
            f"the draft of {key} has changed, so nothing was sent. Read it again with `socialtl drafts`"
        )
    return notes.draft


def _impact(history: RecordHistory, decision: Decision) -> Impact:

    return impact_of(decision, history.versions(), history.entries, datetime.now(UTC))


def _confirm_erasure(history: RecordHistory, decision: Decision, yes: bool) -> Impact:

    if decision.target[0] not in ("comment", "author", "article"):
        raise UsageError("erase takes --comment, --author or --article. Veto anything else")
    reach = _impact(history, decision)
    say(f"This matches {len(reach.items):,} so far, and whatever comes later.")
    _say_some(list(map(_in_words, reach.items)))
    if not yes:
        confirm("Erase for good? It cannot be undone", abort=True, err=True)
    return reach


def _in_words(item: Item) -> str:
    if isinstance(item, Article):
        return f"article {item.id}: {item.title or item.text}"
    return f"comment {item.id} by {item.author or 'no name'}: {item.text}"


def _report(decision: Decision, reach: Impact) -> None:
    counts = [(sum(one.type == kind for one in reach.items), kind) for kind in ("article", "comment")]
    matched = " and ".join(counted(count, kind) for count, kind in counts if count)
    if matched:
        within = "text in " if decision.target[0] in ("sentence", "phrase") else ""
        say(f"The {decision.action} matches {within}{matched}.")
    elif not reach.taken_down:
        say(f"The {decision.action} matches nothing so far. It is stored, and applies to whatever comes later.")
    if decision.action != "pin":
        say(f"It takes down {len(reach.taken_down):,} of the published texts.")
        _say_some([f"{key}: {text}" for key, text in reach.taken_down])
    for event_id in reach.seeded:
        say(f"A seed of {event_id} repeats the article. Replace it with `socialtl follow {event_id} --seeds`.")


def _report_clear(storage: Storage, clearing: Decision) -> None:

    ended, left = effect_of_clear(clearing, storage.versions(["control"]))
    for words, decisions in (("It ends", ended), ("It does not end", left)):
        for one in decisions:
            say(f"{words} the {one.action.replace('approve', 'approval')} in {one.event or 'all events'}.")
    if not ended:
        say("The clear matches nothing that it can end.")


def _say_some(lines: list[str]) -> None:
    for line in lines[:_LINES_SHOWN]:
        say(f"  {shorten(line, 160)}")
    if len(lines) > _LINES_SHOWN:
        say(f"  and {len(lines) - _LINES_SHOWN:,} more")


def decisions(
    storage: Storage,
    settings: Settings,
    event: Annotated[str | None, Option(help="Only those that apply to this event.")] = None,
    unmatched: Annotated[bool, Option("--unmatched", help="Only those in force that now match nothing.")] = False,
    model_file: ModelFile = None,
) -> None:

    made = read_decisions(storage)
    with progress("Reading the records"):
        engine = Replay(storage, settings, load_model(model_file), event).engine
        engine.set_clock(datetime.now(UTC))
    for one in engine.audit([one for one in made if event is None or one.event in (None, event)]):
        decision, is_stale = one.decision, one.in_force and one.matches == 0
        if unmatched and not is_stale:
            continue
        if not sys.stdout.isatty():
            write_json_lines([orjson.loads(dump_record(decision)) | {"in_force": one.in_force, "matches": one.matches}])
            continue
        state = " [matches nothing]" if is_stale else "" if one.in_force or decision.action == "clear" else " [lifted]"
        print(printable(f"{decision.action} {' '.join(decision.target)} in {decision.event or 'all events'}{state}"))
        signature = f"{decision.by or 'unsigned'}, {str(decision.updated or 'undated')[:16]}"
        print(printable(f"  {signature}: {decision.reason or ''}"))
