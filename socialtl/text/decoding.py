"""Turns bytes into text."""

import codecs
import json
from pathlib import Path

from socialtl.errors import UsageError


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# Files are pasted together from several sources, so one byte that is not UTF-8 says nothing about the rest.
codecs.register_error("windows-1252", _as_windows)


def decode(data: bytes) -> str:
    """Return the text of a form of Unicode, in which any stray byte is read as Windows-1252."""
    return data.decode(json.detect_encoding(data), "windows-1252")


def read_text(path: Path, what: str) -> str:
    """Return the text of a small file. `what` names it in the error."""
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise UsageError(f"cannot read {what} from {path}: {error.strerror}") from None
