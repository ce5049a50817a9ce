"""Keeps pretrained models in the user's cache."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from socialtl.errors import SocialtlError


def cached_folder(name: str, download: Callable[[Path], Path], source: str, option: str) -> Path:
    """Return a model's folder. If it is not there, `download` makes it inside a scratch folder, and returns it.

    The folder appears by one rename, so no process ever sees half of it.
    """
    folder = user_cache_path("socialtl") / name
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.parent) as scratch:
            download(Path(scratch)).rename(folder)
    except Exception as error:  # the clients' errors have no common base
        if not folder.is_dir():  # otherwise another process was quicker
            raise SocialtlError(
                f"could not fetch {name} from {source} into {folder.parent}. Connect to the network once, or name a "
                f"local copy with {option}. Cause: {' '.join(str(error).split())}"
            ) from error
    return folder
