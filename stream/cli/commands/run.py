"""The command that runs the whole service with no broker."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated

from typer import Option

from socialtl.formats.write.display import counted
from socialtl.records import Event
from socialtl.settings import Settings
from stream.cli.inputs import Inputs
from stream.cli.options import ModelFile, Refresh, SettingsFile, Untagged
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
from stream.cli.web_options import WebOptions
from stream.console import say
from stream.folder.storage import FolderStorage
from stream.folder.worker import FolderWorker
from stream.http_client import web_address
from stream.service import run_service
from stream.shard import ShardOptions
from stream.sources.polling import Source, follow_all
from stream.storage.interface import send_records
from stream.storage.records import definitions, over_stored
from stream.tasks import run_until_stopped
from stream.web.desk.backend import StorageBackend
from stream.web.desk.session import TOKEN_VARIABLE, read_token
from stream.webhooks.settings import read_receivers


@dataclass(frozen=True)
class CoralOptions:
    coral: Annotated[str | None, Option(metavar="URL", help="A Coral installation to take comments from.")] = None
    coral_token_file: CoralToken = None
    coral_site: CoralSite = None
    coral_days: CoralDays = SWEEP_DAYS
    coral_sweep: CoralSweep = SWEEP_SECONDS

    def sources(self, rounds: PollingOptions, storage: FolderStorage) -> list[Source]:
        details = self.coral_token_file, self.coral_site, self.coral_days, self.coral_sweep
        return [rounds.coral(storage, self.coral, *details)] if self.coral else []


def run(
    data: Annotated[Path, Option(help="The folder that keeps everything. It is made if need be.", file_okay=False)],
    *,
    feed: Annotated[list[str] | None, Option(metavar="URL", help="A feed to follow. Repeatable.")] = None,
    inputs: Inputs,
    untagged: Untagged = False,
    rounds: PollingOptions,
    trust: Trust = False,
    coral: CoralOptions,
    web: WebOptions,
    refresh: Refresh = 60,
    settings: Settings,
    settings_file: SettingsFile = None,
    model_file: ModelFile = None,
) -> None:
    storage, site, receivers = FolderStorage(data), web.site(), read_receivers(settings_file)
    offset = inputs.clock() - datetime.now(UTC) if inputs.now else timedelta()
    addresses = list(map(web_address, feed or ()))
    storage.create()
    storage.lock().close()  # a second start is refused before it sends anything
    if not read_token(web.desk_token_file):
        web = replace(web, desk_token_file=storage.desk_token_file())
    desk = web.desk(StorageBackend(storage, settings, model_file))
    sources = coral.sources(rounds, storage)
    tags = _send_inputs(storage, inputs, untagged, has_feeds=bool(feed))
    sources += rounds.feeds(storage, addresses, tags, inputs.date_order, trust)

    def announce(address: str) -> None:
        say(f"Serving {address}")
        say(f"The editor's desk is at {address}desk/, and its token is in {web.desk_token_file or TOKEN_VARIABLE}.")

    worker = FolderWorker(storage, ShardOptions(settings, model_file, refresh, offset))
    with storage.sending() as send:
        run_until_stopped(
            run_service(
                worker, site, desk, receivers, announce, lambda: follow_all(sources, send, rounds.interval, False)
            )
        )


def _send_inputs(
    storage: FolderStorage, inputs: Inputs, untagged: bool, has_feeds: bool
) -> Callable[[], tuple[str, ...]]:
    """Send what the options and files hold that the last start's did not. Return what gives the feeds' tags."""
    own = inputs.event_in_place

    def takes_everything() -> bool:
        """Whether the newsroom has yet to say which stories it follows. A later one does not end the first."""
        stored = definitions(storage)
        if own.id in stored:
            is_open = not (stored[own.id].keywords or stored[own.id].seeds)
        else:
            is_open = bool(inputs.event) or not stored
        return is_open and not (untagged or own.keywords or inputs.events)

    is_implied = takes_everything() and bool(has_feeds or inputs.files or inputs.comments)
    with storage.new_since_last_start(inputs.records(for_publish=True, implied_event=is_implied, pipe=False)) as new:
        if sent := send_records(storage, over_stored(storage, new, own)):
            say(f"Stored {counted(sent, 'new record')}.")
    if is_implied and takes_everything() and own.id not in definitions(storage):
        send_records(storage, [Event(id=own.id)])
    return lambda: (own.id,) if is_implied and takes_everything() else ()
