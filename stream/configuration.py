"""Reads secrets and the settings file. An option or its variable overrides the file, and an unknown key is refused."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from socialtl.errors import UsageError
from socialtl.records.codec import describe
from socialtl.text import read_text

SECTIONS = ("timeline", "kafka", "pages", "webhooks")
Section = TypeVar("Section", bound=BaseModel)


def load_section(shape: type[Section], path: Path | None, name: str, options: Mapping[str, Any]) -> Section:
    given = {key: value for key, value in options.items() if key in shape.model_fields and value is not None}
    try:
        return shape.model_validate(_read(path).get(name, {}) | given)
    except ValidationError as error:
        raise UsageError(f"wrong {name} setting: {describe(error)}") from None


def _read(path: Path | None) -> dict[str, Any]:
    if path is None:
        return {}
    try:
        tables = tomllib.loads(read_text(path, "the settings"))
    except ValueError as error:
        raise UsageError(f"cannot read the settings in {path}: {error}") from None
    for key, table in tables.items():
        if key not in SECTIONS or not isinstance(table, dict):
            raise UsageError(f"{path}: unknown key `{key}`. Settings go under [{'] or ['.join(SECTIONS)}]")
    return tables


def read_secret(file: Path | None, variable: str, what: str) -> str:
    """Return a secret from its file or else its variable. No option takes one, as `ps` would show it."""
    return read_text(file, what).strip("\r\n") if file else os.environ.get(variable, "")
