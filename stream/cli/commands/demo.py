"""The command that streams the bundled story."""

import time
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from sys import stdout
from typing import Annotated

from typer import Option

from socialtl.engine import Engine
from socialtl.model_file import load_model
from socialtl.records import Change, Entry, Event, Record
from socialtl.records.times import day_of, instant_of
from socialtl.settings import Settings
from stream.cli.inputs import Inputs
from stream.cli.options import ModelFile
from stream.cli.output import LiveOutput
from stream.console import say

STORY = Path(__file__).parents[2] / "demo_story"


def demo(
    output: LiveOutput,
    settings: Settings,
    serve: Annotated[bool, Option("--serve", help="Show it as a web page, and keep that up.")] = False,
    port: Annotated[int, Option(min=0, max=65535, help="The page's port. 0 takes any free one.")] = 8080,
    pause: Annotated[float | None, Option(min=0, help="Seconds between days (1, or 0 in a pipe).")] = None,
    model_file: ModelFile = None,
) -> None:

    engine = Engine(settings, load_model(model_file))
    seconds = float(serve or stdout.isatty()) if pause is None else pause
    say("This story is invented: its places, people, outlets and readers do not exist.")
    if serve:
        from stream.web.app import serve_changes
        from stream.web.site import Site

        changes = _stream(engine, seconds, with_overviews=True)
        serve_changes(changes, Site(port=port), lambda address: say(f"The page is at {address} until Ctrl-C."))
        return
    shown: set[str] = set()
    for change in _stream(engine, seconds, with_overviews=False):
        if change is None or change.kind != "entry":
            continue
        if not isinstance(change.document, Entry):
            output.write_withdrawal(change.key, engine.titles()[change.event])
        elif change.key in shown and stdout.isatty():
            say(f"{change.document.day} was revised by later news, comments or corrections.")
        else:
            output.write_entry(change.document, engine.titles()[change.event])
        shown.add(change.key)


def _stream(engine: Engine, pause: float, with_overviews: bool) -> Iterator[Change | None]:
    """Feed the records a day at a time, and close each day."""
    records = list(Inputs([STORY / "articles.jsonl"], [STORY / "comments.jsonl"], [STORY / "events.toml"]).records())
    zone = next(record.zone for record in records if isinstance(record, Event))
    days = [day_of(sent, zone) if (sent := _sent_at(record)) else None for record in records]
    engine.add(record for record, day in zip(records, days, strict=True) if day is None)
    yield None
    for today in sorted(set(filter(None, days))):
        engine.add(record for record, day in zip(records, days, strict=True) if day == today)
        yield from engine.advance(instant_of(today + timedelta(1), zone))
        if with_overviews:
            yield from (Change("overview", overview.event, overview) for overview in engine.overviews())
        time.sleep(pause)


def _sent_at(record: Record) -> date | None:
    return getattr(record, "updated", None) or getattr(record, "published", None)
