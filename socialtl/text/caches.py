"""Caches that hold users' text. All are made here, so that an erasure can empty every one."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

T = TypeVar("T")
Function = TypeVar("Function", bound=Callable[..., Any])

_MOST_TOKENS = 300_000
_LONGEST_TOKEN = 40
_clearers: list[Callable[[], None]] = [re.purge]  # names and phrases are compiled into patterns


def clear_caches() -> None:
    for clear in _clearers:
        clear()


def cached(size: int) -> Callable[[Function], Function]:
    """Cache a function as `lru_cache` does, until `clear_caches`."""

    def decorate(function: Function) -> Function:
        wrapper = lru_cache(size)(function)
        _clearers.append(wrapper.cache_clear)
        return cast(Function, wrapper)

    return decorate


def cache_dict() -> dict[Any, Any]:
    """Return a dictionary for a cache that its owner fills and bounds."""
    cache: dict[Any, Any] = {}
    _clearers.append(cache.clear)
    return cache


class _TokenCache(dict[str, T]):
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
    """Cache a function of one token. A hit is a bare dictionary look-up, and a huge token is not kept."""
    cache = _TokenCache(work_out)
    _clearers.append(cache.clear)
    return cache.__getitem__
