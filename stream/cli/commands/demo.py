"""The command that streams the bundled story."""

import asyncio
import time
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from os.path import relpath
from pathlib import Path
from secrets import token_hex
from shutil import which
from sys import executable, stdout
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Option

from socialtl.engine import Engine
from socialtl.errors import UsageError
from socialtl.model_file import load_model
from socialtl.records import Entry, Event, Record
from socialtl.records.times import day_of, instant_of
from socialtl.settings import Settings
from stream.cli.inputs import Inputs
from stream.cli.options import ModelFile
from stream.cli.output import LiveOutput
from stream.console import say
from stream.page_settings import PageSettings

STORY = Path(__file__).parents[2] / "demo_story"


def demo(
    output: LiveOutput,
    serve: Annotated[bool, Option("--serve", help="Run the service on it, with the pages and an open desk.")] = False,
    port: Annotated[int, Option(min=0, max=65535, help="The page's port. 0 takes any free one.")] = 8080,
    pause: Annotated[float | None, Option(min=0, help="Seconds between days (1, or 0 in a pipe).")] = None,
    *,
    pages: PageSettings,
    settings: Settings,
    model_file: ModelFile = None,
) -> None:
    if serve and pages.public_url:
        raise UsageError("the demo's desk has no sign-in, so it takes no --public-url: use `socialtl run`")
    seconds = float(serve or stdout.isatty()) if pause is None else pause
    say("This story is invented: its places, people, outlets and readers do not exist.")
    if serve:
        _serve(port, pages, seconds, settings, model_file)
    else:
        _print(Engine(settings, load_model(model_file)), seconds, output)
        say(f"For a live page of your own feed: {_command()} run --data news --feed URL")


def _command() -> str:
    """Return the command as it can be typed here."""
    return "socialtl" if which("socialtl") else relpath(Path(executable).with_name("socialtl"))


def _serve(port: int, pages: PageSettings, pause: float, settings: Settings, model_file: Path | None) -> None:
    from stream.folder.storage import FolderStorage
    from stream.folder.worker import FolderWorker
    from stream.service import run_service
    from stream.shard import ShardOptions
    from stream.storage.interface import send_records
    from stream.tasks import run_until_stopped
    from stream.web.desk.app import Desk
    from stream.web.desk.backend import StorageBackend
    from stream.web.site import Site

    async def send_days() -> None:
        for _, records in _days():
            send_records(storage, records)
            while pause and storage.progress(None)[1]["lag"]:
                await asyncio.sleep(0.1)
            await asyncio.sleep(pause)

    def announce(address: str) -> None:
        say(f"The page is at {address} until Ctrl-C, and the editor's desk at {address}desk/")

    with TemporaryDirectory(prefix="socialtl-demo-") as folder:
        storage = FolderStorage(Path(folder))
        storage.create()
        worker = FolderWorker(storage, ShardOptions(settings, model_file, 0, timedelta()))
        desk = Desk(token_hex(), StorageBackend(storage, settings, model_file), guest="Demo editor")
        run_until_stopped(run_service(worker, Site(port=port, brand=pages.brand()), desk, (), announce, send_days))


def _print(engine: Engine, pause: float, output: LiveOutput) -> None:
    shown: set[str] = set()
    for close, records in _days():
        engine.add(records)
        for change in (one for one in engine.advance(close) if one.kind == "entry"):
            if not isinstance(change.document, Entry):
                output.write_withdrawal(change.key, engine.titles()[change.event])
            elif change.key in shown and stdout.isatty():
                say(f"{change.document.day} was revised by later news, comments or corrections.")
            else:
                output.write_entry(change.document, engine.titles()[change.event])
            shown.add(change.key)
        time.sleep(pause)


def _days() -> Iterator[tuple[datetime, list[Record]]]:
    """Yield the time at which each day closes, with its records. The first has those with no date too."""
    records = list(Inputs([STORY / "articles.jsonl"], [STORY / "comments.jsonl"], [STORY / "events.toml"]).records())
    zone = next(record.zone for record in records if isinstance(record, Event))
    days = [day_of(sent, zone) if (sent := _sent_at(record)) else None for record in records]
    dated = sorted(set(filter(None, days)))
    for today in dated:
        sent_today = [record for record, day in zip(records, days, strict=True) if (day or dated[0]) == today]
        yield instant_of(today + timedelta(1), zone), sent_today


def _sent_at(record: Record) -> date | None:
    return getattr(record, "updated", None) or getattr(record, "published", None)
