"""Every export by name. List a new one here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from socialtl.formats.write.atom import to_atom
from socialtl.formats.write.html import to_html
from socialtl.formats.write.jsonld import to_jsonld
from socialtl.formats.write.markdown import to_markdown
from socialtl.formats.write.timeline import Timeline
from socialtl.formats.write.timelinejs import to_timelinejs

ExportName = Literal["markdown", "html", "atom", "timelinejs", "jsonld"]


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
