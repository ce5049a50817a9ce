"""Runs a measurement with today's code and then with release 0.1, which `make bench` installs beside it."""

from contextlib import contextmanager
from pathlib import Path

from benchmarks.measuring import report
from tests.workers import COMMAND

RELEASED = Path(__file__).parents[1] / ".venv" / "0.1" / ".venv" / "bin" / "python"


@contextmanager
def as_released():
    """Within this, the helpers start the commands of 0.1. `-I` keeps today's code in the working folder out."""
    today = COMMAND[:]
    COMMAND[:] = [str(RELEASED), "-I", *today[1:]]
    try:
        yield
    finally:
        COMMAND[:] = today


def both(measure):
    today = measure()
    with as_released():
        return today, measure()


def compare(name, today, released, unit):
    report(name, f"{today:,.4g}{unit and ' '}{unit}: {today / released:.2f} times 0.1's {released:,.4g}")


def compare_costs(name, today, released):
    compare(name, today.wall, released.wall, "s")
    compare("  its CPU", today.cpu, released.cpu, "s")
    compare("  its memory", today.megabytes, released.megabytes, "MB")
