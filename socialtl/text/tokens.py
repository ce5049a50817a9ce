"""A bounded memory of what has been worked out for each token, since most tokens recur."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_MOST_TOKENS = 300_000
_LONGEST_TOKEN = 40


class _Memory(dict[str, T]):
    def __init__(self, work_out: Callable[[str], T]) -> None:
        self._work_out = work_out

    def __missing__(self, token: str) -> T:
        result = self._work_out(token)
        if len(self) >= _MOST_TOKENS:
            self.clear()
        if len(token) <= _LONGEST_TOKEN:
            self[token] = result
        return result


def remembered(work_out: Callable[[str], T]) -> Callable[[str], T]:
    """Like `lru_cache`, but a hit is a bare dictionary look-up, and a huge token is not kept."""
    return _Memory(work_out).__getitem__
