"""An Atom feed (RFC 4287), newest day first."""

from collections.abc import Sequence
from datetime import UTC, datetime
from uuid import NAMESPACE_URL, uuid5

from socialtl.formats.write.html import render
from socialtl.formats.write.timeline import Timeline, joint_title
from socialtl.records.outputs import entry_key


def to_atom(timelines: Sequence[Timeline]) -> str:
    days = [(timeline, entry) for timeline in timelines for entry in timeline.entries]
    days.sort(key=lambda pair: pair[1].day, reverse=True)
    items = [
        {
            "id": _urn(entry_key(entry.event, entry.day)),
            "timeline": timeline,
            "day": entry.day,
            "headline": entry.headline,
            "updated": timeline.updated(entry),
            "content": render("summary.html", timeline=timeline, entry=entry),
        }
        for timeline, entry in days
    ]
    return render(
        "feed.xml",
        id=_urn("/".join(timeline.event for timeline in timelines)),
        title=joint_title(timelines),
        address=timelines[0].address if len(timelines) == 1 else None,
        updated=max((timeline.updated(entry) for timeline, entry in days), default=datetime.fromtimestamp(0, UTC)),
        items=items,
    )


def _urn(key: str) -> str:
    """Return an id that stays the same through every revision, from a file or a server."""
    return uuid5(NAMESPACE_URL, f"socialtl:{key}").urn
