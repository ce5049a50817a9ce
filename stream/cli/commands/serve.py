"""The command that serves the web pages."""

from socialtl.model_file import load_model
from socialtl.settings import Settings
from stream.cli.options import ModelFile
from stream.cli.web_options import WebOptions
from stream.console import say
from stream.storage.interface import Storage
from stream.tasks import run_until_stopped
from stream.web import app
from stream.web.desk.backend import StorageBackend


def serve(web: WebOptions, storage: Storage, settings: Settings, model_file: ModelFile = None) -> None:
    site, desk = web.site(), web.desk(StorageBackend(storage, settings, model_file))
    if desk and model_file:
        load_model(model_file)  # a wrong file is reported now, and not at the first search

    def announce(address: str) -> None:
        say(f"Serving {address}")
        say(f"The editor's desk is at {address}desk/" if desk else "The editor's desk is off: no token is set.")

    changes = storage.watch() if desk else storage.watch(("entry", "overview"))
    run_until_stopped(app.serve(changes, site, announce, desk))
