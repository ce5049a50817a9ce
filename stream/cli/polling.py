"""The options of the commands that poll, and the sources that they make."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Annotated

from typer import Option
from yarl import URL

from socialtl.errors import UsageError
from socialtl.formats.read import DateOrder
from stream.configuration import read_secret
from stream.console import say
from stream.http_client import Client, web_address
from stream.sources.coral import CoralSource
from stream.sources.coral_api import CoralApi
from stream.sources.feeds import FeedSource
from stream.sources.ownership import Owners
from stream.sources.polling import Source
from stream.storage.interface import Storage

TOKEN_VARIABLE = "SOCIALTL_CORAL_TOKEN"
CoralToken = Annotated[
    Path | None, Option(envvar="SOCIALTL_CORAL_TOKEN_FILE", help=f"Holds Coral's token, in place of {TOKEN_VARIABLE}.")
]
CoralSite = Annotated[str | None, Option(help="The id of one of Coral's sites (all).")]
CoralDays = Annotated[int, Option(min=1, max=36_500, help="How far back a sweep of Coral reads.")]
CoralSweep = Annotated[int, Option(min=0, max=10**7, help="Seconds between sweeps.")]
Trust = Annotated[bool, Option("--trust", help="Let the feeds change or cancel any article.")]
SWEEP_DAYS, SWEEP_SECONDS = 8, 600


@dataclass(frozen=True)
class PollingOptions:
    interval: Annotated[float, Option(min=1, max=86_400, help="Seconds between rounds.")] = 60
    timeout: Annotated[float, Option(min=0.1, max=3600, help="Seconds to wait for a whole answer.")] = 30
    max_mb: Annotated[int, Option(min=1, max=256, help="The largest answer, in megabytes once decompressed.")] = 20

    def feeds(
        self,
        storage: Storage,
        urls: Iterable[URL],
        tags: Callable[[], tuple[str, ...]],
        date_order: DateOrder | None,
        trust: bool,
    ) -> list[Source]:
        owners = Owners(storage.newsroom(("article", "control")).new_items)
        return [FeedSource(address, self._client(), owners, tags, date_order, trust) for address in dict.fromkeys(urls)]

    def coral(
        self, storage: Storage, url: str, token_file: Path | None, site: str | None, days: int, sweep: int
    ) -> Source:
        address, words = web_address(url), read_secret(token_file, TOKEN_VARIABLE, "Coral's token").split()
        if len(words) != 1:
            raise UsageError(f"give only the `signedToken` of `coral-cli token:create`, in {TOKEN_VARIABLE} or a file")
        if address.scheme == "http" and address.host not in ("localhost", "127.0.0.1", "::1"):
            say("The administrator's token travels unencrypted. Use https if the network is not yours.")
        api = CoralApi(address, words[0], self._client(), site)
        return CoralSource(api, storage.newsroom(), timedelta(days=days), timedelta(seconds=sweep))

    def _client(self) -> Client:
        return Client(self.timeout, self.max_mb * 10**6)
