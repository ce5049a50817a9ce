"""The inputs that the file commands and `publish` share: files, folders and standard input."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, cast

from typer import Argument, Option

from socialtl.errors import UsageError
from socialtl.formats.read import DateOrder, Hint, ReadOptions, column_map, linked, read_records, read_time
from socialtl.records import Article, Comment, Event, Kind, Record
from socialtl.records.times import instant_of
from stream.cli.options import read_control, words_in
from stream.console import progress, say
from stream.input_report import InputReport

DEFAULT_EVENT = "story"

DateOrderOption = Annotated[DateOrder | None, Option(help="How to read a date such as 03/04/2024.")]

STANDARD_INPUT = Path("-")
_SUFFIXES = ("json", "jsonl", "ndjson", "xml", "rss", "atom", "rdf", "wxr", "csv", "tsv", "toml")
_NAMES_COMMENTS = re.compile(r"^comments(?![-_ ](?:on|by|from|about)[-_ ])|comments[\W\d_]*(?:\.|$)")
_RECORDS_PER_REDRAW = 4096
_FILES_HELP = "Files or folders in any supported format. `-` is standard input."

FileToRead = tuple[Path, ReadOptions]


@dataclass(frozen=True)
class Inputs:
    files: Annotated[list[Path] | None, Argument(metavar="FILE...", help=_FILES_HELP)] = None
    comments: Annotated[list[Path] | None, Option(help="A file or folder of comments. Repeatable.")] = None
    events: Annotated[list[Path] | None, Option(help="Event definitions, as TOML or JSON Lines.")] = None
    event: Annotated[str | None, Option(help="The id of an event defined in place.")] = None
    title: Annotated[str | None, Option(help="That event's title.")] = None
    keywords: Annotated[str | None, Option(help="That event's keywords, parted by commas.")] = None
    exclude: Annotated[str | None, Option(help="Words that keep an article out of it, parted by commas.")] = None
    timezone: Annotated[str | None, Option(help="That event's time zone (UTC).")] = None
    now: Annotated[str | None, Option(help="The clock (the present).")] = None
    comments_on: Annotated[str | None, Option(help="The article's id or address, for comments that name none.")] = None
    date_order: DateOrderOption = None
    encoding: Annotated[str | None, Option(help="The files' encoding, if they do not show it.")] = None
    column: Annotated[list[str] | None, Option(help="FIELD=HEADING, for a table's own headings. Repeatable.")] = None

    def clock(self) -> datetime:

        if self.now is None:
            return datetime.now(UTC)
        try:
            return instant_of(read_time(self.now, self.date_order), self.event_in_place.zone)
        except ValueError as error:
            raise UsageError(f"--now: {error}") from None

    def records(self, for_publish: bool = False, implied_event: bool = True, pipe: bool = True) -> Iterator[Record]:
        """Yield definitions, then the files in order. Without `implied_event`, only the options can add an event."""
        own = self.event_in_place
        self.clock()
        piped = self._piped_input(for_publish) if pipe and not self.files else []
        files = self._read(self.files or piped, "article")
        comments = self._read(self.comments, "comment")
        definitions = list(linked(self._read(self.events, "control")))
        has_items = bool(self.files or self.comments or piped)
        is_defined = any(isinstance(record, Event) for record in definitions) or bool(self.events and not has_items)
        tagging = not own.keywords and not is_defined and bool(implied_event or self.event or self._described)
        if tagging and not self.event:  # a definition may stand anywhere in the files
            files = iter(held := list(files))
            tagging = not any(isinstance(record, Event) for record in held)
        yield from definitions
        if own.keywords or tagging:
            if own.keywords or self._described or not for_publish:
                yield own
        elif self.event or self._described:
            yield from self._beside(definitions, for_publish)
        if tagging and (has_items or (not pipe and implied_event)):
            zone = own.timezone if self.timezone or not for_publish else "its own zone (UTC unless it is defined)"
            say(f"No keywords or definitions: all the input is tagged with the event `{own.id}`, with days in {zone}.")
        yield from linked(*(self._completed(part, own.id if tagging else None) for part in (files, comments)))

    @property
    def _described(self) -> dict[str, Any]:
        """What the options say of the event, apart from which articles it takes."""
        return {name: getattr(self.event_in_place, name) for name in ("title", "timezone") if getattr(self, name)}

    def finish(self) -> None:
        self._report.finish()

    @cached_property
    def _report(self) -> InputReport:

        return InputReport()

    @cached_property
    def event_in_place(self) -> Event:

        keywords = words_in(self.keywords)
        if self.keywords is not None and not keywords:
            raise UsageError("--keywords names no word")
        fields = {"id": self.event or DEFAULT_EVENT, "keywords": keywords or None, "timezone": self.timezone}
        fields["title"] = self.title
        if self.exclude is not None and not keywords:
            raise UsageError("--exclude needs --keywords. For an event in a file, give `exclude` there")
        fields["exclude"] = words_in(self.exclude) or None
        return read_control(Event, fields, "--event, --title, --keywords or --timezone")

    def _beside(self, definitions: list[Record], for_publish: bool) -> Iterator[Event]:
        """Yield what --event, --title and --timezone, with no keywords, add to definitions from files."""
        own, described = self.event_in_place, self._described
        same = [record for record in definitions if isinstance(record, Event) and record.id == own.id]
        if not self.event:
            for name in described:
                say(f"--{name} is not used for the events defined in files: each has its own `{name}`.")
        elif same and described:
            yield from (replace(one, **described, given=(*(one.given or ()), *described)) for one in same)
        elif not same and (described or not for_publish):
            say(f"--events does not define `{own.id}`, so it holds only what is tagged with it.")
            yield own

    def _piped_input(self, for_publish: bool) -> list[Path]:

        if self.comments or (for_publish and self.events):
            return []
        if sys.stdin and not sys.stdin.isatty() and sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
            return [STANDARD_INPUT]
        if self.events or (for_publish and (self.keywords or self._described)):
            return []
        raise UsageError("no input: name a file or a folder, or pipe one in")

    def _read(self, paths: list[Path] | None, kind: Kind) -> Iterator[Record | Hint]:
        """Check the paths at once, and read them when asked."""
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise UsageError(f"--encoding: `{self.encoding}` is unknown. Try cp1252, utf-16 or the like") from None
        options = ReadOptions(
            kind=kind, date_order=self.date_order, encoding=self.encoding, columns=column_map(self.column or ())
        )
        return read_files(list_files(paths, options), self._report) if paths else iter(())

    def _completed(self, items: Iterator[Record | Hint], tag: str | None) -> Iterator[Record | Hint]:

        tags = (tag,)
        # Each record is fresh and unshared, and setting a field is far cheaper than copying it.
        for record in items:
            if tag and isinstance(record, (Comment, Article)) and tag not in record.events:
                object.__setattr__(record, "events", record.events + tags)
            if self.comments_on and isinstance(record, Comment) and not record.article_id:
                object.__setattr__(record, "article_id", self.comments_on)
            yield record


def list_files(paths: list[Path], options: ReadOptions) -> list[FileToRead]:
    """Return the files to read. A folder stands for the files under it, by name."""
    sources = []
    for path in map(Path, paths):
        if path == STANDARD_INPUT or (path.exists() and not path.is_dir()):
            sources.append((path, replace(options, name=path.name)))
        elif path.is_dir():
            sources += _files_under(path, options)
        else:
            raise UsageError(f"{path}: no such file or folder")
    return sources


def _files_under(folder: Path, options: ReadOptions) -> Iterator[FileToRead]:
    for path in sorted(folder.rglob("*")):
        parts = [part.lower() for part in path.relative_to(folder).parts]
        if not path.is_file() or any(part.startswith((".", "__macosx", "~$")) for part in parts):
            continue
        if parts[-1].removesuffix(".gz").rpartition(".")[2] not in _SUFFIXES:
            say(f"{path}: skipped: its name does not end like a data file's. Give it as an argument to read it")
            continue
        named = options.kind == "article" and any(map(_NAMES_COMMENTS.search, parts))
        yield (
            path,
            replace(
                options, name=path.name, kind="comment" if named else options.kind, is_guess=options.kind == "article"
            ),
        )


def read_files(sources: list[FileToRead], report: InputReport) -> Iterator[Record | Hint]:
    sizes = [path.stat().st_size if path.is_file() else 0 for path, _ in sources]
    done, total = 0, sum(sizes) >> 10 or None
    with progress("Reading (KiB)") as advance:
        for (path, options), size in zip(sources, sizes, strict=True):
            name = "standard input" if path == STANDARD_INPUT else str(path)
            count, bad_before = 0, report.bad
            try:
                with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb") as file:
                    results = read_records(cast(io.BufferedIOBase, file), options)
                    for count, record in enumerate(report.sift(name, results), 1):
                        if size and count % _RECORDS_PER_REDRAW == 1:
                            advance((done + file.tell()) >> 10, total)
                        yield record
            except OSError as error:
                report.fault(f"{name}: cannot be read: {error.strerror}")
            if not count and report.bad == bad_before:
                report.remark(f"{name}: no records")
            done += size
