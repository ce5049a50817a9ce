"""The commands that follow live sources into the storage."""

import asyncio
import signal
from collections.abc import Sequence
from typing import Annotated

from pydantic import TypeAdapter, ValidationError
from typer import Argument, Exit, Option

from socialtl.errors import UsageError
from socialtl.records.codec import describe
from socialtl.records.fields import Tags
from stream.cli.inputs import DateOrderOption
from stream.cli.polling import (
    SWEEP_DAYS,
    SWEEP_SECONDS,
    CoralDays,
    CoralSite,
    CoralSweep,
    CoralToken,
    PollingOptions,
    Trust,
)
from stream.http_client import web_address
from stream.sources.polling import Source, follow_all
from stream.storage.interface import Storage

Once = Annotated[bool, Option("--once", help="Stop after one round. Exits with 1 if any of it failed.")]


def poll(
    urls: Annotated[list[str], Argument(metavar="URL...", help="RSS, Atom, JSON Feed, ninjs or any article format.")],
    rounds: PollingOptions,
    storage: Storage,
    once: Once = False,
    event: Annotated[list[str] | None, Option(help="Tag every article with this event. Repeatable.")] = None,
    date_order: DateOrderOption = None,
    trust: Trust = False,
) -> None:
    try:
        tags: tuple[str, ...] = TypeAdapter(Tags).validate_python(event or ())
    except ValidationError as error:
        raise UsageError(f"wrong --event: {describe(error)}") from None
    feeds = rounds.feeds(storage, map(web_address, urls), lambda: tags, date_order, trust)
    _follow(feeds, storage, rounds.interval, once)


def coral(
    url: Annotated[str, Argument(help="The address of a Coral installation.")],
    rounds: PollingOptions,
    storage: Storage,
    once: Once = False,
    token_file: CoralToken = None,
    site: CoralSite = None,
    days: CoralDays = SWEEP_DAYS,
    sweep: CoralSweep = SWEEP_SECONDS,
) -> None:
    _follow([rounds.coral(storage, url, token_file, site, days, sweep)], storage, rounds.interval, once)


def _follow(sources: Sequence[Source], storage: Storage, interval: float, once: bool) -> None:
    """Follow the sources until Ctrl-C or SIGTERM, or for one round."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with storage.sending() as send:
        try:
            sound = asyncio.run(follow_all(sources, send, interval, once))
        except KeyboardInterrupt:
            sound = not once
    if not sound:
        raise Exit(1)
