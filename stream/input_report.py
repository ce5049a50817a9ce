"""Tells the user what in the input could not be used."""

from collections import Counter
from collections.abc import Iterable, Iterator

from typer import Exit

from socialtl.errors import BadRecordError
from socialtl.formats.read import Hint, Place, Remark, Result, Skipped
from socialtl.records import Article, Item, Record
from stream.console import say

_MESSAGES = (BadRecordError, Remark)
_MOST_COMPARED = 100_000  # ids, so that a stream needs no more memory as it grows
_MOST_LISTED = 1_000  # faults, and as many remarks


class InputReport:
    def __init__(self) -> None:
        self.bad = 0
        self._first_fault = ""
        self._remarks = 0
        self._identities: dict[tuple[str, str], int] = {}

    def fault(self, message: str) -> None:
        self.bad += 1
        self._first_fault = self._first_fault or message
        _say_listed(message, self.bad, "faults")

    def remark(self, message: str) -> None:
        self._remarks += 1
        _say_listed(message, self._remarks, "remarks")

    def finish(self) -> None:
        """Exit with 1 if there was any fault."""
        if self.bad > 1:
            say(f"socialtl: {self.bad:,} faults in the input, and the rest was used. The first: {self._first_fault}")
        if self.bad:
            raise Exit(1)

    def _is_namesake(self, item: Item) -> bool:
        """Return whether an earlier item had this id, but another time of publication, source or writer."""
        if item.updated or item.version or len(self._identities) >= _MOST_COMPARED:
            return False
        identity = hash((item.published, item.source if isinstance(item, Article) else item.writer))
        return self._identities.setdefault((item.type, item.id), identity) != identity

    def sift(self, name: str, results: Iterable[tuple[Place, Result]]) -> Iterator[Record | Hint]:
        """Yield what is usable. Each bad record is reported at once, and skipped items by reason at the end."""
        skipped: Counter[str] = Counter()
        firsts: dict[str, Place] = {}
        for place, result in results:
            if not isinstance(result, _MESSAGES):
                if isinstance(result, Item) and self._is_namesake(result):
                    self.remark(
                        f"{_where(name, place)}: an earlier {result.type} has the id `{result.id:.100}` too,"
                        f" and seems to be another. Only the last one counts: give each an id of its own"
                    )
                yield result
            elif isinstance(result, Skipped):
                skipped[str(result)] += 1
                firsts.setdefault(str(result), place)
            elif isinstance(result, Remark):
                self.remark(f"{_where(name, place)}: {result.text}")
            else:
                self.fault(f"{_where(name, place)}: {result}")
        for reason, count in skipped.items():
            others = f", and {count - 1:,} more like it" if count > 1 else ""
            self.remark(f"{_where(name, firsts[reason])}: skipped{others}: {reason}")


def _say_listed(message: str, number: int, kind: str) -> None:
    if number <= _MOST_LISTED:
        say(message)
    elif number == _MOST_LISTED + 1:
        say(f"Only the first {_MOST_LISTED:,} {kind} are listed.")


def _where(name: str, place: Place) -> str:
    return f"{name}:{place}" if place else name
