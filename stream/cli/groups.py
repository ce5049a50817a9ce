"""Options that several commands share, declared once as a dataclass."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from typing import Any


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
