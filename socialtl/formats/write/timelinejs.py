"""JSON for Knight Lab's TimelineJS: a slide for each day, a row for each main thread, an era for each subject."""

from collections.abc import Iterator, Sequence
from datetime import date
from html import escape
from typing import Any
from urllib.parse import quote

import orjson

from socialtl.formats.write.display import one_line, title
from socialtl.formats.write.html import render
from socialtl.formats.write.timeline import Timeline, joint_title
from socialtl.records import Entry

# The viewer strips a group of its markup before it displays it, which can undo one round of escaping.
_NO_BRACKETS = str.maketrans("<>", "‹›")


def to_timelinejs(timelines: Sequence[Timeline]) -> str:
    """Write the document. The viewer reads headlines, texts and groups as HTML, so all of them are escaped."""
    alone = len(timelines) == 1
    document = {
        "title": {"text": {"headline": escape(joint_title(timelines))}, "autolink": False},
        "events": [slide for timeline in timelines for slide in _slides(timeline, alone)],
        "eras": list(_eras(timelines[0])) if alone else [],
    }
    return orjson.dumps(document, option=orjson.OPT_APPEND_NEWLINE).decode()


def _slides(timeline: Timeline, alone: bool) -> Iterator[dict[str, Any]]:
    rows = {span.id: span.label for span in timeline.main_threads}
    for entry in timeline.entries:
        yield {
            "unique_id": f"{quote(entry.event, safe='').replace('%', '_')}-{entry.day}",
            "start_date": _date(entry.day),
            "group": escape((_row(entry, rows) if alone else timeline.title).translate(_NO_BRACKETS)),
            "text": {"headline": escape(title(entry)), "text": render("summary.html", timeline=timeline, entry=entry)},
            "autolink": False,
        }


def _row(entry: Entry, rows: dict[str, str]) -> str:
    return next((rows[sentence.thread] for sentence in entry.sentences if sentence.thread in rows), "Other news")


def _eras(timeline: Timeline) -> Iterator[dict[str, Any]]:
    ends = [*(day for day, _ in timeline.shifts[1:]), timeline.entries[-1].day]
    for (start, subject), end in zip(timeline.shifts, ends, strict=False):
        if start < end:  # equal dates break the viewer's layout
            text = {"headline": escape(one_line(subject.label))}
            yield {"start_date": _date(start), "end_date": _date(end), "text": text}


def _date(day: date) -> dict[str, int]:
    return {"year": day.year, "month": day.month, "day": day.day}
