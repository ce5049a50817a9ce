from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from socialtl.errors import UsageError
from stream.cli.arguments import read_control
from stream.cli.broker import Broker
from stream.cli.console import say, write_json_lines
from stream.cli.inputs import Inputs

if TYPE_CHECKING:
    from socialtl.records import Event
    from stream.kafka.config import KafkaConfig


def follow(
    event_id: Annotated[str, Argument(metavar="ID")],
    broker: Broker,
    title: str | None = None,
    keywords: Annotated[str | None, Option(help="Parted by commas. An empty string removes them.")] = None,
    seeds: Annotated[
        list[Path] | None, Option("--seeds", "--seed", help="A file of example articles. Repeatable.")
    ] = None,
    seed_id: Annotated[list[str] | None, Option(help="A published article to use as an example. Repeatable.")] = None,
    timezone: Annotated[str | None, Option(help="The zone of its days, such as Europe/London.")] = None,
    start: Annotated[str | None, Option(help="Its first day.")] = None,
    end: Annotated[str | None, Option(help="Its last day.")] = None,
    comments: Annotated[str | None, Option(help="auto, picked (editors' picks only) or off.")] = None,
    archive: Annotated[bool | None, Option("--archive/--reopen", help="Keep its timeline and free its memory.")] = None,
    events: Annotated[Path | None, Option(help="Start from its definition in this file, as from `discover`.")] = None,
) -> None:
    """Define an event, or change the options given. Workers then backfill it from the input topics."""
    from socialtl.records import Event, dump_record
    from stream.kafka.lookup import newest
    from stream.kafka.publisher import Publisher

    config = broker.config()
    stored = newest(config, Event, lambda event: event.id == event_id).get(event_id)
    changes = {
        "id": event_id,
        "title": title,
        "keywords": keywords and [word for word in keywords.split(",") if word.strip()],
        "seeds": [*_seeds_in_files(seeds or []), *_published_seeds(config, seed_id or [])] or None,
        "timezone": timezone,
        "start": start,
        "end": end,
        "comments": comments,
        "archived": archive,
    }
    event = _changed(_defined_in(events, event_id) if events else stored, changes, stored)
    with Publisher(config) as publisher:
        publisher.send([event])
    write_json_lines([dump_record(event)])
    if not event.keywords and not event.seeds:
        say(f"{event.id} has no keywords or seeds, so it holds only what is tagged with it.")


def _changed(base: "Event | None", changes: dict[str, Any], stored: "Event | None") -> "Event":
    from dataclasses import asdict

    from socialtl.engine.copies import updated_key
    from socialtl.records import Event

    fields = (asdict(base) if base else {}) | {name: value for name, value in changes.items() if value is not None}
    if stored and stored.updated:  # otherwise the later definition wins by arrival, and so can a file published later
        fields["updated"] = max(datetime.now(UTC), updated_key(stored.updated) + timedelta(seconds=1))
    return read_control(Event, fields, "definition")


def _defined_in(path: Path, event_id: str) -> "Event":
    from socialtl.records import Event

    for record in Inputs(events=[path]).records(for_publish=True):
        if isinstance(record, Event) and record.id == event_id:
            return record
    raise UsageError(f"{path} does not define {event_id}")


def _seeds_in_files(paths: list[Path]) -> list[str]:
    """A .txt or .md file is one article. Any other is read as `publish` would read it."""
    from socialtl.records import Article
    from socialtl.tracking.sketch import text_of

    texts = []
    for path in paths:
        if path.suffix.lower() in (".txt", ".md"):
            try:
                texts.append(path.read_text("utf-8-sig"))
            except (OSError, ValueError) as error:
                raise UsageError(f"cannot read {path} as UTF-8 text: {error}") from None
            continue
        inputs = Inputs(files=[path])
        texts += [text_of(one) for one in inputs.records(implied_event=False) if isinstance(one, Article)]
        inputs.finish()
    if paths and not any(text.strip() for text in texts):
        raise UsageError("the seed files hold no article")
    return texts


def _published_seeds(config: "KafkaConfig", ids: list[str]) -> list[str]:
    from socialtl.records import Article
    from socialtl.tracking.sketch import text_of
    from stream.kafka.lookup import newest

    found = newest(config, Article, lambda article: article.id in ids) if ids else {}
    if missing := [one for one in ids if one not in found]:
        raise UsageError(f"{config.input_topic('article')} has no article {', '.join(missing)}")
    return [text_of(found[one]) for one in ids]
