"""The commands that send records to the topics or a data folder, and read from there."""

import sys
from datetime import UTC, datetime
from typing import Annotated, Any

from typer import Exit, Option

from socialtl.engine import purged
from socialtl.errors import SocialtlError, UsageError
from socialtl.formats.write.display import counted
from socialtl.model_file import load_model
from socialtl.records import Entry, Event, Overview, dump_record
from socialtl.records.changes import Difference, differences
from socialtl.settings import Settings
from stream.cli.engine import compute_entries
from stream.cli.inputs import Inputs
from stream.cli.options import ModelFile, Untagged, read_moment
from stream.cli.output import LiveOutput, Output
from stream.cli.sending import create_if_missing, send
from stream.console import printable, progress, say, write_json_lines
from stream.kafka.status import erasure_in_words
from stream.storage.build_info import BuildInfo
from stream.storage.history import RecordHistory, as_versions
from stream.storage.interface import Storage
from stream.storage.records import definitions, over_stored
from stream.storage.replay import Replay, check_publishing


def publish(inputs: Inputs, storage: Storage, untagged: Untagged = False) -> None:
    create_if_missing(storage)
    records = inputs.records(for_publish=True, implied_event=not untagged)
    sent = send(storage, over_stored(storage, records, inputs.event_in_place))
    say(f"Published {counted(sent, 'record')}.")
    inputs.finish()


def tail(
    storage: Storage,
    output: LiveOutput,
    once: Annotated[bool, Option("--once", help="Stop after the current entries.")] = False,
    event: Annotated[str | None, Option(help="Only this event.")] = None,
) -> None:

    titles: dict[str, str] = {}
    for change in (storage.current if once else storage.watch)(("entry", "overview")):
        if change is None or event not in (None, change.event):
            continue
        if isinstance(change.document, Overview):
            titles[change.event] = change.document.title
        elif isinstance(change.document, Entry):
            output.write_entry(change.document, titles.get(change.event))
        elif change.kind == "entry":
            output.write_withdrawal(change.key, titles.get(change.event))


def status(
    storage: Storage,
    wait: Annotated[
        float | None, Option(min=0, metavar="SECONDS", help="Exit with 0 once all input is reflected.")
    ] = None,
) -> None:

    with progress("Waiting for the workers"):
        in_time, report = storage.progress(wait)
    overviews = (change.document for change in storage.current(("overview",)))
    report["events"] = [_summary(overview) for overview in overviews if isinstance(overview, Overview)]
    if sys.stdout.isatty():
        _print_status(report)
    else:
        write_json_lines([report])
    if not in_time:
        cause = "" if report["workers_running"] else ": no worker is running"
        say(f"socialtl: not caught up after {wait:g} seconds{cause}")
        raise Exit(1)


def _summary(overview: Overview) -> dict[str, Any]:
    days = [volume.day for volume in overview.volumes]
    return {
        "id": overview.event,
        "title": overview.title,
        "articles": sum(volume.articles for volume in overview.volumes),
        "comments": sum(volume.comments for volume in overview.volumes),
        "first_day": min(days, default=None),
        "last_day": max(days, default=None),
    }


def _print_status(report: dict[str, Any]) -> None:

    print(f"Workers       {'running' if report['workers_running'] else 'none running'}")
    print(f"Lag           {report['lag']:,} {'messages' if 'lag_by_topic' in report else 'records'}")
    if waiting := report.get("waiting_comments"):
        print(f"Waiting       {counted(waiting, 'comment')} whose `article_id` no article has")
    for topic, messages in report.get("lag_by_topic", {}).items():
        if messages:
            print(f"  {topic}: {messages:,}")
    if "dead_letters" in report:  # a folder has none
        print(f"Dead letters  {report['dead_letters']:,}")
        print(f"Erasure       {erasure_in_words(report['erasure_hours'])}")
    for event in report["events"]:
        days = f", {event['first_day']} to {event['last_day']}" if event["first_day"] else ""
        print(printable(f"\n{event['id']}: {event['title']}"))
        print(f"  {event['articles']:,} articles and {event['comments']:,} comments{days}")


def replay(
    storage: Storage,
    settings: Settings,
    output: Output,
    event: Annotated[str | None, Option(help="Only this event.")] = None,
    now: Annotated[str | None, Option("--now", "--as-of", help="The clock: later records are invisible.")] = None,
    input_until: Annotated[str | None, Option(help="Leave out what was stored later, except removals.")] = None,
    diff: Annotated[bool, Option("--diff", help="Print the differences from the live timeline instead.")] = False,
    publish: Annotated[bool, Option("--publish", help="Replace the live timeline. Stop the workers first.")] = False,
    rewrite: Annotated[bool, Option("--rewrite", help="Compute sealed days again, as --publish does.")] = False,
    accept_missing_input: Annotated[bool, Option(help="Go on although records are gone. Their days are kept.")] = False,
    model_file: ModelFile = None,
) -> None:

    model = load_model(model_file)
    clock = read_moment("--now", now) if now else datetime.now(UTC)
    if publish and (now or input_until):
        raise UsageError("--publish replaces the live timeline, so it cannot look back: drop --now and --input-until")
    build_info, stored = BuildInfo.of(settings, model), storage.build_info()
    if publish:
        check_publishing(storage, build_info, event)
    rewrite = rewrite or publish or stored not in (None, build_info)  # or another model would show nothing new
    until = read_moment("--input-until", input_until) if input_until else None
    with progress("Reading the records"):
        replayed = Replay(storage, settings, model, event, until, rewrite=rewrite)
    engine, history = replayed.engine, replayed.history
    is_whole = not history.has_lost_input and not (rewrite and history.lacking())
    if expired := [] if accept_missing_input or is_whole else history.expired:
        missing = f"retention has removed records from {', '.join(expired)}, and the workers' tables lack them"
        if publish:
            remedy = "With --accept-missing-input, days that show them are kept"
            raise SocialtlError(f"nothing is published: {missing}. {remedy}")
        say(f"socialtl: {missing}, so the timelines may be incomplete")
    compute_entries(engine, clock)
    if not engine.states():
        raise SocialtlError(f"there is no event{f' called {event}' if event else ''} in {storage.name}")
    if diff:
        _print_differences(list(differences(history.entries, engine.entries())))
    else:
        output.write(engine.entries(), engine.titles(), engine.overviews())
    if publish:
        say(f"Published: {replayed.publish():,} of the entries changed.")
    if expired:
        raise Exit(1)


def _print_differences(found: list[Difference]) -> None:
    if not sys.stdout.isatty():
        write_json_lines(found)
    for one in found if sys.stdout.isatty() else ():
        lines = [*(f"  - {text}" for text in one.lost), *(f"  + {text}" for text in one.gained)]
        print(printable("\n".join([f"{one.event}/{one.day} {one.change}", *lines])))
    say(f"{len(found):,} of the entries differ from the live timeline.")


def export(storage: Storage) -> None:

    history = RecordHistory(storage)
    versions = list(history.versions())
    records = list(purged([*versions, *as_versions(history.seals_to_export())]))
    write_json_lines(map(dump_record, records))
    exported = {(one.id, one.seeds) for one in records if isinstance(one, Event)}
    for event in definitions(storage).values():
        if (event.id, event.seeds) not in exported:
            say(f"{event.id}: a seed that repeats an erased article is left out. Give the event other seeds.")
    if history.has_lost_input:
        raise SocialtlError(
            f"records have expired from {', '.join(history.expired)}, and the workers' group has no tables. "
            "The export has every published day, but not their other items or expired takedowns. Is --group right?"
        )
