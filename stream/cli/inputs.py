"""The inputs that the file commands and `publish` share."""

import gzip
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from socialtl.errors import BadRecordError, UsageError
from stream.cli.console import say

if TYPE_CHECKING:
    from socialtl.records import Event, Kind, Record

DEFAULT_EVENT = "story"


@dataclass
class Inputs:
    files: Annotated[list[Path] | None, Argument(metavar="FILE...", help="Articles, or any records.")] = None
    comments: Annotated[list[Path] | None, Option(help="A file of comments. Repeatable.")] = None
    events: Annotated[list[Path] | None, Option(help="Event definitions, as TOML or JSON Lines.")] = None
    event: Annotated[str | None, Option(help="The id of an event defined in place.")] = None
    keywords: Annotated[str | None, Option(help="That event's keywords, parted by commas.")] = None
    timezone: Annotated[str | None, Option(help="That event's time zone (UTC).")] = None
    now: Annotated[str | None, Option(help="The clock (the present).")] = None

    def __post_init__(self) -> None:
        self._bad = 0

    def clock(self) -> datetime:
        from socialtl.records.times import instant_of, parse_moment

        try:
            return instant_of(parse_moment(self.now), self._own_event().zone) if self.now else datetime.now(UTC)
        except ValueError as error:
            raise UsageError(f"--now: {error}") from None

    def records(self, for_publish: bool = False) -> Iterator["Record"]:
        from socialtl.records import Article, Comment, Event

        own = self._own_event()
        self.clock()
        definitions = list(self._read(self.events or [], "control"))
        items: Iterable[Record] = self._read(self.files or [], "article")
        tagging = not own.keywords and not self.events
        if tagging and not self.event:
            items = list(items)
            tagging = not any(isinstance(record, Event) for record in items)
        yield from definitions
        if own.keywords or (tagging and (self.timezone or not for_publish)):
            yield own
        if tagging:
            say(f"No keywords or definitions: all input is tagged with the event `{own.id}`, in {own.timezone}.")
        for record in chain(items, self._read(self.comments or [], "comment")):
            if tagging and isinstance(record, Article | Comment) and own.id not in record.events:
                record = replace(record, events=(*record.events, own.id))
            yield record

    def finish(self) -> None:
        if self._bad:
            raise Exit(1)

    def _own_event(self) -> "Event":
        from socialtl.records import Event, parse_record

        keywords = [word for word in (self.keywords or "").split(",") if word.strip()]
        try:
            own = parse_record(
                {"id": self.event or DEFAULT_EVENT, "keywords": keywords, "timezone": self.timezone}, "control"
            )
        except BadRecordError as error:
            raise UsageError(f"wrong event: {error}") from None
        assert isinstance(own, Event)
        return own

    def _read(self, paths: list[Path], kind: "Kind") -> Iterator["Record"]:
        from socialtl.formats.reader import read_records

        for path in paths:
            if not Path(path).exists():
                raise UsageError(f"{path}: no such file")
            with (gzip.open if str(path).endswith(".gz") else open)(path, "rb") as stream:
                for line, result in read_records(stream, kind, str(path).endswith(".toml")):  # type: ignore[arg-type]
                    if isinstance(result, BadRecordError):
                        self._bad += 1
                        say(f"{path}:{line}: {result}")
                    else:
                        yield result
