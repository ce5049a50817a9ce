"""Every export by name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from socialtl.formats.exports.atom import to_atom
from socialtl.formats.exports.html import to_html
from socialtl.formats.exports.jsonld import to_jsonld
from socialtl.formats.exports.markdown import to_markdown
from socialtl.formats.exports.timeline import Timeline
from socialtl.formats.exports.timelinejs import to_timelinejs


@dataclass(frozen=True)
class Export:
    label: str
    file_name: str
    media_type: str
    write: Callable[[Sequence[Timeline]], str]


EXPORTS = {
    "atom": Export("Atom feed", "feed.atom", "application/atom+xml", to_atom),
    "html": Export("HTML file", "timeline.html", "text/html", to_html),
    "markdown": Export("Markdown", "timeline.md", "text/markdown", to_markdown),
    "timelinejs": Export("TimelineJS", "timelinejs.json", "application/json", to_timelinejs),
    "jsonld": Export("JSON-LD", "timeline.jsonld", "application/ld+json", to_jsonld),
}
