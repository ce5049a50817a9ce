"""Turns bytes into text."""

import json
from pathlib import Path

from socialtl.errors import UsageError


def decode(data: bytes, stated: str | None = None) -> tuple[str, str]:
    """Return the text and its encoding: the stated one, a form of Unicode, or else Windows-1252."""
    from bs4.dammit import UnicodeDammit  # slow to import, and most input is JSON, which needs none

    decoded = UnicodeDammit(data, [stated or json.detect_encoding(data), "windows-1252", "iso-8859-1"])
    return decoded.unicode_markup or "", decoded.original_encoding or "utf-8"


def read_text(path: Path, what: str) -> str:
    """Return the text of a small file. `what` names it in the error."""
    try:
        return decode(path.read_bytes())[0]
    except OSError as error:
        raise UsageError(f"cannot read {what} from {path}: {error.strerror}") from None
