import os
from datetime import timedelta
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from socialtl.errors import UsageError
from stream.cli.broker import Broker
from stream.cli.console import say
from stream.cli.rounds import Rounds

TOKEN_VARIABLE = "SOCIALTL_CORAL_TOKEN"


def coral(
    url: Annotated[str, Argument(help="The address of a Coral installation.")],
    rounds: Rounds,
    broker: Broker,
    token_file: Annotated[
        Path | None, Option(envvar="SOCIALTL_CORAL_TOKEN_FILE", help=f"Holds the token, in place of {TOKEN_VARIABLE}.")
    ] = None,
    site: Annotated[str | None, Option(help="The id of one of Coral's sites (all).")] = None,
    days: Annotated[int, Option(min=1, max=36_500, help="How far back a sweep reads.")] = 8,
    sweep: Annotated[int, Option(min=0, max=10**7, help="Seconds between sweeps.")] = 600,
) -> None:
    """Follow Coral's comments, and their moderation, into the comments topic."""
    from stream.sources.coral import CoralSource
    from stream.sources.coral_api import CoralApi
    from stream.sources.http import web_address
    from stream.sources.topics import Topics

    address, config = web_address(url), broker.config()
    api = CoralApi(address, _read_token(token_file), rounds.client(), site)
    if address.scheme == "http" and address.host not in ("localhost", "127.0.0.1", "::1"):
        say("The administrator's token travels unencrypted. Use https if the network is not yours.")
    rounds.run([CoralSource(api, Topics(config), timedelta(days=days), timedelta(seconds=sweep))], config)


def _read_token(file: Path | None) -> str:
    """It is never an option, as those show in the list of processes."""
    try:
        words = (file.read_text("utf-8-sig") if file else os.environ.get(TOKEN_VARIABLE, "")).split()
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot read Coral's token from {file}: {type(error).__name__}") from None
    if len(words) != 1:
        raise UsageError(
            f"give the `signedToken` of `coral-cli token:create`, alone, in {TOKEN_VARIABLE} or --token-file"
        )
    return words[0]
