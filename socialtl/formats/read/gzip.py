"""A file's bytes, unpacked if they are gzip, in a stream that can show its beginning."""

import gzip
import io
import zlib
from typing import Any

from socialtl.errors import BadRecordError

MOST_EXPANSION = 500  # text packs 3 to 20 times, and gzip can reach 1,030
FREE_BYTES = 32 * 2**20  # the ratio is not asked of a file smaller than this
# Memory and time go by tags, cells, values and lines, not by bytes. Real data has about one for each packed byte.
MOST_MARKS_PER_BYTE, FREE_MARKS = 10, 250_000
_MARKS = b"<=&[{,;|\t\r\n"
_BUFFER_BYTES = 2**16


def unpacked(source: io.BufferedIOBase) -> io.BufferedReader:
    """Return the stream, unpacked if it is gzip. Damaged data ends it early, and `check_end` then reports that."""
    packed = _Counted(source)
    stream: io.BufferedReader = io.BufferedReader(packed, _BUFFER_BYTES)
    return io.BufferedReader(_Gunzipped(stream, packed), _BUFFER_BYTES) if stream.peek()[:2] == b"\x1f\x8b" else stream


def check_end(stream: io.BufferedReader) -> None:
    if isinstance(stream.raw, _Gunzipped) and stream.raw.damaged:
        raise BadRecordError("the gzip data is cut short or damaged, and the rest was not read")


class _Counted(io.RawIOBase):
    def __init__(self, source: io.BufferedIOBase) -> None:
        self.source = source
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self.source.readinto(buffer)
        self.count += size
        return size


class _Gunzipped(_Counted):
    def __init__(self, stream: io.BufferedReader, packed: _Counted) -> None:
        super().__init__(gzip.GzipFile(fileobj=stream))
        self._packed = packed
        self._marks = 0
        self.damaged = False

    def readinto(self, buffer: Any) -> int:
        try:
            size = 0 if self.damaged else self.source.readinto1(buffer)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            size, self.damaged = 0, True
        self.count += size
        if self.count > max(FREE_BYTES, MOST_EXPANSION * self._packed.count):
            raise BadRecordError(f"it unpacks to over {MOST_EXPANSION} times its size: if it is sound, unpack it first")
        self._marks += size - len(bytes(buffer[:size]).translate(None, _MARKS))
        if self._marks > max(FREE_MARKS, MOST_MARKS_PER_BYTE * self._packed.count):
            raise BadRecordError(
                f"it unpacks to over {MOST_MARKS_PER_BYTE} tags, cells or values for each of its bytes:"
                " if it is sound, unpack it first"
            )
        return size
