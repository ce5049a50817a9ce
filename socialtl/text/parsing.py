"""Fetches and loads spaCy's pipeline, and parses one text at a time so that no result depends on a batch."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

from platformdirs import user_cache_path

from socialtl.errors import SocialtlError, UsageError
from socialtl.settings import Settings
from socialtl.text.caches import cached

PARSED_CHARACTERS = 2_000
_CACHED_TEXTS = 2_048
_CAPITALISED = re.compile(r"(?<=.)\b[A-Z][a-z]+\b")
_LONG_WORD = re.compile(r"\b[A-Za-z]{4,}")
_one_at_a_time = Lock()


if TYPE_CHECKING:
    from spacy.language import Language

NAME, VERSION = "en_core_web_md", "3.8.0"
_SHA256 = "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c"
_TIMEOUT_SECONDS = 600


class Token(NamedTuple):
    text: str
    start: int  # in characters
    lemma: str
    pos: str
    relation: str
    head: int
    entity: str  # the kind of name that the token lies in, or ""
    opens_entity: bool


Parse = tuple[Token, ...]


def parse(text: str, settings: Settings) -> Parse:
    """The tokens of the text's first `PARSED_CHARACTERS`."""
    return _parse(text[:PARSED_CHARACTERS], ensure_pipeline(settings))


def _is_title_case(text: str) -> bool:
    initials = [word[0].isupper() for word in _LONG_WORD.findall(text)]
    return len(initials) >= 2 and sum(initials) >= 0.85 * len(initials)


@cached(_CACHED_TEXTS)
def _parse(text: str, location: str) -> Parse:
    # In Title Case every word is tagged as a name. Sentence case loses fewer names than that invents.
    plain = _CAPITALISED.sub(lambda word: word[0].lower(), text) if _is_title_case(text) else text
    with _one_at_a_time:
        pipeline = load_pipeline(location)
        with pipeline.memory_zone():  # or the vocabulary keeps every word that it ever saw
            return tuple(
                Token(
                    text[token.idx : token.idx + len(token)],
                    token.idx,
                    token.lemma_.lower(),
                    token.pos_,
                    token.dep_,
                    token.head.i,
                    token.ent_type_,
                    token.ent_iob_ == "B",
                )
                for token in pipeline(plain)
            )


def ensure_pipeline(settings: Settings) -> str:
    """The pipeline's name or folder. The pinned one is fetched into the user's cache if it is not there."""
    if settings.spacy_model:
        return settings.spacy_model
    folder = user_cache_path("socialtl") / f"{NAME}-{VERSION}"
    if not folder.is_dir():
        try:
            _install(folder)
        except Exception as error:  # rattler's errors have no common base
            raise SocialtlError(
                f"could not fetch spaCy's {NAME} {VERSION} from conda-forge into {folder.parent}. Connect to the "
                f"network once, or name a local pipeline with --spacy-model. Cause: {' '.join(str(error).split())}"
            ) from error
    return str(folder)


@cache
def load_pipeline(location: str) -> "Language":
    import spacy

    try:
        pipeline = spacy.load(location, exclude=["senter"])
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot load the spaCy pipeline {location}: {error}") from error
    if missing := [name for name in ("parser", "ner") if name not in pipeline.pipe_names]:
        raise UsageError(f"the spaCy pipeline {location} has no {' or '.join(missing)}")
    return pipeline


def _install(folder: Path) -> None:
    """The folder appears by one rename, so no process ever sees half a pipeline."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as scratch, ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, _download(Path(scratch))).result()  # the caller's thread may be running a loop
        try:
            Path(scratch, "package", "site-packages", NAME, folder.name).rename(folder)
        except OSError:
            if not folder.is_dir():  # otherwise another process was quicker
                raise


async def _download(scratch: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    client = Client(timeout=_TIMEOUT_SECONDS)
    spec = f"spacy-model-{NAME}[version='=={VERSION}', sha256='{_SHA256}']"
    (found,) = await Gateway(scratch / "index", client=client).query(
        ["conda-forge"], ["noarch"], [spec], recursive=False
    )
    if not found:
        raise LookupError("the channel does not list it")
    await download_and_extract(client, found[0].url, scratch / "package", bytes.fromhex(_SHA256))
