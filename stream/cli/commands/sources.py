"""The commands that follow live sources into the input topics."""

import asyncio
import signal
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Annotated

from pydantic import TypeAdapter, ValidationError
from typer import Argument, Exit, Option

from socialtl.errors import UsageError
from socialtl.records.codec import describe
from socialtl.records.fields import Tags
from stream.cli.inputs import DateOrderOption
from stream.configuration import read_secret
from stream.console import say
from stream.kafka.config import KafkaConfig
from stream.sources.coral import CoralSource
from stream.sources.coral_api import CoralApi
from stream.sources.feeds import FeedSource
from stream.sources.ownership import Owners
from stream.sources.polling import Client, Source, follow_all, web_address
from stream.sources.topics import SourcePublisher, Topics

TOKEN_VARIABLE = "SOCIALTL_CORAL_TOKEN"


@dataclass(frozen=True)
class PollingOptions:
    interval: Annotated[float, Option(min=1, max=86_400, help="Seconds between rounds.")] = 60
    timeout: Annotated[float, Option(min=0.1, max=3600, help="Seconds to wait for a whole answer.")] = 30
    max_mb: Annotated[int, Option(min=1, max=256, help="The largest answer, in megabytes once decompressed.")] = 20
    once: Annotated[bool, Option("--once", help="Stop after one round. Exits with 1 if any of it failed.")] = False

    def client(self) -> Client:

        return Client(self.timeout, self.max_mb * 10**6)

    def run(self, sources: Sequence[Source], config: KafkaConfig) -> None:
        """Follow the sources until Ctrl-C or SIGTERM, or for one round."""
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with SourcePublisher(config) as publisher:
            try:
                sound = asyncio.run(follow_all(sources, publisher.store, self.interval, self.once))
            except KeyboardInterrupt:
                sound = not self.once
        if not sound:
            raise Exit(1)


def poll(
    urls: Annotated[list[str], Argument(metavar="URL...", help="RSS, Atom, JSON Feed, ninjs or any article format.")],
    rounds: PollingOptions,
    config: KafkaConfig,
    event: Annotated[list[str] | None, Option(help="Tag every article with this event. Repeatable.")] = None,
    date_order: DateOrderOption = None,
    trust: Annotated[bool, Option("--trust", help="Let the feeds change or cancel any article.")] = False,
) -> None:

    try:
        tags: tuple[str, ...] = TypeAdapter(Tags).validate_python(event or ())
    except ValidationError as error:
        raise UsageError(f"wrong --event: {describe(error)}") from None
    addresses = dict.fromkeys(map(web_address, urls))
    owners = Owners(Topics(config, ("article", "control")).new_items)
    rounds.run([FeedSource(url, rounds.client(), owners, tags, date_order, trust) for url in addresses], config)


def coral(
    url: Annotated[str, Argument(help="The address of a Coral installation.")],
    rounds: PollingOptions,
    config: KafkaConfig,
    token_file: Annotated[
        Path | None, Option(envvar="SOCIALTL_CORAL_TOKEN_FILE", help=f"Holds the token, in place of {TOKEN_VARIABLE}.")
    ] = None,
    site: Annotated[str | None, Option(help="The id of one of Coral's sites (all).")] = None,
    days: Annotated[int, Option(min=1, max=36_500, help="How far back a sweep reads.")] = 8,
    sweep: Annotated[int, Option(min=0, max=10**7, help="Seconds between sweeps.")] = 600,
) -> None:

    address = web_address(url)
    api = CoralApi(address, _read_token(token_file), rounds.client(), site)
    if address.scheme == "http" and address.host not in ("localhost", "127.0.0.1", "::1"):
        say("The administrator's token travels unencrypted. Use https if the network is not yours.")
    rounds.run([CoralSource(api, Topics(config), timedelta(days=days), timedelta(seconds=sweep))], config)


def _read_token(file: Path | None) -> str:
    words = read_secret(file, TOKEN_VARIABLE, "Coral's token").split()
    if len(words) != 1:
        raise UsageError(f"give only the `signedToken` of `coral-cli token:create` in {TOKEN_VARIABLE} or --token-file")
    return words[0]
