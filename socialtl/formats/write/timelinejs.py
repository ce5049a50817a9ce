"""JSON for Knight Lab's TimelineJS: a slide for each day, and an era for each subject."""

from collections.abc import Iterator, Sequence
from datetime import date
from html import escape
from typing import Any
from urllib.parse import quote

import orjson

from socialtl.formats.write.display import date_range, long_date, one_line, title
from socialtl.formats.write.html import render
from socialtl.formats.write.timeline import Timeline, joint_title
from socialtl.records import Entry

# The viewer strips a group of its markup before it displays it, which can undo one round of escaping.
_NO_BRACKETS = str.maketrans("<>", "‹›")
_LONGEST_HEADLINE = 70  # characters that fit a slide at the viewer's own size


def to_timelinejs(timelines: Sequence[Timeline]) -> str:
    """Write the document. The viewer reads headlines, texts and groups as HTML, so all of them are escaped."""
    alone, days = len(timelines) == 1, [entry.day for timeline in timelines for entry in timeline.entries]
    span = date_range(min(days), max(days)) if days else ""
    document = {
        "title": {"text": {"headline": escape(joint_title(timelines)), "text": span}, "autolink": False},
        "events": [_slide(timeline, entry, alone) for timeline in timelines for entry in timeline.entries],
        "eras": list(_eras(timelines[0])) if alone else [],
    }
    return orjson.dumps(document, option=orjson.OPT_APPEND_NEWLINE).decode()


def _slide(timeline: Timeline, entry: Entry, alone: bool) -> dict[str, Any]:
    """One story has no groups: each takes a row, and on many rows the markers have no room for words."""
    headline = title(entry)
    markup = escape(headline) if len(headline) <= _LONGEST_HEADLINE else f"<small>{escape(headline)}</small>"
    return {
        "unique_id": f"{quote(entry.event, safe='').replace('%', '_')}-{entry.day}",
        "start_date": _date(entry.day),
        "display_date": long_date(entry.day),
        "text": {"headline": markup, "text": render("slide.html", entry=entry, headline=headline)},
        "autolink": False,
    } | ({} if alone else {"group": escape(timeline.title.translate(_NO_BRACKETS))})


def _eras(timeline: Timeline) -> Iterator[dict[str, Any]]:
    ends = [*(day for day, _ in timeline.shifts[1:]), timeline.entries[-1].day]
    for (start, subject), end in zip(timeline.shifts, ends, strict=False):
        if start < end:  # equal dates break the viewer's layout
            text = {"headline": escape(one_line(subject.label))}
            yield {"start_date": _date(start), "end_date": _date(end), "text": text}


def _date(day: date) -> dict[str, int]:
    return {"year": day.year, "month": day.month, "day": day.day}
