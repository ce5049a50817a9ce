"""Timelines of running news stories, from articles and reader comments.

The names in `__all__` are the public API, which docs/reference/library.md describes. Each is imported on first use,
so that the command line starts without numpy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from socialtl.api import ensure_pipeline, export, read_files
    from socialtl.engine.engine import Engine
    from socialtl.errors import BadRecordError, SocialtlError, UsageError
    from socialtl.model_file import load_model
    from socialtl.records import Article, Change, Comment, Decision, Edit, Entry, Event, Notice, Record, parse_record
    from socialtl.settings import Settings

__all__ = [
    "Article",
    "BadRecordError",
    "Change",
    "Comment",
    "Decision",
    "Edit",
    "Engine",
    "Entry",
    "Event",
    "Notice",
    "Record",
    "Settings",
    "SocialtlError",
    "UsageError",
    "ensure_pipeline",
    "export",
    "load_model",
    "parse_record",
    "read_files",
]

if not TYPE_CHECKING:  # or type checkers would accept any name
    _LIGHTEST_FIRST = ("errors", "settings", "records", "model_file", "engine", "api")

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        modules = (import_module(f"{__name__}.{module}") for module in _LIGHTEST_FIRST)
        return next(getattr(module, name) for module in modules if hasattr(module, name))

    def __dir__() -> list[str]:
        return __all__
