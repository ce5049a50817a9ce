"""One partition of a Faust table, holding the engine's stored lines in chunks that can be rewritten.

A key is FORMAT/PARTITION/GROUP/NUMBER, where an item's group is EVENT/DAY. New lines go to their group's last chunk,
so a write costs the same however large the day is.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, MutableMapping

from socialtl.engine import debts
from socialtl.engine.journal import key_of
from socialtl.errors import SocialtlError
from stream.kafka.bundles import bundled

STATE_FORMAT = 1
CHUNK_BYTES = 64_000

Edits = Mapping[str, tuple[set[int], list[bytes]]]
Write = tuple[bytes, bytes | None]


class Chunks:
    def __init__(self, table: MutableMapping[bytes, bytes], partition: int) -> None:
        self._table, self._partition = table, partition
        # For each chunk, the least and greatest key of its lines. Keys grow with time, so few chunks span any one.
        self._spans: defaultdict[str, dict[int, tuple[int, int] | None]] = defaultdict(dict)
        for key in sorted(table):
            version, owner, name = key.decode().split("/", 2)
            if version != str(STATE_FORMAT):
                raise SocialtlError(
                    f"the tables have format {version}, and this release reads {STATE_FORMAT}: upgrade it"
                )
            if int(owner) == partition:
                group, _, number = name.rpartition("/")
                self._spans[group][int(number)] = None

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        for group, numbers in self._spans.items():
            yield from ((group, self._table[self._key(group, number)]) for number in sorted(numbers))

    def apply(self, edits: Edits) -> list[Write]:
        """Change the table, and give the changelog's writes. A crash may cut them short, so their order matters.

        Lines are added before any are dropped, which leaves a line too many and never one too few. A debt goes before
        the row or definition that caused it, or redelivery would find nothing new and owe nothing.
        """
        groups = sorted(edits, key=lambda group: group != debts.GROUP)
        adding = [write for group in groups for write in self._append(group, edits[group][1])]
        return [*adding, *(write for group in groups for write in self._drop(group, *edits[group]))]

    def _drop(self, group: str, dropped: set[int], added: list[bytes]) -> Iterator[Write]:
        if not dropped:
            return
        least, greatest, fresh = min(dropped), max(dropped), set(added)
        for number, span in list(self._spans[group].items()):
            if span and (span[1] < least or greatest < span[0]):
                continue
            lines = self._table[self._key(group, number)].splitlines(keepends=True)
            keys = list(map(key_of, lines))
            self._spans[group][number] = min(keys), max(keys)
            kept = [line for line, key in zip(lines, keys, strict=True) if key not in dropped or line in fresh]
            if len(kept) < len(lines):
                yield self._write(group, number, b"".join(kept))

    def _append(self, group: str, lines: list[bytes]) -> Iterator[Write]:
        number = max(self._spans[group], default=0)
        last = self._table.get(self._key(group, number))
        for place, chunk in enumerate(bundled([last, *lines] if last else lines, CHUNK_BYTES)):
            if place or chunk != last:
                yield self._write(group, number + place, chunk)

    def _write(self, group: str, number: int, chunk: bytes) -> Write:
        key = self._key(group, number)
        if chunk:
            self._table[key], self._spans[group][number] = chunk, None
        else:
            del self._table[key], self._spans[group][number]
        return key, chunk or None

    def _key(self, group: str, number: int) -> bytes:
        return f"{STATE_FORMAT}/{self._partition}/{group}/{number}".encode()


def forget(table: MutableMapping[bytes, bytes], partitions: set[int]) -> None:
    """Faust drops only the keys that it recovered itself, and would keep these for ever."""
    prefixes = tuple(f"{STATE_FORMAT}/{partition}/".encode() for partition in partitions)
    for key in [key for key in table if key.startswith(prefixes)]:
        del table[key]
