"""schema.org LiveBlogPosting, as JSON-LD."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import orjson

from socialtl.formats.write import display
from socialtl.formats.write.timeline import Timeline
from socialtl.records import Entry
from socialtl.records.times import format_moment


def to_jsonld(timelines: Sequence[Timeline]) -> str:
    blogs = [live_blog(timeline, timeline.entries) for timeline in timelines]
    document = orjson.dumps(blogs[0] if len(blogs) == 1 else blogs, option=orjson.OPT_APPEND_NEWLINE).decode()
    return document.replace("<", "\\u003c")  # it will be pasted into a script element


def live_blog(timeline: Timeline, shown: Sequence[Entry]) -> dict[str, Any]:
    """Return the whole timeline's coverage, with an update for each entry that is shown."""
    return _node(
        "LiveBlogPosting",
        headline=timeline.title,
        url=timeline.address,
        coverageStartTime=format_moment(timeline.start_of(timeline.entries[0].day)),
        coverageEndTime=format_moment(timeline.start_of(timeline.entries[-1].day + timedelta(1))),
        liveBlogUpdate=[_update(timeline, entry) for entry in shown],
    ) | {"@context": "https://schema.org"}


def _update(timeline: Timeline, entry: Entry) -> dict[str, Any]:
    articles = {sentence.article_id: sentence for sentence in entry.sentences}.values()
    note = [f"[Editor’s note: {display.one_line(entry.note)}]"] if entry.note else []
    return _node(
        "BlogPosting",
        headline=display.title(entry),
        url=timeline.address_of(entry.day),
        creditText=display.desk_credit(entry),
        articleBody=" ".join([*note, *map(display.wording, entry.sentences)]),
        datePublished=timeline.start_of(entry.day).astimezone(timeline.zone).isoformat(),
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


def _node(kind: str, **properties: Any) -> dict[str, Any]:
    return {"@type": kind} | {name: value for name, value in properties.items() if value}
