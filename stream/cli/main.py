"""The entry point: gathers the commands, and turns errors into one line and an exit status."""

import gc
import os
import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

from socialtl.errors import SocialtlError, UsageError
from stream.cli import commands
from stream.cli.console import say
from stream.cli.groups import expand_groups


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"socialtl {version('socialtl')}")
        raise typer.Exit


def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the release.")] = False,
) -> None:
    pass


def make_app() -> typer.Typer:
    app = typer.Typer(
        help="Timelines of running news stories, from articles and reader comments.",
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in pkgutil.iter_modules(commands.__path__):
        command = getattr(import_module(f"{commands.__name__}.{module.name}"), module.name)
        app.command(context_settings={"auto_envvar_prefix": "SOCIALTL"})(expand_groups(command))
    return app


def main() -> None:
    # The matrices are small: BLAS threads only burn CPU, and their number could change a sum's last bit.
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    gc.set_threshold(50_000, 20, 100)  # millions of long-lived records, and few cycles
    try:
        make_app()(prog_name="socialtl")
    except SocialtlError as error:
        say(f"socialtl: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
