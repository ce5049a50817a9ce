"""Writes timelines as documents for readers and for other programs."""

from socialtl.formats.write.display import link_of, one_line
from socialtl.formats.write.html import render
from socialtl.formats.write.jsonld import live_blog
from socialtl.formats.write.registry import EXPORTS, Export, ExportName
from socialtl.formats.write.timeline import ThreadSpan, Timeline, along, gather
