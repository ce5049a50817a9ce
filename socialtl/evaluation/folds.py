"""Who is held out with whom."""

from collections.abc import Sequence
from zlib import crc32

from socialtl.evaluation.corpus import Unit


def fold_of(unit: Unit, folds: int, purpose: str = "") -> int:
    return crc32("\n".join((purpose, *unit)).encode()) % folds


def spread(units: Sequence[Unit], folds: int) -> list[set[Unit]]:
    """Folds of even size. Neighbours in the list go to different folds."""
    return [set(units[start::folds]) for start in range(min(folds, len(units)))]
