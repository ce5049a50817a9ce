"""The options that several commands share, each group declared once."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, TypeVar

from typer import Option

from socialtl.errors import BadRecordError, UsageError
from socialtl.model import Model, load_model
from socialtl.records import parse_record
from socialtl.records.times import instant_of, parse_moment
from socialtl.settings import Settings
from stream.configuration import load_section
from stream.kafka.config import KafkaConfig

Control = TypeVar("Control")


SettingsFile = Annotated[
    Path | None, Option("--settings", envvar="SOCIALTL_SETTINGS", help="A TOML file of settings.", dir_okay=False)
]


def read_moment(option: str, text: str) -> datetime:
    """One with no offset is in UTC."""

    try:
        return instant_of(parse_moment(text), UTC)
    except ValueError as error:
        raise UsageError(f"{option}: {error}") from None


def read_control(shape: type[Control], fields: dict[str, Any], what: str) -> Control:
    """An event or a decision."""

    try:
        record = parse_record(fields, "control")
    except BadRecordError as error:
        raise UsageError(f"wrong {what}: {error}") from None
    assert isinstance(record, shape)
    return record


@dataclass(frozen=True)
class ModelOptions:
    settings_file: SettingsFile = None
    model_file: Annotated[
        Path | None, Option("--model", envvar="SOCIALTL_MODEL", help="A file from `socialtl train`.", dir_okay=False)
    ] = None
    words: Annotated[int | None, Option(envvar="SOCIALTL_WORDS", help="Most words in a summary (100).")] = None
    featured: Annotated[int | None, Option(envvar="SOCIALTL_FEATURED", help="Most comments in an entry (5).")] = None
    variant: Annotated[
        str | None, Option(envvar="SOCIALTL_VARIANT", help="basic, thread, opt-tfidf, opt-wordnet or opt-wordvec.")
    ] = None
    shortlist: Annotated[
        int | None, Option(envvar="SOCIALTL_SHORTLIST", help="Items parsed for each day. 0 parses everything.")
    ] = None
    spacy_model: Annotated[
        str | None, Option(envvar="SOCIALTL_SPACY_MODEL", help="A local spaCy pipeline, to use with no download.")
    ] = None

    def settings(self) -> Settings:

        return load_section(Settings, self.settings_file, "timeline", vars(self))

    def model(self) -> Model:

        return load_model(self.model_file)


@dataclass(frozen=True)
class Broker:
    settings_file: SettingsFile = None
    broker: Annotated[str | None, Option(help="Kafka's HOST:PORT (127.0.0.1:9092).")] = None
    prefix: Annotated[str | None, Option(help="The first part of every topic's name (socialtl).")] = None
    group: Annotated[str | None, Option(help="Names one set of workers and its state (the prefix).")] = None
    partitions: Annotated[int | None, Option(help="Partitions of each topic that is created (4).")] = None
    replication: Annotated[int | None, Option(help="Replicas of each topic that is created (up to 3).")] = None
    retention_days: Annotated[int | None, Option(help="How long input topics keep records (for ever).")] = None
    tls: Annotated[bool | None, Option("--tls/--no-tls", help="On if a certificate or a user name is given.")] = None
    ca_file: Annotated[Path | None, Option(help="The authority that signed the broker's certificate.")] = None
    cert_file: Annotated[Path | None, Option(help="A client certificate with its key.")] = None
    sasl_mechanism: Annotated[str | None, Option(help="PLAIN (the default), SCRAM-SHA-256 or SCRAM-SHA-512.")] = None
    username: Annotated[str | None, Option(help="The SASL user. Set SOCIALTL_PASSWORD too.")] = None
    password_file: Annotated[Path | None, Option(help="A file that holds the SASL password.")] = None

    def config(self) -> KafkaConfig:

        return load_section(KafkaConfig, self.settings_file, "kafka", vars(self))
