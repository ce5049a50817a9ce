"""The data that `train` and `evaluate` share."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from stream.cli.console import say

if TYPE_CHECKING:
    from socialtl.evaluation.corpus import Collection


@dataclass
class Labelled:
    paths: Annotated[
        list[Path],
        Argument(
            metavar="PATH...",
            help="Files of articles, or folders that hold, at any depth, articles.jsonl, comments.jsonl, "
            "timelines.jsonl and keywords.json.",
        ),
    ]
    comments: Annotated[list[Path] | None, Option(help="Comments on the articles in the files. Repeatable.")] = None

    def __post_init__(self) -> None:
        self._faults = 0

    @cached_property
    def collections(self) -> list["Collection"]:
        from socialtl.evaluation.corpus import load_collections

        return load_collections(self.paths, self._report, self.comments or ())

    def finish(self) -> None:
        """Exits with 1 if any line was bad."""
        if self._faults:
            raise Exit(1)

    def _report(self, fault: str) -> None:
        self._faults += 1
        say(fault)
