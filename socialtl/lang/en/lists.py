"""Loads the English word lists in `data/`. docs/comments.md credits their sources."""

import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path

DATA = Path(__file__).with_name("data")
MEANING_AXES = 32


@cache
def lexicon(name: str) -> dict[str, frozenset[str]]:
    """The lists in one of this package's TOML files, each written as entries between commas."""
    lists = tomllib.loads((DATA / f"{name}.toml").read_text("utf-8"))
    return {kind: frozenset(" ".join(entry.split()) for entry in text.split(",")) for kind, text in lists.items()}


@cache
def valences() -> dict[str, float]:
    """VADER's ratings of words, from -4 (most negative) to 4."""
    lines = files("vaderSentiment").joinpath("vader_lexicon.txt").read_text("utf-8").splitlines()
    return {word: float(valence) for word, valence, *_ in (line.split("\t") for line in lines)}


@cache
def meanings() -> dict[str, str]:
    """Where common terms lie among word vectors: a hexadecimal digit for each axis, with 8 in the middle."""
    lines = (DATA / "meanings.txt").read_text("utf-8").splitlines()
    return dict(line.split() for line in lines)
