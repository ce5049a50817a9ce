from functools import cache

import pytest

from socialtl.lang.en.syntax import parsing
from socialtl.text import encoder
from tests.engine.desk import start  # noqa: F401 (a fixture)

_LASTING = [
    (module, name, cache(getattr(module, name))) for module, name in ((parsing, "_parse"), (encoder, "_encode"))
]


@pytest.fixture
def lasting_caches(monkeypatch):
    """Each erasure empties the parser's and the encoder's own caches, which is most of a long random run's time."""
    for module, name, function in _LASTING:
        monkeypatch.setattr(module, name, function)
