"""The commands that send to the topics and read from them."""

import sys
import time
from datetime import UTC, datetime
from typing import Annotated, Any

from kafka import KafkaAdminClient
from typer import Exit, Option

from socialtl.engine import purged
from socialtl.errors import BadRecordError, SocialtlError, UsageError
from socialtl.formats.read import decode_message
from socialtl.model_file import load_model
from socialtl.records import Entry, Event, Overview, dump_record
from socialtl.records.changes import Difference, differences
from socialtl.settings import Settings
from stream.cli.engine import compute_entries
from stream.cli.inputs import Inputs
from stream.cli.options import ModelFile, read_moment
from stream.cli.output import LiveOutput, Output
from stream.console import printable, progress, say, write_json_lines
from stream.kafka.clients import open_admin
from stream.kafka.config import KafkaConfig
from stream.kafka.dead_letters import originals, read_dead_letters
from stream.kafka.documents import BuildInfo, current, read_build_info, release, watch
from stream.kafka.history import RecordHistory, as_versions
from stream.kafka.inputs import definitions, over_stored
from stream.kafka.offsets import Barrier
from stream.kafka.publisher import send_records
from stream.kafka.replay import Replay, check_publishing
from stream.kafka.status import erasure_in_words, read_status


def publish(
    inputs: Inputs,
    config: KafkaConfig,
    untagged: Annotated[bool, Option("--untagged", help="Add no tag: leave it to the followed events.")] = False,
) -> None:

    records = inputs.records(for_publish=True, implied_event=not untagged)
    sent = send_records(config, over_stored(config, records, inputs.event_in_place))
    say(f"Published {sent:,} {'record' if sent == 1 else 'records'}.")
    inputs.finish()


def tail(
    config: KafkaConfig,
    output: LiveOutput,
    once: Annotated[bool, Option("--once", help="Stop after the current entries.")] = False,
    event: Annotated[str | None, Option(help="Only this event.")] = None,
) -> None:

    titles: dict[str, str] = {}
    for change in (current if once else watch)(config, ("entry", "overview")):
        if change is None or event not in (None, change.event):
            continue
        if isinstance(change.document, Overview):
            titles[change.event] = change.document.title
        elif isinstance(change.document, Entry):
            output.write_entry(change.document, titles.get(change.event))
        elif change.kind == "entry":
            output.write_withdrawal(change.key, titles.get(change.event))


def status(
    config: KafkaConfig,
    wait: Annotated[
        float | None, Option(min=0, metavar="SECONDS", help="Exit with 0 once all input is reflected.")
    ] = None,
) -> None:

    with open_admin(config) as admin:
        in_time = wait is None or _catch_up(admin, config, wait)
        report = read_status(admin, config)
    if sys.stdout.isatty():
        _print_status(report)
    else:
        write_json_lines([report])
    if not in_time:
        cause = "" if report["workers_running"] else ": no worker is running"
        say(f"socialtl: not caught up after {wait:g} seconds{cause}")
        raise Exit(1)


def _catch_up(admin: KafkaAdminClient, config: KafkaConfig, seconds: float) -> bool:

    barrier, deadline = Barrier(config, published=True), time.monotonic() + seconds
    with progress("Waiting for the workers"):
        while not barrier.poll(admin):
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.2)
    return True


def _print_status(report: dict[str, Any]) -> None:

    print(f"Workers       {'running' if report['workers_running'] else 'none running'}")
    print(f"Lag           {report['lag']:,} messages")
    for topic, messages in report["lag_by_topic"].items():
        if messages:
            print(f"  {topic}: {messages:,}")
    print(f"Dead letters  {report['dead_letters']:,}")
    print(f"Erasure       {erasure_in_words(report['erasure_hours'])}")
    for event in report["events"]:
        days = f", {event['first_day']} to {event['last_day']}" if event["first_day"] else ""
        print(printable(f"\n{event['id']}: {event['title']}"))
        print(f"  {event['articles']:,} articles and {event['comments']:,} comments{days}")


def replay(
    config: KafkaConfig,
    settings: Settings,
    output: Output,
    event: Annotated[str | None, Option(help="Only this event.")] = None,
    now: Annotated[str | None, Option("--now", "--as-of", help="The clock: later records are invisible.")] = None,
    input_until: Annotated[str | None, Option(help="Leave out what reached Kafka later, except removals.")] = None,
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
    build_info, stored = BuildInfo.of(settings, model), read_build_info(config)
    if publish:
        check_publishing(config, build_info, event)
    rewrite = rewrite or publish or stored not in (None, build_info)  # or another model would show nothing new
    until = read_moment("--input-until", input_until) if input_until else None
    with progress("Reading the records"):
        replayed = Replay(config, settings, model, event, until, rewrite=rewrite)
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
        raise SocialtlError(f"the topics of {config.prefix} hold no event{f' called {event}' if event else ''}")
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


def export(config: KafkaConfig) -> None:

    history, build_info = RecordHistory(config), read_build_info(config)
    versions = list(history.versions())
    # Days that this release could not make again from these records go as they are published.
    lacking = history.lacking()
    is_other_release = build_info and build_info.release != release()
    doubted = {entry.event for entry in (history.entries if is_other_release else lacking)}
    kept = [one for one in history.entries if one in lacking or (one.event in doubted and one.status == "closed")]
    seals = list(dict.fromkeys([*history.safe_seals(), *history.seals_for(kept)]))
    records = list(purged([*versions, *as_versions(seals)]))
    write_json_lines(map(dump_record, records))
    exported = {(one.id, one.seeds) for one in records if isinstance(one, Event)}
    for event in definitions(config).values():
        if (event.id, event.seeds) not in exported:
            say(f"{event.id}: a seed that repeats an erased article is left out. Give the event other seeds.")
    if history.has_lost_input:
        raise SocialtlError(
            f"records have expired from {', '.join(history.expired)}, and the group {config.workers} has no tables. "
            "The export has every published day, but not their other items or expired takedowns. Is --group right?"
        )


def dead_letters(
    config: KafkaConfig,
    cause: Annotated[str, Option(help="Only those whose cause holds this text.")] = "",
    records: Annotated[bool, Option("--records", help="Print the refused records, to mend and `publish`.")] = False,
    resend: Annotated[bool, Option("--resend", help="Send again those that are valid now.")] = False,
) -> None:

    letters = [letter for letter in read_dead_letters(config) if cause in letter.cause]
    if resend:
        values = ((value, config.inputs[letter.topic]) for letter, value in originals(config, letters))
        decoded = (one for value, kind in values for one in decode_message(value, kind))
        sent = send_records(config, (one for one in decoded if not isinstance(one, BadRecordError)))
        say(f"Sent {sent:,} of {len(letters):,} again.")
        if sent < len(letters):
            say("The others are still not valid. Print them with --records, mend them, and `socialtl publish` them.")
            raise Exit(1)
    elif records:
        write_json_lines(value for _, value in originals(config, letters) if value)
    elif sys.stdout.isatty():
        for one in letters:
            place = f"{one.topic} partition {one.partition} offset {one.offset} record {one.index}"
            print(printable(f"{place}: {one.cause}"))
    else:
        write_json_lines(letters)
