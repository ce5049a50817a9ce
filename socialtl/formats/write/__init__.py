"""Writes timelines as documents for readers and for other programs."""

from socialtl.formats.write.brand import Brand
from socialtl.formats.write.display import day_address, event_path, link_of, one_line
from socialtl.formats.write.html import macro, media_policy, render
from socialtl.formats.write.jsonld import blog_update, live_blog
from socialtl.formats.write.registry import EXPORTS, Export, ExportName
from socialtl.formats.write.timeline import ThreadSpan, Timeline, along, gather
