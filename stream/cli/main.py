"""The entry point: gathers the commands, and turns errors into one line and an exit status."""

import gc
import inspect
import os
import sys
from collections.abc import Callable, Container
from dataclasses import is_dataclass
from importlib import import_module
from typing import Annotated, Any

import typer

from socialtl.errors import SocialtlError, UsageError
from stream.cli.commands import COMMANDS
from stream.console import say


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"socialtl {version('socialtl')}")
        raise typer.Exit


def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the release.")] = False,
) -> None:
    pass


def make_app(wanted: Container[str] | None = None) -> typer.Typer:
    """Build the command line. Commands that are not `wanted` are only listed, so that `--help` is quick."""
    app = typer.Typer(
        help="Timelines of running news stories, from articles and reader comments.",
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module, commands in COMMANDS.items():
        for name, summary in commands.items():
            register = app.command(name, help=summary, context_settings={"auto_envvar_prefix": "SOCIALTL"})
            if wanted is None or name in wanted:
                register(expand_groups(getattr(import_module(f"stream.cli.commands.{module}"), name.replace("-", "_"))))
            else:
                register(lambda: None)
    return app


def main() -> None:
    # The matrices are small: BLAS threads only burn CPU, and their number could change a sum's last bit.
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    gc.set_threshold(50_000, 20, 100)  # millions of long-lived records, and few cycles
    try:
        make_app(sys.argv[1:3])(prog_name="socialtl")
    except SocialtlError as error:
        say(f"socialtl: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)


def expand_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of each dataclass parameter as options, and hand the command the dataclass."""
    declared = inspect.signature(command).parameters
    groups: dict[str, Any] = {name: item.annotation for name, item in declared.items() if is_dataclass(item.annotation)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    def run(**values: Any) -> None:
        grouped = {name: groups[name](**{field: values[field] for field in members[name]}) for name in groups}
        command(**{name: values[name] for name in declared if name not in groups}, **grouped)

    flat = {
        parameter.name: parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, item in declared.items()
        for parameter in (members[name].values() if name in groups else [item])
    }
    run.__name__, run.__doc__ = command.__name__, command.__doc__
    run.__signature__ = inspect.Signature(list(flat.values()))  # type: ignore[attr-defined]
    run.__annotations__ = {name: parameter.annotation for name, parameter in flat.items()}
    return run
