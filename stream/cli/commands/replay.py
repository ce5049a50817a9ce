import sys
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from socialtl.errors import SocialtlError, UsageError
from stream.cli.arguments import read_moment
from stream.cli.broker import Broker
from stream.cli.console import printable, progress, say, write_json_lines
from stream.cli.files import compute_entries
from stream.cli.output import Output
from stream.cli.tuning import Tuning

if TYPE_CHECKING:
    from socialtl.engine.differences import Difference


def replay(
    broker: Broker,
    tuning: Tuning,
    output: Output,
    event: Annotated[str | None, Option(help="Only this event.")] = None,
    now: Annotated[str | None, Option("--now", "--as-of", help="The clock: later records are invisible.")] = None,
    input_until: Annotated[str | None, Option(help="Leave out what reached Kafka later, except removals.")] = None,
    diff: Annotated[bool, Option("--diff", help="Print the differences from the live timeline instead.")] = False,
    publish: Annotated[bool, Option("--publish", help="Replace the live timeline. Stop the workers first.")] = False,
    accept_missing_input: Annotated[bool, Option(help="Go on although input has expired.")] = False,
) -> None:
    """Rebuild timelines from the input topics."""
    from socialtl.engine.differences import differences
    from socialtl.records import Entry
    from stream.kafka.documents import current
    from stream.kafka.inputs import expired_inputs
    from stream.kafka.replay import check_publishing, engine_on_topics, publish_replay
    from stream.kafka.stamp import Stamp

    config, settings, model = broker.config(), tuning.settings(), tuning.model()
    clock = read_moment("--now", now) if now else datetime.now(UTC)
    if publish and (now or input_until):
        raise UsageError("--publish replaces the live timeline, so it cannot look back: drop --now and --input-until")
    if expired := [] if accept_missing_input else expired_inputs(config):
        missing = f"retention has removed records from {', '.join(expired)}, so the timelines may be incomplete"
        if publish:
            raise SocialtlError(f"nothing is published: {missing}. --accept-missing-input publishes them as they are")
        say(f"socialtl: {missing}")
    if publish:
        check_publishing(config, Stamp.of(settings, model), event)
    with progress("Reading the input topics"):
        engine = engine_on_topics(
            config, settings, model, event, read_moment("--input-until", input_until) if input_until else None
        )
    compute_entries(engine, clock)
    if not engine.stories():
        raise SocialtlError(f"the input topics of {config.prefix} hold no event{f' called {event}' if event else ''}")
    if diff:
        live = (change.document for change in current(config, ("entry",)) if event in (None, change.event))
        _show(list(differences((entry for entry in live if isinstance(entry, Entry)), engine.entries())))
    else:
        output.write(engine.entries(), engine.titles(), engine.overviews())
    if publish:
        say(f"Published: {publish_replay(config, engine, event):,} of the entries changed.")
    if expired:
        raise Exit(1)


def _show(found: list["Difference"]) -> None:
    if not sys.stdout.isatty():
        write_json_lines(found)
    for one in found if sys.stdout.isatty() else ():
        lines = [*(f"  - {text}" for text in one.lost), *(f"  + {text}" for text in one.gained)]
        print(printable("\n".join([f"{one.event}/{one.day} {one.change}", *lines])))
    say(f"{len(found):,} of the entries differ from the live timeline.")
