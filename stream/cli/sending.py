"""Sends a command's records, and says if a data folder will not act on them yet."""

import atexit
from collections.abc import Iterable

from socialtl.records import Record
from stream.console import say
from stream.folder.storage import FolderStorage
from stream.storage.interface import Storage, send_records


def create_if_missing(storage: Storage) -> None:
    """Input may come before the first start. A decision may not, or a mistyped folder would swallow a takedown."""
    if isinstance(storage, FolderStorage) and storage.create():
        say(f"Made a new data folder, {storage.path}.")


def send(storage: Storage, records: Iterable[Record]) -> int:
    sent = send_records(storage, records)
    if isinstance(storage, FolderStorage) and not storage.is_running():
        # As the last line, since the command goes on to say what the records will do.
        atexit.register(say, f"No `socialtl run` is using {storage.name}, so this takes effect when one starts.")
    return sent
