"""schema.org LiveBlogPosting, as JSON-LD."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any

import orjson

from socialtl.formats.write import display
from socialtl.formats.write.timeline import Timeline
from socialtl.records import Entry
from socialtl.records.times import format_moment


def to_jsonld(timelines: Sequence[Timeline]) -> str:
    blogs = list(map(whole_blog, timelines))
    return f"{blogs[0] if len(blogs) == 1 else '[' + ','.join(blogs) + ']'}\n"


def whole_blog(timeline: Timeline) -> str:
    updates = (blog_update(timeline, entry, timeline.address) for entry in timeline.entries)
    return live_blog(timeline, updates, timeline.address)


def live_blog(timeline: Timeline, updates: Iterable[bytes], address: str | None) -> str:
    """Return the whole timeline's coverage, with these updates. It is fit to be pasted into a script element."""
    blog = _node(
        "LiveBlogPosting",
        headline=timeline.title,
        url=address,
        coverageStartTime=format_moment(timeline.start_of(timeline.entries[0].day)),
        coverageEndTime=format_moment(timeline.start_of(timeline.entries[-1].day + timedelta(1))),
        liveBlogUpdate=list(map(orjson.Fragment, updates)),
    )
    return orjson.dumps(blog | {"@context": "https://schema.org"}).replace(b"<", b"\\u003c").decode()


def blog_update(timeline: Timeline, entry: Entry, address: str | None) -> bytes:
    articles = {sentence.article_id: sentence for sentence in entry.sentences}.values()
    note = [f"[Editor’s note: {display.one_line(entry.note)}]"] if entry.note else []
    update = _node(
        "BlogPosting",
        headline=display.title(entry),
        url=address and display.day_address(address, entry.day),
        creditText=display.desk_credit(entry),
        articleBody=" ".join([*note, *map(display.wording, entry.sentences)]),
        datePublished=timeline.dated(entry).astimezone(timeline.zone).isoformat(),
        dateModified=format_moment(timeline.updated(entry)),
        correction=[display.one_line(article.correction) for article in articles if article.correction],
        citation=[
            _node(
                "NewsArticle",
                headline=display.one_line(article.title or ""),
                url=display.link_of(article.url),
                publisher=_node("Organization", name=name) if (name := display.publisher(article)) else None,
            )
            for article in articles
        ],
        comment=[
            _node("Comment", text=display.one_line(comment.text), author=_node("Person", name=display.byline(comment)))
            for comment in entry.comments
        ],
    )
    return orjson.dumps(update)


def _node(kind: str, **properties: Any) -> dict[str, Any]:
    return {"@type": kind} | {name: value for name, value in properties.items() if value}
