from typing import Annotated

from typer import Option

from stream.cli.broker import Broker
from stream.cli.console import say
from stream.cli.inputs import Inputs


def publish(
    inputs: Inputs,
    broker: Broker,
    untagged: Annotated[
        bool, Option("--untagged", help="Add no tag: leave it to the events that are followed.")
    ] = False,
) -> None:
    """Send files to the input topics."""
    from stream.kafka.publisher import Publisher

    with Publisher(broker.config()) as publisher:
        sent = publisher.send(inputs.records(for_publish=True, implied_event=not untagged))
    say(f"Published {sent:,} {'record' if sent == 1 else 'records'}.")
    inputs.finish()
