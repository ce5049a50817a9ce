"""One module for each family of formats, which turns its items into native fields. `registry.py` lists them."""

from socialtl.formats.read.importers.coral import ID_SCOPE, read_coral, status_of
from socialtl.formats.read.importers.feeds import is_json_feed
