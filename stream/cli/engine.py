"""Fills the engine from a command's files, and computes its days on every core."""

import gc
import multiprocessing
import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from datetime import date, datetime
from functools import partial
from math import ceil
from pathlib import Path
from typing import Any

from socialtl.engine import Engine, held_back, why_no_entries
from socialtl.model_file import load_model
from socialtl.settings import Settings
from socialtl.timeline import load_pipelines
from stream.cli.inputs import Inputs
from stream.console import progress, say

_DAYS_A_PROCESS = 8  # with fewer, forking costs more than it saves
_MOST_PROCESSES = 8
_RUNS_A_CORE = 4  # a day's openings are context for the next days, so a process takes a run of days
_inherited: list[Callable[[date], Any]] = []


def load_engine(inputs: Inputs, settings: Settings, model_file: Path | None) -> Engine:
    """Return an engine with all the input added and its clock set. No entry is computed yet."""
    engine = Engine(settings, load_model(model_file))
    engine.add(inputs.records())
    engine.set_clock(inputs.clock())
    return engine


def compute_entries(engine: Engine, now: datetime) -> None:
    """Advance with a progress bar, then say what was left out."""
    with progress("Choosing each day's entry") as bar:
        engine.advance(now, bar, partial(over_cores, engine))
    for state in engine.states():
        for article_id, reason in state.set_aside().items():
            say(f"{state.event.id}: article {article_id} is {reason}")
        for reason, count in held_back(state).items():
            say(f"{state.event.id}: {count:,} of its articles are held back: {reason}.")
        if not state.entries() and not any(notes.draft for notes in state.published.notes.values()):
            say(f"{state.event.id}: no entries: {why_no_entries(state)}.")
    if waiting := engine.waiting():
        say(f"{waiting:,} of the comments are on articles that are canceled or not in the input.")


def over_cores(engine: Engine, prepare: Callable[[date], Any], days: Sequence[date]) -> Iterator[Any]:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1  # elsewhere forking is not safe
    processes = min(cores, len(days) // _DAYS_A_PROCESS, _MOST_PROCESSES)
    if processes < 2:
        yield from map(prepare, days)
        return
    load_pipelines(engine.settings, engine.model)  # once, for all of them to share
    gc.freeze()  # a collection would write to every inherited page
    _inherited[:] = [prepare]
    size = ceil(len(days) / (_RUNS_A_CORE * processes))
    runs = deque(days[start : start + size] for start in range(0, len(days), size))
    results: deque[Future[list[Any]]] = deque()
    while runs or results:
        running = [one for one in results if not one.done()]
        if runs and len(running) < processes:
            results.append(_in_a_new_process(runs.popleft()))
        elif results[0].done():
            yield from results.popleft().result()
        else:
            wait(running, return_when=FIRST_COMPLETED)


def _in_a_new_process(days: Sequence[date]) -> Future[list[Any]]:
    """Prepare a run of days. A forked process copies each page that it touches, and frees them only by ending."""
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("fork"))
    result = pool.submit(_prepare, days)
    pool.shutdown(wait=False)
    return result


def _prepare(days: Sequence[date]) -> list[Any]:
    return list(map(_inherited[0], days))
