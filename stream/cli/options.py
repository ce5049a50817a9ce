"""The options that several commands share, each group declared once."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields, is_dataclass
from datetime import UTC, datetime, timedelta
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel
from typer import Context, Option

from socialtl.errors import BadRecordError, UsageError
from socialtl.records import parse_record
from socialtl.records.times import instant_of, parse_moment
from socialtl.settings import Settings
from stream.configuration import load_section
from stream.kafka.config import KafkaConfig
from stream.page_settings import PageSettings
from stream.storage.interface import Storage

Control = TypeVar("Control")
_BY_NAME = Parameter.KEYWORD_ONLY

_SETTINGS_FILE = Option("--settings", envvar="SOCIALTL_SETTINGS", help="A TOML file of settings.", dir_okay=False)
_MODEL_FILE = Option("--model", envvar="SOCIALTL_MODEL", help="A file from `socialtl train`.", dir_okay=False)
ModelFile = Annotated[Path | None, _MODEL_FILE]
SettingsFile = Annotated[Path | None, _SETTINGS_FILE]
Refresh = Annotated[float, Option(min=0, help="The least seconds between revisions of today's entry.")]
Untagged = Annotated[bool, Option("--untagged", help="Add no tag: leave it to the followed events.")]
_Data = Annotated[Path | None, Option(help="The folder of `socialtl run`, in place of Kafka.", file_okay=False)]
# Each table of the settings file, with those of its keys that are options too.
_SECTIONS: dict[type[BaseModel], tuple[str, Iterable[str]]] = {
    Settings: ("timeline", ("words", "featured", "comment_words", "variant", "shortlist", "spacy_model", "encoder")),
    KafkaConfig: ("kafka", KafkaConfig.model_fields),
    PageSettings: ("pages", PageSettings.model_fields),
}


def read_moment(option: str, text: str) -> datetime:
    """Read an option's time. One with no offset is in UTC."""
    try:
        return instant_of(parse_moment(text), UTC)
    except ValueError as error:
        raise UsageError(f"{option}: {error}") from None


def clock_offset(now: str | None) -> timedelta:
    return read_moment("--now", now) - datetime.now(UTC) if now else timedelta()


def read_control(shape: type[Control], fields: dict[str, Any], what: str) -> Control:
    """Validate an event or a decision that options give."""
    try:
        record = parse_record(fields, "control")
    except BadRecordError as error:
        raise UsageError(f"wrong {what}: {error}") from None
    assert isinstance(record, shape)
    return record


def expand_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each group of options among a command's parameters, and hand the command the whole group.

    A group is a dataclass of options and groups, one of the settings file's `_SECTIONS`, or a `Storage`.
    """
    declared = {name: parameter.annotation for name, parameter in inspect.signature(command).parameters.items()}

    def run(**values: Any) -> None:
        command(**{name: _argument(name, group, values) for name, group in declared.items()})

    members = (member for parameter in inspect.signature(command).parameters.values() for member in _members(parameter))
    flat = {member.name: member.replace(kind=_BY_NAME) for member in members}
    run.__signature__ = inspect.Signature(list(flat.values()))  # type: ignore[attr-defined]
    run.__annotations__ = {name: parameter.annotation for name, parameter in flat.items()}
    return run


def _argument(name: str, group: Any, values: dict[str, Any]) -> Any:
    if group is Storage:
        return _storage(values)
    if is_dataclass(group) and isinstance(group, type):
        return group(**{field.name: _argument(field.name, field.type, values) for field in fields(group)})
    if _is_section(group):
        return load_section(group, values["settings_file"], _SECTIONS[group][0], values)
    return values[name]


def _storage(values: dict[str, Any]) -> Storage:
    """Return the data folder or the topics. What is typed overrides a variable, and a tie is refused."""
    for_kafka = [name for name in ("broker", "prefix", "group") if values[name] is not None]
    given = ["data", *for_kafka] if values["data"] else for_kafka
    chosen = [name for name in given if values["context"].get_parameter_source(name).name == "COMMANDLINE"] or given
    if "data" not in chosen:
        from stream.kafka.storage import KafkaStorage

        return KafkaStorage(_argument("config", KafkaConfig, values))
    if chosen[1:]:
        raise UsageError(f"--data and --{chosen[1]}, or their variables, name two deployments: give one")
    from stream.folder.storage import FolderStorage

    return FolderStorage(values["data"])


def _is_section(annotation: Any) -> bool:
    return isinstance(annotation, type) and annotation in _SECTIONS


def _members(parameter: Parameter) -> Iterator[Parameter]:
    group = parameter.annotation
    if group is Storage:
        yield Parameter("context", _BY_NAME, annotation=Context)
        yield Parameter("data", _BY_NAME, default=None, annotation=_Data)
        yield from _section_options(KafkaConfig)
    elif _is_section(group):
        yield from _section_options(group)
    elif inspect.isclass(group) and is_dataclass(group):
        yield from (member for one in inspect.signature(group).parameters.values() for member in _members(one))
    else:
        yield parameter


def _section_options(group: type[BaseModel]) -> Iterator[Parameter]:
    yield Parameter("settings_file", _BY_NAME, default=None, annotation=SettingsFile)
    for name in _SECTIONS[group][1]:
        field = group.model_fields[name]
        # A choice is taken as text, so that a wrong one gets the same one-line error as in the file.
        choices = "|".join(get_args(field.annotation)) if get_origin(field.annotation) is Literal else None
        kind: Any = str if choices else field.annotation
        default = field.default is not None and str(field.default)
        option = Option(help=field.description, metavar=choices, show_default=default)
        yield Parameter(name, _BY_NAME, default=None, annotation=Annotated[kind | None, option])


def words_in(listed: str | None) -> list[str]:
    """Return the words or phrases of an option that parts them by commas."""
    return [word for word in (listed or "").split(",") if word.strip()]
