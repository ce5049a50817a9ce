"""One HTML file that needs nothing else, not even a script."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from socialtl.formats.exports.jsonld import live_blog
from socialtl.formats.exports.templating import render
from socialtl.formats.exports.timeline import Strand, Timeline, joint_title


@dataclass(frozen=True)
class FileLinks:
    """Links within the file. The style sheet hides what lies outside a thread or recap that is the link's target."""

    prefix: str

    def day(self, day: date) -> str:
        return f"#{self.prefix}day-{day}"

    def thread(self, strand: Strand) -> str | None:
        return f"#{self.prefix}thread-{strand.number}" if len(strand.days) > 1 else None


def to_html(timelines: Sequence[Timeline]) -> str:
    stories = [
        (timeline, FileLinks(f"s{number}-" if number else ""), live_blog(timeline, timeline.entries))
        for number, timeline in enumerate(timelines)
    ]
    return render("file.html", title=joint_title(timelines), stories=stories)
