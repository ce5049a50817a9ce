"""RSS, Atom and JSON Feed."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from html import escape, unescape
from urllib.parse import urljoin

from socialtl.formats.read.linking import address_key
from socialtl.formats.read.live_blogs import posts_in
from socialtl.formats.read.results import Alias, Fields, Found, Listed, Place, Skipped, attempt
from socialtl.formats.read.values import (
    article_text,
    body_of,
    derived_id,
    from_base64,
    line_of,
    objects_at,
    plain_of,
    text_at,
)
from socialtl.formats.read.xml import Node
from socialtl.lang import genre_of
from socialtl.records import limits
from socialtl.records.times import instant_of, parse_moment
from socialtl.text.html import has_markup

_PLACEHOLDERS = ("none", "None", "null", "undefined")
_DATES = (
    "pubDate",
    "dc:date",
    "dc:issued",
    "dc:created",
    "dc:available",
    "atom:published",
    "atom:updated",
    "dc:modified",
)
_SUMMARIES = ("description", "dc:description", "dc:abstract", "atom:summary", "media:description")


class Feed:
    """What a feed's items have in common."""

    def __init__(self, home: str | None, title: str | None, language: str | None, fallback: str) -> None:
        # Every item repeats these. Cut here, they are still too long for a record, but cost no more than that.
        home, title, language = (text and text[: 2 * limits.LINE_CHARACTERS] for text in (home, title, language))
        self.home = home
        self.title = title and unescape(title)
        self.language = language and language.replace("_", "-")
        self._scope = address_key(home) or home or self.title
        self._fallback = fallback
        self._aliases: list[Alias] = []
        self._shared: set[str | None] = set(_PLACEHOLDERS)

    def id_of(self, name: str, link: str | None = None) -> str:
        """Return an item's id. One that is unique only in its feed, such as `417`, gets the feed's site in front."""
        if name.lower().startswith(("http://", "https://", "urn:", "tag:")):
            return name
        site = self._scope or (address_key(link) or "").partition("/")[0] or self._fallback
        self._aliases.append(Alias(name, f"{site}:{name}"))
        return f"{site}:{name}"

    def note_shared_ids(self, items: Iterable[tuple[str | None, str | None, str | None]]) -> None:
        """Given each item's id, link and title, find the ids that different items have, and that so name none."""
        firsts: dict[str | None, tuple[str | None, str | None]] = {}
        for name, link, title in items:
            first_link, first_title = firsts.setdefault(name, (link, title))
            if link != first_link and (title != first_title or not title):
                self._shared.add(name)

    def aliases(self) -> Iterator[tuple[Place, Found]]:
        """Yield the feed's own ids as aliases, since comments may know the items by them."""
        return ((0, alias) for alias in self._aliases)

    def article(self, name: str | None, link: str | None, published: str | None, text: Fields) -> Fields:
        with suppress(ValueError):
            link = link and urljoin(self.home or "", link)
        name = (None if name in self._shared else name) or link or derived_id(published, text["title"] or text["text"])
        return text | {
            "id": self.id_of(name, link),
            "url": link if address_key(link) else None,
            "published": published,
            "source": text.get("source") or self.title,
            "language": self.language,
        }


def rss_feed(channel: Node, name: str) -> Feed:
    home = channel.text("link") or channel.child("atom:link").attribute("href")
    return Feed(home, channel.text("title"), channel.text("language", "dc:language"), name)


def read_rss(root: Node, name: str) -> Iterator[tuple[Place, Found]]:
    channel = root.child("channel")
    feed = rss_feed(channel, name)
    items = channel.all("item") + root.all("item")  # RSS 1.0 puts the items beside the channel
    feed.note_shared_ids((item.text("guid"), item.text("link"), item.text("title")) for item in items)
    built = _built(channel.text("lastBuildDate"), *(item.text("pubDate") for item in items))
    for item in items:
        body = item.markup("content:encoded", "atom:content")
        found = attempt(rss_article, item, feed, body, item.markup(*_SUMMARIES))
        if built and body and isinstance(found, dict):
            yield item.line, Listed(found["id"], built)
        yield item.line, found
    yield from feed.aliases()


def _built(*times: str | None) -> datetime | None:
    """Return the latest of the times that can be read."""
    read = []
    for time in filter(None, times):
        with suppress(ValueError):
            read.append(instant_of(parse_moment(time), UTC))
    return max(read, default=None)


