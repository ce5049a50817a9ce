"""Prepares days on every core, in forked copies of the process, which see the records without copying them."""

import gc
import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from typing import Any

from socialtl.settings import Settings
from socialtl.text.pipeline import ensure_pipeline, load_pipeline

_DAYS_A_PROCESS = 8  # with fewer, forking costs more than it saves
_MOST_PROCESSES = 8
_inherited: list[Callable[[date], Any]] = []


def over_cores(settings: Settings, prepare: Callable[[date], Any], days: Sequence[date]) -> Iterator[Any]:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1  # elsewhere forking is not safe
    processes = min(cores, len(days) // _DAYS_A_PROCESS, _MOST_PROCESSES)
    if processes < 2:
        yield from map(prepare, days)
        return
    load_pipeline(ensure_pipeline(settings))  # once, for all of them to share
    gc.freeze()  # a collection would write to every inherited page
    _inherited[:] = [prepare]
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("fork"))
    try:
        yield from pool.map(_prepare, days)
    finally:
        pool.shutdown(cancel_futures=True)


def _prepare(day: date) -> Any:
    return _inherited[0](day)
