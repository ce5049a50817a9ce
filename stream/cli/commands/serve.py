"""The command that serves the web pages."""

import asyncio
from pathlib import Path
from typing import Annotated

from typer import Option

from socialtl.records import Decision
from stream.console import say
from stream.kafka.config import KafkaConfig
from stream.kafka.documents import watch
from stream.kafka.publisher import send_records
from stream.web.app import serve_changes
from stream.web.desk.app import Desk
from stream.web.desk.session import read_token
from stream.web.site import Site


def serve(
    config: KafkaConfig,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="The port to listen on. 0 takes any free one.")] = 8080,
    public_url: Annotated[str | None, Option(help="The address that a proxy gives the site.")] = None,
    allow_host: Annotated[list[str] | None, Option(help="Another host name that editors use. Repeatable.")] = None,
    desk_token_file: Annotated[
        Path | None, Option(help="A file with the token that turns on the editor's desk. Or set SOCIALTL_DESK_TOKEN.")
    ] = None,
) -> None:

    token = read_token(desk_token_file)

    async def send(decision: Decision) -> None:
        await asyncio.to_thread(send_records, config, [decision])

    def announce(address: str) -> None:
        say(f"Serving {address}")
        say(f"The editor's desk is at {address}desk/" if token else "The editor's desk is off: no token is set.")

    desk = Desk(token, send) if token else None
    changes = watch(config) if desk else watch(config, ("entry", "overview"))
    serve_changes(changes, Site(host, port, public_url, tuple(allow_host or ())), announce, desk)
