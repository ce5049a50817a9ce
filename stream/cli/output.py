"""Prints entries as `--format` asks: as JSON Lines, as an export, or as text for a terminal."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import date
from functools import cached_property
from typing import Annotated, Literal

import orjson
from rich.console import Console
from rich.style import Style
from rich.text import Text
from typer import Option

from socialtl.engine.desk import approval
from socialtl.formats.write import EXPORTS, ExportName, display, gather, one_line
from socialtl.records import Entry, Overview, RunnerUp, ShownComment, ShownSentence, dump_record
from stream.console import write_json_lines
from stream.page_settings import PageSettings

_WIDEST = 100
_COLOURS = ("blue", "red", "green", "magenta", "yellow", "cyan")
LiveFormat = Literal["jsonl", "text"]
Format = Literal[LiveFormat, ExportName]
_HELP = "Text on a terminal and JSON Lines otherwise, unless you say."


class Terminal:
    """Prints day after day, keeping each thread's colour and heading each run of one event's days."""

    def __init__(self) -> None:
        self._console = Console(highlight=False)
        self._width = max(20, min(self._console.width, _WIDEST))
        self._event: str | None = None
        self._colours: dict[str, str] = {}

    def show(self, entry: Entry, title: str, labels: dict[str, str], *, is_draft: bool = False) -> None:
        remark = "draft, not approved" if is_draft else "still open" * (entry.status == "open")
        lines = [*self._heading(entry.event, title), _dateline(entry.day, remark)]
        if heading := display.heading(entry):
            lines += self._wrapped(Text(heading, "bold"), "  ", "  ", "")
        if credit := display.desk_credit(entry):
            lines.append(Text(f"  {credit}", "dim"))
        if entry.note:
            lines += self._wrapped(Text.assemble(("Editor’s note: ", "bold"), one_line(entry.note)), "  ", "  ", "")
        for subject in display.subjects(entry):
            lines += self._wrapped(Text(f"New subject: {one_line(subject.label)}", "italic"), "  ◆ ", "    ", "")
        last_label = None
        for sentence, comments in display.pairs(entry):
            label = labels.get(sentence.thread, "") if sentence else "More from readers"
            colour = self._colour(sentence.thread) if sentence and label else "dim"
            if label and label == last_label:
                lines[-1] = Text("  │", colour)
            elif label:
                lines += self._wrapped(Text(one_line(label), f"bold {colour}"), "  ● ", "  │ ", colour)
            last_label = label
            if sentence:
                lines += self._sentence(sentence, colour)
            for comment in comments:
                lines += self._comment(comment, colour, last=comment is comments[-1])
            lines.append(Text())
        self._print(lines)

    def show_held(self, comments: Sequence[RunnerUp]) -> None:
        lines: list[Text] = []
        for one in comments:
            lines += self._wrapped(Text(one_line(f"{one.id}, {one.reason}"), "bold dim"), "  ? ", "    ", "dim")
            words = f"{one.credit}: {one.text}" if one.credit else one.text
            lines += [*self._wrapped(Text(one_line(words), "dim italic"), "    ", "    ", "dim"), Text()]
        if lines:
            self._print(lines)

    def withdraw(self, event: str, day: date, title: str) -> None:
        self._print([*self._heading(event, title), _dateline(day, "withdrawn"), Text()])

    def _heading(self, event: str, title: str) -> Iterator[Text]:
        if event != self._event:
            self._event = event
            yield from (Text(one_line(title), "bold"), Text("━" * self._width, "dim"), Text())

    def _colour(self, thread: str) -> str:
        return self._colours.setdefault(thread, _COLOURS[len(self._colours) % len(_COLOURS)])

    def _sentence(self, sentence: ShownSentence, colour: str) -> Iterator[Text]:
        source = (f"— {display.credit(sentence)}", Style(dim=True, link=display.link_of(sentence.url)))
        yield from self._wrapped(Text.assemble(display.wording(sentence), " ", source), "  │ ", "  │ ", colour)
        if sentence.correction:
            note = Text.assemble(("Correction: ", "bold"), one_line(sentence.correction))
            yield from self._wrapped(note, "  │ ", "  │ ", colour)

    def _comment(self, comment: ShownComment, colour: str, last: bool) -> Iterator[Text]:
        words = Text.assemble((f"{display.byline(comment)}: ", colour), (one_line(comment.text), "italic"))
        return self._wrapped(words, *(("  ╰─ ", "     ") if last else ("  ├─ ", "  │  ")), colour)

    def _wrapped(self, text: Text, first: str, rest: str, colour: str) -> Iterator[Text]:
        for number, line in enumerate(text.wrap(self._console, self._width - len(first))):
            line.rstrip()
            yield Text.assemble((rest if number else first, colour), line)

    def _print(self, lines: list[Text]) -> None:
        self._console.print(Text("\n").join(lines), soft_wrap=True)


def _dateline(day: date, remark: str) -> Text:
    return Text.assemble((display.long_date(day), "bold"), (f" · {remark}" if remark else "", "dim"))


@dataclass(frozen=True)
class LiveOutput:
    """The output of commands that print entries one at a time, as they change."""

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
        return Terminal() if (self.format or _default_format()) == "text" else None


@dataclass(frozen=True)
class Output:
    """The output of commands that print whole timelines."""

    pages: PageSettings
    format: Annotated[Format | None, Option(help=_HELP, case_sensitive=False)] = None

    def write(
        self,
        entries: Sequence[Entry],
        titles: Mapping[str, str],
        overviews: Iterable[Overview] = (),
        held: Mapping[tuple[str, date], Sequence[RunnerUp]] | None = None,
        drafts: Sequence[Entry] = (),
    ) -> None:
        """Print the timelines, with any `held` comments and `drafts`. `overviews` give exports charts and zones."""
        waiting = {(one.event, one.day): one for one in drafts}
        if waiting:
            entries = [one for _, one in sorted(({(one.event, one.day): one for one in entries} | waiting).items())]
        match self.format or _default_format():
            case "jsonl" if held is not None:
                days = ((one, (one.event, one.day)) for one in entries)
                write_json_lines(_with_held(one, held.get(key, ()), key in waiting) for one, key in days)
            case "jsonl":
                write_json_lines(entries)
            case "text":
                terminal = Terminal()
                for timeline in gather(entries, titles, overviews):
                    labels = {span.id: span.label for span in timeline.threads.values()}
                    for entry in timeline.entries:
                        terminal.show(entry, timeline.title, labels, is_draft=(entry.event, entry.day) in waiting)
                        terminal.show_held(held.get((entry.event, entry.day), ()) if held else ())
            case name:
                site, brand = self.pages.public_url, self.pages.brand()
                timelines = [one.on_site(site, brand) for one in gather(entries, titles, overviews)]
                sys.stdout.buffer.write(EXPORTS[name].write(timelines).encode())


def _with_held(entry: Entry, held: Sequence[RunnerUp], is_draft: bool) -> dict[str, object]:
    comments = [
        {"id": one.id, "text": one.text, "author": one.credit, "article_id": one.article_id, "reason": one.reason}
        for one in held
    ]
    return (as_draft(entry) if is_draft else asdict(entry)) | {"held": comments}


def as_draft(draft: Entry) -> dict[str, object]:
    """Return a draft's fields, and the record that would approve it."""
    return asdict(draft) | {"approval": orjson.loads(dump_record(approval(draft)))}


def _default_format() -> str:
    return "text" if sys.stdout.isatty() else "jsonl"
