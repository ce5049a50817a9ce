"""One partition of a table: the engine's stored lines, in chunks that can be rewritten, on disk and in the storage.

A key is FORMAT/PARTITION/GROUP/NUMBER, where an item's group is EVENT/DAY. New lines go to their group's last chunk,
so a write costs the same however large the day is.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from socialtl.engine.store import DiskStore, PagedDict, key_of
from socialtl.errors import SocialtlError

STATE_FORMAT = 1
CHUNK_BYTES = 64_000
BUNDLE_BYTES = 250_000
_CHUNKS_IN_MEMORY = 100

Edits = Mapping[str, tuple[set[int], list[bytes]]]
Write = tuple[bytes, bytes | None]


class Table:
    def __init__(self, partition: int, changelog: Iterable[Write] = ()) -> None:
        self._partition = partition
        self._chunks = PagedDict[bytes, bytes](DiskStore(), bytes, bytes, most=_CHUNKS_IN_MEMORY)
        # For each chunk, the least and greatest key of its lines. Keys grow with time, so few chunks span any one.
        self._spans: defaultdict[str, dict[int, tuple[int, int] | None]] = defaultdict(dict)
        for key, chunk in changelog:
            version, _, name = key.decode().split("/", 2)
            if version != str(STATE_FORMAT):
                raise SocialtlError(f"the tables have format {version}: upgrade socialtl to read them")
            group, _, number = name.rpartition("/")
            self._write(group, int(number), chunk or b"")

    def has(self, group: str) -> bool:
        return bool(self._spans.get(group))

    def groups(self) -> list[str]:
        return sorted(group for group, numbers in self._spans.items() if numbers)

    def chunks(self, groups: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        for group in groups:
            yield from ((group, self._chunks[self._key(group, number)]) for number in sorted(self._spans[group]))

    def apply(self, edits: Edits) -> list[Write]:
        """Change the table, and return the changelog's writes, which belong in one transaction."""
        writes: dict[bytes, bytes | None] = {}
        for group, (dropped, added) in edits.items():
            writes.update(self._drop(group, dropped))
            writes.update(self._append(group, added))
        return list(writes.items())

    def _drop(self, group: str, dropped: set[int]) -> Iterator[Write]:
        if not dropped:
            return
        least, greatest = min(dropped), max(dropped)
        for number, span in list(self._spans[group].items()):
            if span and (span[1] < least or greatest < span[0]):
                continue
            lines = self._chunks[self._key(group, number)].splitlines(keepends=True)
            keys = list(map(key_of, lines))
            self._spans[group][number] = min(keys), max(keys)
            kept = [line for line, key in zip(lines, keys, strict=True) if key not in dropped]
            if len(kept) < len(lines):
                yield self._write(group, number, b"".join(kept))

    def _append(self, group: str, lines: list[bytes]) -> Iterator[Write]:
        number = max(self._spans[group], default=0)
        last = self._chunks.get(self._key(group, number)) if lines else None
        for place, chunk in enumerate(bundled([last, *lines] if last else lines, CHUNK_BYTES)):
            if place or chunk != last:
                yield self._write(group, number + place, chunk)

    def _write(self, group: str, number: int, chunk: bytes) -> Write:
        key = self._key(group, number)
        if chunk:
            self._chunks[key], self._spans[group][number] = chunk, None
        elif number in self._spans[group]:
            del self._chunks[key], self._spans[group][number]
        return key, chunk or None

    def _key(self, group: str, number: int) -> bytes:
        return f"{STATE_FORMAT}/{self._partition}/{group}/{number}".encode()


def bundled(lines: Iterable[bytes], most_bytes: int = BUNDLE_BYTES) -> Iterator[bytes]:
    """Join lines into bundles. A line that is too long for one goes alone."""
    bundle: list[bytes] = []
    size = 0
    for line in lines:
        if bundle and size + len(line) > most_bytes:
            yield b"".join(bundle)
            bundle, size = [], 0
        bundle.append(line)
        size += len(line)
    if bundle:
        yield b"".join(bundle)
