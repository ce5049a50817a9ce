"""Fetches and loads spaCy's pipeline, and parses one text at a time so that no result depends on a batch."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from pydantic import Field

from socialtl.errors import UsageError
from socialtl.lang.en.syntax.casing import in_sentence_case
from socialtl.text.caches import cached
from socialtl.text.downloads import cached_folder

if TYPE_CHECKING:
    from spacy.language import Language

PARSED_CHARACTERS = 2_000
_TIMEOUT_SECONDS = 600
_CACHED_TEXTS = 2_048
_one_at_a_time = Lock()


class Token(NamedTuple):
    text: str
    start: int  # in characters
    lemma: str
    pos: str
    tag: str  # Penn Treebank's, which gives a verb's tense
    relation: str
    head: int
    entity: str  # the kind of name that the token lies in, or ""
    opens_entity: bool


Parse = tuple[Token, ...]


def children_in(tokens: Parse) -> list[list[int]]:
    """Return the places of each token's dependants."""
    children: list[list[int]] = [[] for _ in tokens]
    for place, token in enumerate(tokens):
        if token.head != place:
            children[token.head].append(place)
    return children


@dataclass(frozen=True)
class PipelinePin:
    """One build of a spaCy pipeline on conda-forge."""

    name: Annotated[str, Field(pattern=r"^\w+$")]
    version: Annotated[str, Field(pattern=r"^\d[\d.]*$")]
    sha256: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


@dataclass(frozen=True)
class Parser:
    """Parses with the pinned pipeline, or with the user's `local` one, which is a name or a folder."""

    pin: PipelinePin
    local: str | None = None

    def parse(self, text: str) -> Parse:
        """Return the tokens of the text's first `PARSED_CHARACTERS`."""
        return _parse(text[:PARSED_CHARACTERS], self)

    def load(self) -> "Language":
        return _load(self.fetch())

    def fetch(self) -> str:
        """Return the pipeline's name or folder. The pinned one is fetched into the user's cache if it is not there."""
        name = f"{self.pin.name}-{self.pin.version}"
        return self.local or str(cached_folder(name, partial(_install, self.pin), "conda-forge", "--spacy-model"))


@cached(_CACHED_TEXTS)
def _parse(text: str, parser: Parser) -> Parse:
    with _one_at_a_time:
        pipeline = parser.load()
        with pipeline.memory_zone():  # or the vocabulary keeps every word that it ever saw
            return tuple(_token(text, token) for token in pipeline(in_sentence_case(text)))


def _token(text: str, token: Any) -> Token:
    word, tags = text[token.idx : token.idx + len(token)], (token.tag_, token.dep_, token.head.i)
    if word != token.text:  # it is a common word, whatever the parser thinks
        return Token(word, token.idx, token.lemma_.lower(), token.pos_.replace("PROPN", "NOUN"), *tags, "", False)
    return Token(word, token.idx, token.lemma_.lower(), token.pos_, *tags, token.ent_type_, token.ent_iob_ == "B")


@cache
def _load(location: str) -> "Language":
    import spacy

    try:
        # Vectors are found by hash, and the spelling of their 685,000 words would be most of the time and memory.
        pipeline = spacy.load(location, exclude=["senter", "strings"])
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot load the spaCy pipeline {location}: {error}") from error
    if missing := [name for name in ("parser", "ner") if name not in pipeline.pipe_names]:
        raise UsageError(f"the spaCy pipeline {location} has no {' or '.join(missing)}")
    networks = (getattr(part, "model", None) for _, part in pipeline.pipeline)
    for layer in (layer for network in networks if network for layer in network.walk()):
        layer.ops.use_blis = False  # numpy's BLAS takes a fifth less time over one sentence
    return pipeline


def _install(pin: PipelinePin, scratch: Path) -> Path:
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, _download(pin, scratch)).result()  # the caller's thread may be running a loop
    return scratch / "package" / "site-packages" / pin.name / f"{pin.name}-{pin.version}"


async def _download(pin: PipelinePin, scratch: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    client = Client(timeout=_TIMEOUT_SECONDS)
    spec = f"spacy-model-{pin.name}[version='=={pin.version}', sha256='{pin.sha256}']"
    gateway = Gateway(scratch / "index", client=client)
    (found,) = await gateway.query(["conda-forge"], ["noarch"], [spec], recursive=False)
    if not found:
        raise LookupError("the channel does not list it")
    await download_and_extract(client, found[0].url, scratch / "package", bytes.fromhex(pin.sha256))
