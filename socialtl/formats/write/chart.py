"""The geometry of the volume chart and the thread map. They share one axis, measured in percent of its width."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import pairwise
from math import ceil
from textwrap import shorten
from typing import Literal

from socialtl.formats.write.display import counted, date_range, one_line, short_date
from socialtl.formats.write.timeline import Timeline

Measure = Literal["articles", "comments"]
_WIDEST_BAR = 2.4
_MOST_TICKS = 8
_MOST_DAILY_TICKS = 10
_CAPTION_ROOM = 16
_LETTERS_ACROSS = 118  # of the chart's small type, on a wide screen


@dataclass(frozen=True, slots=True)
class AxisMark:
    """Something at a place on the axis that leads to a day."""

    day: date
    x: float
    label: str
    caption: str = ""


class Chart:
    """The chart of a timeline with at least one entry. A bar is a day, or whole weeks if there are too many days."""

    def __init__(self, timeline: Timeline, most_bars: int = 370) -> None:
        self._timeline = timeline
        self._days = [entry.day for entry in timeline.entries]
        ends = [*self._days, *(volume.day for volume in timeline.overview.volumes)]
        self._first, self._last = min(ends), max(ends)
        span = (self._last - self._first).days + 1
        self._step = 1 if span <= most_bars else 7 * ceil(span / 7 / most_bars)
        self._count = ceil(span / self._step)
        self.slot = 100 / self._count
        self.totals: dict[Measure, Counter[int]] = {"articles": Counter(), "comments": Counter()}
        for volume in timeline.overview.volumes:
            self.totals["articles"][self._bar_of(volume.day)] += volume.articles
            self.totals["comments"][self._bar_of(volume.day)] += volume.comments

    @property
    def period(self) -> str:
        return {1: "a day", 7: "a week"}.get(self._step, f"in {self._step // 7} weeks")

    def x(self, day: date) -> float:
        return round(((day - self._first).days + 0.5) / self._step * self.slot, 2)

    def peak(self, measure: Measure) -> int:
        return max(self.totals[measure].values(), default=0)

    def bars(self, measure: Measure, days: Collection[date] | None = None) -> str:
        """Return an SVG path, 100 by 100, of all the bars or of those that hold the given days."""
        totals, peak, width = self.totals[measure], self.peak(measure), min(self.slot * 0.76, _WIDEST_BAR)
        wanted = totals if days is None else {self._bar_of(day) for day in days}
        return "".join(
            f"M{(bar + 0.5) * self.slot - width / 2:.2f} 100V{98 - 98 * totals[bar] / peak:.0f}h{width:.2f}V100z"
            for bar in sorted(wanted)
            if totals[bar]
        )

    def dots(self, days: Iterable[date]) -> str:
        """Return an SVG path that round line caps turn into a dot for each day."""
        return "".join(f"M{self.x(day)} 50h.001" for day in days)

    def columns(self) -> list[AxisMark]:
        """Return the left edge and the figures of each bar, leading to the entry at or after it."""
        marks = []
        for bar in sorted({*self.totals["articles"], *map(self._bar_of, self._days)}):
            start = self._first + timedelta(bar * self._step)
            figures = [counted(found[bar], measure[:-1]) for measure, found in self.totals.items() if found[bar]]
            label = " · ".join([date_range(start, min(start + timedelta(self._step - 1), self._last)), *figures])
            entry = self._days[min(bisect_left(self._days, start), len(self._days) - 1)]
            marks.append(AxisMark(entry, round(bar * self.slot, 2), label))
        return marks

    def shifts(self) -> list[AxisMark]:
        """Return each change of subject. Those far enough apart are captioned, with as much of the label as fits."""
        marks = [AxisMark(day, self.x(day), one_line(subject.label)) for day, subject in self._timeline.shifts]
        spaced: list[AxisMark] = []
        for mark in marks:
            if not spaced or mark.x - spaced[-1].x >= _CAPTION_ROOM:
                spaced.append(mark)
        edges = pairwise([*(mark.x for mark in spaced), 100])
        rooms = {mark.day: right - left for mark, (left, right) in zip(spaced, edges, strict=True)}
        return [replace(mark, caption=_caption(mark.label, rooms.get(mark.day, 0))) for mark in marks]

    def ticks(self) -> list[AxisMark]:
        span = (self._last - self._first).days + 1
        years = range(self._first.year, self._last.year + 1)
        if span <= 90:
            stride = 1 if span <= 2 * _MOST_TICKS else 7
            named = {(day := self._first + timedelta(n)): short_date(day) for n in range(0, span, stride)}
        elif span <= 4 * 365:
            months = range(1, 13, next(stride for stride in (1, 2, 3, 6) if span <= stride * 30.5 * _MOST_TICKS))
            named = {(day := date(year, month, 1)): f"{day:%b %Y}" for year in years for month in months}
        else:
            named = {date(year, 1, 1): str(year) for year in years}
        marks = [AxisMark(day, self.x(day), label) for day, label in named.items() if self._first <= day <= self._last]
        return marks if span <= _MOST_DAILY_TICKS else marks[:: ceil(len(marks) / _MOST_TICKS)]

    def _bar_of(self, day: date) -> int:
        return (day - self._first).days // self._step


def _caption(label: str, room: float) -> str:
    letters = int(room / 100 * _LETTERS_ACROSS) - 1
    caption = shorten(label, max(letters, 1), placeholder="…", break_long_words=False, break_on_hyphens=False)
    return "" if caption == "…" else caption.replace(",…", "…")
