"""Many lines to a message, since Kafka and Faust charge by the message."""

from collections.abc import Iterable, Iterator

BUNDLE_BYTES = 250_000


def bundled(lines: Iterable[bytes], most_bytes: int = BUNDLE_BYTES) -> Iterator[bytes]:
    """A line that is too long for a bundle goes alone."""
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
