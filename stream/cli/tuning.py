"""The options that choose the settings and the model."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from socialtl.scoring.model import Model
    from socialtl.settings import Settings

SettingsFile = Annotated[
    Path | None, Option("--settings", envvar="SOCIALTL_SETTINGS", help="A TOML file of settings.", dir_okay=False)
]


@dataclass(frozen=True)
class Tuning:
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

    def settings(self) -> "Settings":
        from socialtl.settings import Settings
        from stream.configuration import load_section

        return load_section(Settings, self.settings_file, "timeline", vars(self))

    def model(self) -> "Model":
        from socialtl.scoring.model import load_model

        return load_model(self.model_file)
