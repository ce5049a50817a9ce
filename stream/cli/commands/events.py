"""The commands that find and define events."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from socialtl.analysis import text_of
from socialtl.engine import Engine, PreviewedArticle, discover_events, preview_event
from socialtl.engine.policy import Showable
from socialtl.errors import UsageError
from socialtl.model_file import load_model
from socialtl.records import Article, Event, Record, dump_record
from socialtl.settings import Settings
from socialtl.text import read_text
from socialtl.tracking import Discovery
from stream.cli.inputs import Inputs
from stream.cli.options import ModelFile, read_control, words_in
from stream.cli.sending import create_if_missing, send
from stream.console import printable, say, write_json_lines
from stream.storage.history import RecordHistory
from stream.storage.interface import Storage
from stream.storage.records import changed, definitions, redefined


def follow(
    event_id: Annotated[str, Argument(metavar="ID")],
    storage: Storage,
    settings: Settings,
    title: str | None = None,
    keywords: Annotated[str | None, Option(help="Parted by commas. An empty string removes them.")] = None,
    exclude: Annotated[str | None, Option(help="Words that keep an article out, given in the same way.")] = None,
    seeds: Annotated[list[Path] | None, Option("--seeds", "--seed", help="A file of examples. Repeatable.")] = None,
    seed_id: Annotated[list[str] | None, Option(help="A published article to use as an example. Repeatable.")] = None,
    timezone: Annotated[str | None, Option(help="The zone of its days, such as Europe/London.")] = None,
    start: Annotated[str | None, Option(help="Its first day.")] = None,
    end: Annotated[str | None, Option(help="Its last day.")] = None,
    comments: Annotated[str | None, Option(help="auto, picked (editors' picks only) or off.")] = None,
    review: Annotated[bool | None, Option(help="Publish a day only once an editor has approved it.")] = None,
    archive: Annotated[bool | None, Option("--archive/--reopen", help="Keep its timeline and free its memory.")] = None,
    events: Annotated[Path | None, Option(help="Start from its definition in this file, as from `discover`.")] = None,
    preview: Annotated[
        bool, Option("--preview", help="List what it would take in and leave out. Send nothing.")
    ] = False,
    model_file: ModelFile = None,
) -> None:

    if not preview:
        create_if_missing(storage)
    stored = definitions(storage).get(event_id)
    records, now = cache(lambda: RecordHistory(storage).records(("control", "article"))), datetime.now(UTC)
    showable = cache(lambda: Showable(records(), now, load_model(model_file)))
    new_seeds = [*_seeds_in_files(seeds or []), *_published_seeds(showable, seed_id or [])]
    in_file = _defined_in(events, event_id) if events else None
    given = new_seeds or list(in_file.seeds if in_file else ())
    if given and showable().allowed_seeds(given) != given:
        raise UsageError("a seed holds text that is vetoed, taken down or embargoed")
    changes = {
        "id": event_id,
        "title": title,
        "keywords": keywords and words_in(keywords),
        "exclude": exclude and words_in(exclude),
        "seeds": new_seeds or None,
        "timezone": timezone,
        "start": start,
        "end": end,
        "comments": comments,
        "review": review,
        "archived": archive,
    }
    base = changed(stored, in_file, must_win=True) if in_file else stored
    event = changed(base, read_control(Event, changes, "definition"), must_win=True)
    if preview:
        _print_preview(preview_event(event, records(), now, settings, load_model(model_file)))
        return
    send(storage, redefined(storage, stored, event))
    shown = tuple(showable().allowed_seeds(event.seeds)) if event.seeds else ()
    write_json_lines([dump_record(replace(event, seeds=shown))])
    if not stored:
        say(f"{event.id} is a new definition.")
    if shown != event.seeds:
        say(f"{len(event.seeds) - len(shown)} of its seeds are not printed: they hold text that may not be shown.")
    if not event.keywords and not event.seeds:
        say(f"{event.id} has no keywords or seeds, so it holds only what is tagged with it.")


def _print_preview(articles: list[PreviewedArticle]) -> None:
    if sys.stdout.isatty():
        for one in articles:
            verdict = one.change or ("in" if one.accepted else "out")
            line = f"{verdict:<6} {one.day}  {one.title or one.article_id} ({one.reason})"
            print(printable(" ".join(line.splitlines())))
    else:
        write_json_lines(articles)
    taken, changes = sum(one.accepted for one in articles), Counter(one.change for one in articles)
    say(f"Articles taken in: {taken:,}. Left out after a look: {len(articles) - taken:,}.")
    joins, leaves = changes["joins"], changes["leaves"]
    say(f"Beside the present definition, {joins:,} would join and {leaves:,} leave. Nothing was sent.")


def _defined_in(path: Path, event_id: str) -> Event:

    for record in Inputs(events=[path]).records(for_publish=True):
        if isinstance(record, Event) and record.id == event_id:
            return record
    raise UsageError(f"{path} does not define {event_id}")


def _seeds_in_files(paths: list[Path]) -> list[str]:
    """Read seeds. A .txt or .md file is one article, and any other is read as `publish` would read it."""
    texts = []
    for path in paths:
        if path.suffix.lower() in (".txt", ".md"):
            texts.append(read_text(path, "a seed"))
            continue
        inputs = Inputs(files=[path])
        texts += [text_of(one) for one in inputs.records(implied_event=False) if isinstance(one, Article)]
        inputs.finish()
    if paths and not any(text.strip() for text in texts):
        raise UsageError("the seed files hold no article")
    return texts


def _published_seeds(showable: Callable[[], "Showable"], ids: list[str]) -> list[str]:

    found = {article.id: article for article in showable().articles()} if ids else {}
    if missing := [one for one in ids if one not in found]:
        raise UsageError(f"there is no article {', '.join(missing)} that may be shown")
    return [text_of(found[one]) for one in ids]


def discover(
    inputs: Inputs,
    settings: Settings,
    storage: Storage,
    least: Annotated[int, Option(min=2, help="The fewest articles that make a story.")] = 4,
    days: Annotated[int | None, Option(min=1, help="Only stories with an article in so many last days.")] = None,
    model_file: ModelFile = None,
) -> None:

    engine, now = Engine(settings, load_model(model_file)), inputs.clock()
    found, searched = discover_events(engine, list(_records(inputs, storage)), now, least)
    running = [one for one in found if not days or now.date() - one.articles[-1].day <= timedelta(days)]
    write_json_lines(map(_definition, running))
    for one in running:
        span = f"{one.articles[0].day} to {one.articles[-1].day}"
        say(f"{one.event.id}: {one.event.title} ({len(one.articles):,} articles, {span})")
    if not running:
        say(f"Among {searched:,} articles, no story of {least} or more is left to follow.")
    inputs.finish()


def _records(inputs: Inputs, storage: Storage) -> Iterable[Record]:
    if inputs.files:
        return inputs.records(implied_event=False)

    if inputs.events or inputs.event or inputs.keywords or inputs.comments:
        raise UsageError("with no FILE the events are the stored ones: name a file, or `-` for standard input")
    return RecordHistory(storage).records(("control", "article"))


def _definition(discovery: Discovery) -> dict[str, Any]:
    event = discovery.event
    return {
        "type": event.type,
        "id": event.id,
        "title": event.title,
        "keywords": event.keywords,
        "start": event.start,
        "articles": len(discovery.articles),
        "last_day": discovery.articles[-1].day,
        "seed_ids": discovery.seed_ids,
        "seeds": event.seeds,
    }
