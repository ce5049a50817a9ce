"""Fetching and loading spaCy's English pipeline."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from socialtl.errors import SocialtlError, UsageError
from socialtl.settings import Settings

if TYPE_CHECKING:
    from spacy.language import Language

NAME, VERSION = "en_core_web_md", "3.8.0"
_SHA256 = "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c"
_TIMEOUT_SECONDS = 600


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
