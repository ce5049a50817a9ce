from typing import Annotated

from typer import Option

from stream.cli.broker import Broker
from stream.cli.output import LiveOutput


def tail(
    broker: Broker,
    output: LiveOutput,
    once: Annotated[bool, Option("--once", help="Stop after the current entries.")] = False,
    event: Annotated[str | None, Option(help="Only this event.")] = None,
) -> None:
    """Print the current entries, then changes as they come."""
    from socialtl.records import Entry, Overview
    from stream.kafka.documents import current, watch

    config = broker.config()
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