def rss_article(item: Node, feed: Feed, body: str | None, summary: str | None) -> Fields:
    guid = item.text("guid") or item.attribute("about")
    is_link = address_key(guid) and item.child("guid").attribute("isPermaLink") != "false"
    link = item.child("link").resolved(item.text("link")) or (guid if is_link else None)
    title = item.markup("title", "dc:title", "media:title")
    return feed.article(guid, link, item.text(*_DATES), _text(title, body, summary, item.text("source"))) | {
        "updated": item.text("atom:updated", "dc:modified"),
        "genre": genre_of((category.element.text for category in item.all("category")), link),
    }


def _text(title: str | None, body: str | None, summary: str | None, outlet: str | None) -> Fields:
    """Return an item's words. An aggregator names the `outlet` that they are from, and adds that name to them."""
    rest, posts = posts_in(body or summary)
    title, body, summary = line_of(title), body_of(rest if body else None), body_of(summary if body else rest)
    if title and outlet:
        title = re.sub(rf" [-–—|] {re.escape(outlet[:200])}$", "", title)
        summary = None if summary and summary.startswith(f"{title} {outlet}") else summary
    return article_text(title, body, summary) | {"source": outlet, "posts": posts}


def read_atom(root: Node, name: str) -> Iterator[tuple[Place, Found]]:
    feed = Feed(_alternate(root) or root.text("id"), line_of(_construct(root, "title")), root.language, name)
    entries = root.all("entry") if root.name == "feed" else [root]
    feed.note_shared_ids((entry.text("id"), _alternate(entry), entry.text("title")) for entry in entries)
    for entry in entries:
        yield entry.line, attempt(_atom_article, entry, feed)
    for gone in root.all("at:deleted-entry"):  # RFC 6721, by which a later entry restores it
        if reference := gone.attribute("ref"):
            notice = {"id": feed.id_of(reference), "status": "withheld", "updated": gone.attribute("when")}
            yield gone.line, notice | {"type": "article"}
    yield from feed.aliases()


def _atom_article(entry: Node, feed: Feed) -> Fields:
    link = _alternate(entry)
    title, content, summary = (_construct(entry, name) for name in ("title", "content", "summary"))
    summary = summary or entry.markup(*_SUMMARIES) or entry.child("media:group").markup("description")
    text = _text(title, content, summary, line_of(_construct(entry.child("source"), "title")))
    return feed.article(
        entry.text("id"), link, entry.text("published", "issued", *_DATES, "updated", "modified"), text
    ) | {
        "updated": entry.text("updated", "modified"),
        "language": entry.language or feed.language,
        "genre": genre_of((category.attribute("term") for category in entry.all("category")), link),
    }


def _alternate(node: Node) -> str | None:
    links = (link for link in node.all("link") if link.attribute("rel") in (None, "alternate"))
    return next((link.resolved(link.attribute("href")) for link in links), None)


def _construct(node: Node, name: str) -> str | None:
    """Return an Atom text construct, as HTML."""
    form = node.child(name).attribute("type") or "text"
    if node.child(name).attribute("mode") == "base64":
        return from_base64(node.text(name))
    if "html" in form or has_markup(node.text(name) or ""):
        return node.markup(name)
    return escape(node.text(name) or "").replace("\n\n", "<p>") if form.startswith("text") else None


def is_json_feed(value: Fields) -> bool:
    return "jsonfeed.org" in (text_at(value, "version") or "")


def read_json_feed(value: Fields, name: str) -> Iterator[Found]:
    home = text_at(value, "home_page_url") or text_at(value, "feed_url")
    feed = Feed(home, text_at(value, "title"), text_at(value, "language"), name)
    items = objects_at(value, "items")
    feed.note_shared_ids((text_at(item, "id"), text_at(item, "url"), text_at(item, "title")) for item in items)
    for item in items:
        yield Skipped("a blank id") if "id" in item and not text_at(item, "id") else attempt(_json_article, item, feed)
    yield from (alias for _, alias in feed.aliases())


def _json_article(item: Fields, feed: Feed) -> Fields:
    link, modified, tags = text_at(item, "url"), text_at(item, "date_modified"), item.get("tags")
    rest, posts = posts_in(text_at(item, "content_html"))
    body = body_of(rest) or (None if posts else plain_of(text_at(item, "content_text")))
    text = article_text(text_at(item, "title"), body, None if posts else plain_of(text_at(item, "summary"))) | {
        "posts": posts
    }
    return feed.article(text_at(item, "id"), link, text_at(item, "date_published") or modified, text) | {
        "updated": modified,
        "language": text_at(item, "language") or feed.language,
        "genre": genre_of(map(text_at, tags if isinstance(tags, list) else []), link),
    }
