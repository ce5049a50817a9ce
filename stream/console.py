"""Results to standard output. Messages and progress to standard error."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import orjson

_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Return the text without characters that a terminal would obey."""
    return _CONTROL_CHARACTERS.sub("", text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def write_json_lines(values: Iterable[object]) -> None:
    """Print each value as a line of JSON. Bytes are taken to be JSON already."""
    escape = sys.stdout.isatty()
    for value in values:
        line = value if isinstance(value, bytes) else orjson.dumps(value, option=orjson.OPT_UTC_Z)
        if escape:
            line = _CONTROL_CHARACTERS.sub(lambda found: f"\\u{ord(found[0]):04x}", line.decode()).encode()
        sys.stdout.buffer.write(line + b"\n")
    sys.stdout.flush()


@contextmanager
def progress(title: str) -> Iterator[Callable[[int, int | None], None]]:
    """Show a bar on a terminal, moved by calling the result with the work done and the total."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
