from dataclasses import replace
from datetime import UTC, datetime
from getpass import getuser
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, confirm

from socialtl.errors import SocialtlError, UsageError
from stream.cli.arguments import read_control
from stream.cli.broker import Broker
from stream.cli.console import say, write_json_lines

if TYPE_CHECKING:
    from socialtl.records import Decision
    from stream.kafka.config import KafkaConfig

_MATCHES_SHOWN = 10


def decide(
    action: Annotated[Literal["pin", "veto", "clear", "freeze", "erase"], Argument(metavar="ACTION")],
    broker: Broker,
    event: Annotated[str | None, Option(help="Where it applies (all events). Alone, it is the target.")] = None,
    sentence: Annotated[str | None, Option(help="A sentence's id, or its text.")] = None,
    comment: Annotated[str | None, Option(help="A comment's id.")] = None,
    article: Annotated[str | None, Option(help="An article's id.")] = None,
    author: Annotated[str | None, Option(help="An `author_id`, or the name of an author who has none.")] = None,
    author_of: Annotated[str | None, Option(help="The id of a comment whose author is the target.")] = None,
    phrase: Annotated[str | None, Option(help="Any text that holds these words.")] = None,
    day: Annotated[str | None, Option(help="A day, as YYYY-MM-DD.")] = None,
    by: Annotated[str | None, Option(help="Who decides (your user name).")] = None,
    reason: Annotated[str | None, Option(help="Why.")] = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Erase without asking.")] = False,
) -> None:
    """Send an editor's decision: pin, veto, clear, freeze or erase."""
    from socialtl.engine.decisions import without_name
    from socialtl.records import Decision, dump_record
    from stream.kafka.publisher import Publisher

    config = broker.config()
    if author and author_of:
        raise UsageError("give --author or --author-of, not both")
    author = _author_of(config, author_of) if author_of is not None else author
    fields = {"action": action, "event": event, "by": by or getuser(), "reason": reason, "updated": datetime.now(UTC)}
    targets = {"sentence": sentence, "comment": comment, "article": article, "author": author, "phrase": phrase}
    decision = read_control(
        Decision, fields | targets | {"day": day, "keeps": {} if action == "freeze" and day else None}, "decision"
    )
    decisions = [decision]
    if action == "freeze":
        decisions = _freezes(config, decision)
    elif action == "clear" and decision.target[0] == "event":
        decisions += _thaws(config, decision)
    elif action == "erase":
        _show_matches(config, decision)
        if not yes:
            confirm("Erase for good? It cannot be undone", abort=True, err=True)
        decisions = [without_name(decision)]
    with Publisher(config) as publisher:
        publisher.send(decisions)
    write_json_lines(map(dump_record, decisions))


def _author_of(config: "KafkaConfig", comment_id: str) -> str:
    from socialtl.records import Comment
    from socialtl.records.items import author_key
    from stream.kafka.lookup import newest

    found = newest(config, Comment, lambda comment: comment.id == comment_id).get(comment_id)
    if not found or not found.writer:
        raise SocialtlError(f"{config.input_topic('comment')} has no comment {comment_id} with an author")
    return author_key(found.writer)


def _freezes(config: "KafkaConfig", decision: "Decision") -> list["Decision"]:
    """A freeze of an event is one of each of its days, and then one that stops new days."""
    from socialtl.records import Entry, Kept
    from stream.kafka.documents import current

    entries = (change.document for change in current(config, ("entry",)) if change.event == decision.event)
    frozen = [
        replace(decision, day=entry.day, keeps=Kept.of(entry))
        for entry in entries
        if isinstance(entry, Entry) and decision.day in (None, entry.day)
    ]
    if not frozen:
        raise SocialtlError(f"{decision.event} has no entry{f' on {decision.day}' if decision.day else ''} to freeze")
    return frozen if decision.day else [*frozen, decision]


def _thaws(config: "KafkaConfig", clearing: "Decision") -> list["Decision"]:
    """Clears the days that were frozen together with their event."""
    from socialtl.records import Decision
    from stream.kafka.inputs import read_input

    records = read_input(config, ["control"])
    freezes = [
        one for one in records if isinstance(one, Decision) and (one.action, one.event) == ("freeze", clearing.event)
    ]
    times = {one.updated for one in freezes if not one.day}
    latest = {one.day: one.updated for one in freezes if one.day}
    return [replace(clearing, day=day) for day, time in latest.items() if time in times]


def _show_matches(config: "KafkaConfig", decision: "Decision") -> None:
    from textwrap import shorten

    from socialtl.records import Article, Comment
    from socialtl.timeline.rules import Rules
    from stream.kafka.lookup import newest

    if decision.target[0] not in ("comment", "author", "article"):
        raise UsageError("erase takes --comment, --author or --article. Veto anything else")
    articles = newest(config, Article, lambda one: one.id == decision.article) if decision.article else {}
    comments = {} if decision.article else newest(config, Comment, lambda one: Rules.matches_comment(decision, one))
    lines = [f"article {one.id}: {one.title or one.text}" for one in articles.values()]
    lines += [f"comment {one.id} by {one.author or 'no name'}: {one.text}" for one in comments.values()]
    say(f"This matches {len(lines):,} so far, and whatever comes later.")
    for line in lines[:_MATCHES_SHOWN]:
        say(f"  {shorten(line, 160)}")
