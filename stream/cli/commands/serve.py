"""The command that serves the web pages."""

from pathlib import Path
from typing import Annotated

from typer import Option

from socialtl.errors import UsageError
from socialtl.model_file import load_model
from socialtl.settings import Settings
from stream.cli.options import ModelFile
from stream.console import say
from stream.kafka.config import KafkaConfig
from stream.kafka.documents import watch
from stream.web.app import serve_changes
from stream.web.desk.app import Desk
from stream.web.desk.backend import KafkaBackend
from stream.web.desk.session import SignOn, read_token
from stream.web.site import Site


def serve(
    config: KafkaConfig,
    settings: Settings,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="The port to listen on. 0 takes any free one.")] = 8080,
    public_url: Annotated[str | None, Option(help="The address that a proxy gives the site.")] = None,
    allow_host: Annotated[list[str] | None, Option(help="Another host name that editors use. Repeatable.")] = None,
    desk_token_file: Annotated[
        Path | None, Option(help="A file with the token that turns on the editor's desk. Or set SOCIALTL_DESK_TOKEN.")
    ] = None,
    editor_header: Annotated[str | None, Option(help="The header in which a sign-on proxy names the editor.")] = None,
    trusted_proxy: Annotated[list[str] | None, Option(help="That proxy's IP address or network. Repeatable.")] = None,
    model_file: ModelFile = None,
) -> None:
    token, sign_on = read_token(desk_token_file), SignOn.of(editor_header, trusted_proxy or ())
    if sign_on and not token:
        raise UsageError("--editor-header needs the desk's token too, which signs its forms")
    if token and model_file:
        load_model(model_file)  # a wrong file is reported now, and not at the first search

    def announce(address: str) -> None:
        say(f"Serving {address}")
        say(f"The editor's desk is at {address}desk/" if token else "The editor's desk is off: no token is set.")

    desk = Desk(token, KafkaBackend(config, settings, model_file), sign_on) if token else None
    changes = watch(config) if desk else watch(config, ("entry", "overview"))
    serve_changes(changes, Site(host, port, public_url, tuple(allow_host or ())), announce, desk)
