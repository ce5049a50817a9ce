"""Loads the English word lists in `data/`. The manual credits their sources."""

import tomllib
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any

NAME = "English"
DATA = Path(__file__).with_name("data")
SHIPPED_MODEL = DATA / "model.json"
_VADER = files("vaderSentiment") / "vader_lexicon.txt"


def word_list(name: str) -> tuple[str, ...]:
    """Return a list from `words.toml`, such as "splitting.titles"."""
    section, key = name.split(".")
    return tuple(_read("words")[section][key].split())


def whole_list(file: str, name: str) -> list[str]:
    """Return a list of words from another file than `words.toml`."""
    words: list[str] = _read(file)[name].split()
    return words


@cache
def phrase_lists(name: str) -> dict[str, frozenset[str]]:
    """Return the lists of a file whose entries are parted by commas."""
    return {kind: frozenset(" ".join(entry.split()) for entry in text.split(",")) for kind, text in _read(name).items()}


def valences() -> dict[str, float]:
    """Return VADER's ratings of words, from -4 (most negative) to 4."""
    rows = (line.split("\t") for line in _VADER.read_text("utf-8").splitlines())
    return {word: float(valence) for word, valence, *_ in rows}


def lists_digest() -> bytes:
    """Return a hash of every list, for the model's fingerprint."""
    lists = [_read(path.stem) for path in sorted(DATA.glob("*.toml"))]
    return sha256(repr([lists, valences()]).encode()).digest()


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text("utf-8"))
