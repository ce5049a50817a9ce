"""Reads text as a file, for the tests."""

import io
import json

from socialtl.errors import BadRecordError
from socialtl.formats.read.reader import read_records
from socialtl.formats.read.results import ReadOptions, Skipped
from socialtl.records import Record, dump_record


def results(content, **options):
    if not isinstance(content, str | bytes):
        content = json.dumps(content, indent=1)
    data = content.encode() if isinstance(content, str) else content
    return list(read_records(io.BytesIO(data), ReadOptions(**options)))


def records(content, **options):
    """The native fields of each record in a file that has no fault."""
    assert faults(content, **options) == []
    return usable(content, **options)


def usable(content, **options):
    return [json.loads(dump_record(found)) for _, found in results(content, **options) if isinstance(found, Record)]


def faults(content, **options):
    return [(place, str(found)) for place, found in results(content, **options) if type(found) is BadRecordError]


def skips(content):
    return [str(found) for _, found in results(content) if isinstance(found, Skipped)]


def column(rows, name):
    return [row.get(name) for row in rows]


def rss(*items, link="https://post.example"):
    body = "".join(f"\n<item>{item}</item>" for item in items)
    return (
        '<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"'
        ' xmlns:media="http://search.yahoo.com/mrss/" xmlns:wp="http://wordpress.org/export/1.2/">'
        f"<channel><title>Harbour Post</title><link>{link}</link>{body}</channel></rss>"
    )


def item(guid="417", title="Dam opens", when="Wed, 13 Mar 2024 12:00:00 GMT", more=""):
    return f'<guid isPermaLink="false">{guid}</guid><title>{title}</title><pubDate>{when}</pubDate>{more}'


def disqus(*posts, thread="<id>cms-7</id><link>http://www.post.example/dam/?utm_source=x</link>"):
    """Each post is its flags and any other elements. The thread comes last, as it may."""
    body = "".join(
        f'<post dsq:id="{number}"><message><![CDATA[<p>Open it.</p><p>Now.</p>]]></message>'
        "<createdAt>2024-03-13T13:00:00Z</createdAt><ipAddress>192.0.2.7</ipAddress>"
        f'<author><name>Ann</name><email>ann@mail.example</email></author><thread dsq:id="9"/>{more}</post>'
        for number, more in enumerate(posts, 1)
    )
    return (
        '<disqus xmlns="http://disqus.com" xmlns:dsq="http://disqus.com/disqus-internals">'
        f'{body}<thread dsq:id="9">{thread}</thread></disqus>'
    )
