"""The command that serves the web pages."""

import asyncio
from pathlib import Path
from typing import Annotated

from typer import Option

from socialtl.records import Decision
from stream.cli.options import Broker
from stream.console import say
from stream.kafka.documents import watch
from stream.kafka.publisher import Publisher
from stream.web.desk.app import Desk
from stream.web.desk.session import read_token
from stream.web.server import serve_changes
from stream.web.site import Site


def serve(
    broker: Broker,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="The port to listen on. 0 takes any free one.")] = 8080,
    public_url: Annotated[str | None, Option(help="The address that a proxy gives the site.")] = None,
    allow_host: Annotated[list[str] | None, Option(help="Another host name that editors use. Repeatable.")] = None,
    desk_token_file: Annotated[
        Path | None, Option(help="A file with the token that turns on the editor's desk. Or set SOCIALTL_DESK_TOKEN.")
    ] = None,
) -> None:

    config, token = broker.config(), read_token(desk_token_file)

    def publish(decision: Decision) -> None:
        with Publisher(config) as publisher:
            publisher.send([decision])

    def announce(address: str) -> None:
        say(f"Serving {address}")
        say(f"The editor's desk is at {address}desk/" if token else "The editor's desk is off: no token is set.")

    desk = Desk(token, lambda decision: asyncio.to_thread(publish, decision)) if token else None
    changes = watch(config) if desk else watch(config, ("entry", "overview"))
    serve_changes(changes, Site(host, port, public_url, tuple(allow_host or ())), announce, desk)
