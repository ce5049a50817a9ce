"""Times a command, with all the processes that it starts."""

import os
import resource
import subprocess
import time
from dataclasses import dataclass

import psutil

from tests.workers import COMMAND

MEGABYTE = 2**20


@dataclass
class Cost:
    wall: float
    cpu: float
    megabytes: float

    def __str__(self):
        return f"{self.wall:.2f} s, {self.cpu:.2f} s of CPU, {self.megabytes:,.0f} MB"


def family(pid):
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


def megabytes(pid):
    """Proportional set size, so that a page shared by forked processes counts once."""
    try:
        return sum(one.memory_full_info().pss for one in family(pid)) / MEGABYTE
    except psutil.Error:
        return 0


def peak_megabytes(pid):
    """The sum of each process's high-water mark, for processes that share little."""
    marks = (line for one in family(pid) for line in open(f"/proc/{one.pid}/status") if line.startswith("VmHWM"))  # noqa: PTH123, SIM115
    return sum(int(line.split()[1]) for line in marks) / 1024


def cpu_seconds(pid):
    return sum(psutil.Process(pid).cpu_times()[:2])


def command_cost(*arguments, cores=None, output=os.devnull, environment=None):
    before, started, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic(), 0
    pin = (lambda: os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])) if cores else None
    with open(output, "wb") as results:  # noqa: PTH123
        command = [*COMMAND, *map(str, arguments)]
        process = subprocess.Popen(command, stdout=results, stderr=subprocess.DEVNULL, preexec_fn=pin, env=environment)
    while not _has_ended(process, min(0.05 + (time.monotonic() - started) / 10, 2)):
        peak = max(peak, megabytes(process.pid))
    wall, after = time.monotonic() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    assert process.returncode == 0, f"{command} exited with {process.returncode}"
    return Cost(wall, sum(after[:2]) - sum(before[:2]), peak)


def _has_ended(process, seconds):
    try:
        process.wait(seconds)
    except subprocess.TimeoutExpired:
        return False
    return True


def cpu_time(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def report(measure, result):
    print(f"{measure:<72} {result}", flush=True)
