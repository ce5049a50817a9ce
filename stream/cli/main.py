"""The entry point: gathers the commands, and turns errors into one line and an exit status."""

import gc
import os
import sys
from collections.abc import Callable, Container
from importlib import import_module
from typing import Annotated

import typer

from socialtl.errors import SocialtlError, UsageError
from stream.cli.commands import COMMANDS
from stream.cli.help import GroupedCommand
from stream.console import say


def _options(version: Annotated[bool, typer.Option("--version", help="Show the release.")] = False) -> None:
    if version:
        from importlib import metadata

        print(f"socialtl {metadata.version('socialtl')}")
        raise typer.Exit


def make_app(wanted: Container[str] | None = None) -> typer.Typer:
    """Build the command line. Commands that are not `wanted` are only listed, so that `--help` is quick."""
    app = typer.Typer(
        help="Timelines of running news stories, from articles and reader comments.",
        callback=_options,
        invoke_without_command=True,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module, commands in COMMANDS.items():
        for name, summary in commands.items():
            command = _load(module, name) if wanted is None or name in wanted else lambda: None
            app.command(name, cls=GroupedCommand, help=summary, context_settings={"auto_envvar_prefix": "SOCIALTL"})(
                command
            )
    return app


def _load(module: str, name: str) -> Callable[..., None]:
    from stream.cli.options import expand_groups

    return expand_groups(getattr(import_module(f"stream.cli.commands.{module}"), name.replace("-", "_")))


def main() -> None:
    # The matrices are small: BLAS threads only burn CPU, and their number could change a sum's last bit.
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    gc.set_threshold(50_000, 20, 100)  # millions of long-lived records, and few cycles
    try:
        make_app(sys.argv[1:3])(prog_name="socialtl")
    except SocialtlError as error:
        say(f"socialtl: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
