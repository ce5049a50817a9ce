"""What the published timelines were made with. A worker that differs refuses to start, so it rewrites nothing."""

from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import orjson

from socialtl.errors import SocialtlError
from socialtl.scoring.model import Model
from socialtl.settings import Settings
from stream.kafka.config import KafkaConfig
from stream.kafka.publisher import Publisher
from stream.kafka.reading import read_topics

_KEY = b"stamp"


@dataclass(frozen=True)
class Stamp:
    """A release that changes entries raises its minor number, so the patch number is left out."""

    release: str
    model: str
    settings: dict[str, Any]

    @classmethod
    def of(cls, settings: Settings, model: Model) -> "Stamp":
        release = ".".join(version("socialtl").split(".")[:2])
        values = settings.model_dump(mode="json", exclude={"wordnet"})  # where a folder lies may differ by machine
        return cls(release, model.fingerprint, values | {"spacy_model": Path(settings.spacy_model or "").name or None})

    def differences(self, other: "Stamp") -> list[str]:
        mine, theirs = ({"release": one.release, "model": one.model} | one.settings for one in (self, other))
        names = sorted(name for name in mine.keys() | theirs.keys() if mine.get(name) != theirs.get(name))
        return [f"{name} {theirs.get(name)} (now {mine.get(name)})" for name in names]


def read_stamp(config: KafkaConfig) -> Stamp | None:
    values = [message.value for message in read_topics(config, [config.output("desk")], {0}) if message.key == _KEY]
    return Stamp(**orjson.loads(values[-1])) if values and values[-1] else None


def write_stamp(publisher: Publisher, config: KafkaConfig, stamp: Stamp) -> None:
    publisher.send_message(config.output("desk"), 0, orjson.dumps(stamp), key=_KEY)
    publisher.flush()


def require_stamp(config: KafkaConfig, stamp: Stamp) -> None:
    """The first worker sets the stamp, and later ones must match it."""
    stored = read_stamp(config)
    if stored is None:
        with Publisher(config) as publisher:
            write_stamp(publisher, config, stamp)
    elif differences := stamp.differences(stored):
        raise SocialtlError(
            f"the timelines were made with {', '.join(differences)}. Start the worker as before or, to rewrite them, "
            "stop all workers and run `socialtl replay --publish` with the new options"
        )
