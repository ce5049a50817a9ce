"""An Atom feed (RFC 4287), newest day first."""

from collections.abc import Sequence
from datetime import UTC, datetime
from uuid import NAMESPACE_URL, uuid5

from socialtl.formats.write import display
from socialtl.formats.write.html import render
from socialtl.formats.write.timeline import Timeline, brand_of, joint_title
from socialtl.records import Entry
from socialtl.records.outputs import entry_key


def to_atom(timelines: Sequence[Timeline]) -> str:
    days = [(timeline, entry) for timeline in timelines for entry in timeline.entries]
    days.sort(key=lambda pair: pair[1].day, reverse=True)
    alone, brand = len(timelines) == 1, brand_of(timelines)
    site, address = brand.link or brand.name, timelines[0].address if alone else None
    items = [
        {
            "id": _id(timeline, entry, site),
            "title": display.title(entry) if alone else f"{timeline.title}: {display.title(entry)}",
            "link": timeline.address_of(entry.day),
            "published": timeline.dated(entry),
            "updated": timeline.updated(entry),
            "content": render("summary.html", timeline=timeline, entry=entry),
        }
        for timeline, entry in days
    ]
    return render(
        "feed.xml",
        id=address or _urn("/".join(timeline.address or timeline.event for timeline in timelines), site),
        title=joint_title(timelines),
        author=brand.name,
        address=address,
        updated=max((timeline.updated(entry) for timeline, entry in days), default=datetime.fromtimestamp(0, UTC)),
        items=items,
    )


def _id(timeline: Timeline, entry: Entry, site: str | None) -> str:
    """Return an id that stays the same through every revision, and that no other newsroom's feed has."""
    return f"{timeline.address}?day={entry.day}" if timeline.address else _urn(entry_key(entry.event, entry.day), site)


def _urn(key: str, site: str | None) -> str:
    return uuid5(NAMESPACE_URL, f"{site or 'socialtl'}:{key}").urn
