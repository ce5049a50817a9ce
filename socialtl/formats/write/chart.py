"""The geometry of the chart of a story's coverage, and of its threads. They share one axis, in percent of its width."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from math import ceil, sqrt

from socialtl.formats.write.timeline import Timeline

MOST_BARS = 48
_LOWEST = 12


@dataclass(frozen=True, slots=True)
class Bar:
    """A stretch of days that has an entry. `day` is the one that it leads to."""

    day: date
    x: float
    height: int


class Chart:
    """It runs from the first entry to the last, so a stray article or comment cannot stretch it."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline, self._first = timeline, timeline.entries[0].day
        span = (timeline.entries[-1].day - self._first).days + 1
        self._step = ceil(span / MOST_BARS)
        self.slot = round(100 / ceil(span / self._step), 3)

    def left(self, day: date) -> float:
        return round(self._bar_of(day) * self.slot, 2)

    def x(self, day: date) -> float:
        return round(self.left(day) + self.slot / 2, 2)

    def bars(self) -> list[Bar]:
        """Return the bars, each leading to its busiest day. Heights are roots, or one day could flatten the rest."""
        articles = Counter({one.day: one.articles for one in self._timeline.overview.volumes})
        days = sorted((entry.day for entry in self._timeline.entries), key=articles.__getitem__)
        busiest, totals = {self._bar_of(day): day for day in days}, Counter[int]()
        for day in days:
            totals[self._bar_of(day)] += articles[day] or 1
        peak = max(totals.values())
        heights = {bar: max(round(100 * sqrt(total / peak)), _LOWEST) for bar, total in totals.items()}
        return [Bar(day, self.left(day), heights[bar]) for bar, day in sorted(busiest.items())]

    def dots(self, days: Iterable[date]) -> str:
        """Return an SVG path that round line caps turn into dots."""
        return "".join(f"M{x} 50h.001" for x in dict.fromkeys(map(self.x, days)))

    def _bar_of(self, day: date) -> int:
        return (day - self._first).days // self._step
