"""What made a deployment's timelines: the release, the model and the settings."""

from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from socialtl.model import Model
from socialtl.settings import Settings


def release() -> str:
    """Return the release without its patch number, since one that changes entries raises its minor number."""
    return ".".join(version("socialtl").split(".")[:2])


@dataclass(frozen=True)
class BuildInfo:
    release: str
    model: str
    settings: dict[str, Any]

    @classmethod
    def of(cls, settings: Settings, model: Model) -> "BuildInfo":
        # Where a folder lies may differ by machine.
        values = settings.model_dump(mode="json", exclude={"wordnet", "encoder"})
        values["spacy_model"] = Path(settings.spacy_model or "").name or None
        return cls(release(), model.fingerprint, values)
