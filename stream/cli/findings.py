"""Tells the user what in the input could not be used."""

from collections.abc import Iterable, Iterator

from socialtl.errors import BadRecordError
from socialtl.formats.reader import Result
from socialtl.formats.reading import Alias, Place, Remark, Skipped
from socialtl.records import Record
from stream.cli.console import say

_MESSAGES = (BadRecordError, Remark)


class Findings:
    def __init__(self) -> None:
        self.bad = 0
        self.first_fault = ""

    def fault(self, message: str) -> None:
        self.bad += 1
        self.first_fault = self.first_fault or message
        say(message)

    def sift(self, name: str, results: Iterable[tuple[Place, Result]]) -> Iterator[Record | Alias]:
        """What is usable. Each bad record is reported at once, and skipped items by reason at the end."""
        skipped: dict[str, list[Place]] = {}
        for place, result in results:
            if not isinstance(result, _MESSAGES):
                yield result
            elif isinstance(result, Skipped):
                skipped.setdefault(str(result), []).append(place)
            elif isinstance(result, Remark):
                say(f"{_where(name, place)}: {result.text}")
            else:
                self.fault(f"{_where(name, place)}: {result}")
        for reason, places in skipped.items():
            others = f", and {len(places) - 1:,} more like it" if len(places) > 1 else ""
            say(f"{_where(name, places[0])}: skipped{others}: {reason}")


def _where(name: str, place: Place) -> str:
    return f"{name}:{place}" if place else name
