"""The `--format` option, and the printing of entries."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import cached_property
from typing import Annotated

from typer import Option

from socialtl.formats.write.registry import EXPORTS
from socialtl.formats.write.timeline import gather
from socialtl.records.outputs import Entry, Overview
from stream.cli.terminal import Terminal
from stream.console import write_json_lines

_HELP = "Text on a terminal and JSON Lines otherwise, unless you say."


class Format(StrEnum):
    JSONL = "jsonl"
    TEXT = "text"
    MARKDOWN = "markdown"
    HTML = "html"
    ATOM = "atom"
    TIMELINEJS = "timelinejs"
    JSONLD = "jsonld"


class LiveFormat(StrEnum):
    JSONL = "jsonl"
    TEXT = "text"


@dataclass(frozen=True)
class LiveOutput:
    """For commands that print entries one at a time, as they change."""

    format: Annotated[LiveFormat | None, Option(help=_HELP, case_sensitive=False)] = None

    def write_entry(self, entry: Entry, title: str | None = None) -> None:
        if self._terminal:
            self._terminal.show(entry, title or entry.event, {thread.id: thread.label for thread in entry.threads})
        else:
            write_json_lines([entry])

    def write_withdrawal(self, key: str, title: str | None = None) -> None:
        """Say that the entry with this key, EVENT/DAY, is gone."""
        event, _, day = key.rpartition("/")
        if self._terminal:
            self._terminal.withdraw(event, date.fromisoformat(day), title or event)
        else:
            write_json_lines([{"event": event, "day": day, "status": "withdrawn"}])

    @cached_property
    def _terminal(self) -> Terminal | None:
        if (self.format or _default_format()) != "text":
            return None

        return Terminal()


@dataclass(frozen=True)
class Output:
    """For commands that print whole timelines."""

    format: Annotated[Format | None, Option(help=_HELP, case_sensitive=False)] = None

    def write(self, entries: Sequence[Entry], titles: Mapping[str, str], overviews: Iterable[Overview] = ()) -> None:
        """`overviews` give the exports their charts, recaps and time zones."""

        match self.format or _default_format():
            case "jsonl":
                write_json_lines(entries)
            case "text":
                terminal = Terminal()
                for timeline in gather(entries, titles, overviews):
                    labels = {span.id: span.label for span in timeline.threads.values()}
                    for entry in timeline.entries:
                        terminal.show(entry, timeline.title, labels)
            case name:
                sys.stdout.buffer.write(EXPORTS[name].write(gather(entries, titles, overviews)).encode())


def _default_format() -> str:
    return "text" if sys.stdout.isatty() else "jsonl"
