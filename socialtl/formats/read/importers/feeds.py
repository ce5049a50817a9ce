"""RSS, Atom and JSON Feed."""

from collections.abc import Iterator
from contextlib import suppress
from html import escape, unescape
from urllib.parse import urljoin

from socialtl.formats.read.importers.values import article_text, body_of, derived_id, line_of, objects_at, text_at
from socialtl.formats.read.linking import address_key
from socialtl.formats.read.results import Alias, Fields, Found, Place, Skipped, attempt
from socialtl.formats.read.xml import Node
from socialtl.lang import genre_of
from socialtl.records import limits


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

    def id_of(self, name: str, link: str | None = None) -> str:
        """Return an item's id. One that is unique only in its feed, such as `417`, gets the feed's site in front."""
        if name.lower().startswith(("http://", "https://", "urn:", "tag:")):
            return name
        site = self._scope or (address_key(link) or "").partition("/")[0] or self._fallback
        self._aliases.append(Alias(name, f"{site}:{name}"))
        return f"{site}:{name}"

    def aliases(self) -> Iterator[tuple[Place, Found]]:
        """Yield the feed's own ids as aliases, since comments may know the items by them."""
        return ((0, alias) for alias in self._aliases)

    def article(self, name: str | None, link: str | None, published: str | None, text: Fields) -> Fields:
        with suppress(ValueError):
            link = link and urljoin(self.home or "", link)
        name = name or link or derived_id(published, text["title"] or text["text"])
        return text | {
            "id": self.id_of(name, link),
            "url": link if address_key(link) else None,
            "published": published,
            "source": self.title,
            "language": self.language,
        }


def rss_feed(channel: Node, name: str) -> Feed:
    home = channel.text("link") or channel.child("atom:link").attribute("href")
    return Feed(home, channel.text("title"), channel.text("language", "dc:language"), name)


def read_rss(root: Node, name: str) -> Iterator[tuple[Place, Found]]:
    channel = root.child("channel")
    feed = rss_feed(channel, name)
    for item in channel.all("item") + root.all("item"):  # RSS 1.0 puts the items beside the channel
        yield item.line, attempt(rss_article, item, feed, item.markup("content:encoded"), item.markup("description"))
    yield from feed.aliases()


def rss_article(item: Node, feed: Feed, body: str | None, summary: str | None) -> Fields:
    guid = item.text("guid") or item.attribute("about")
    is_link = address_key(guid) and item.child("guid").attribute("isPermaLink") != "false"
    link = item.text("link") or (guid if is_link else None)
    text = article_text(line_of(item.markup("title")), body_of(body), body_of(summary))
    return feed.article(guid, link, item.text("pubDate", "dc:date", "atom:published", "atom:updated"), text) | {
        "updated": item.text("atom:updated", "dc:modified"),
        "genre": genre_of((category.element.text for category in item.all("category")), link),
    }


def read_atom(root: Node, name: str) -> Iterator[tuple[Place, Found]]:
    feed = Feed(_alternate(root) or root.text("id"), line_of(_construct(root, "title")), root.language, name)
    for entry in root.all("entry") if root.name == "feed" else [root]:
        yield entry.line, attempt(_atom_article, entry, feed)
    for gone in root.all("at:deleted-entry"):  # RFC 6721, by which a later entry restores it
        if reference := gone.attribute("ref"):
            notice = {"id": feed.id_of(reference), "status": "withheld", "updated": gone.attribute("when")}
            yield gone.line, notice | {"type": "article"}
    yield from feed.aliases()


def _atom_article(entry: Node, feed: Feed) -> Fields:
    link = _alternate(entry)
    title, content, summary = (_construct(entry, name) for name in ("title", "content", "summary"))
    text = article_text(line_of(title), body_of(content), body_of(summary))
    return feed.article(entry.text("id"), link, entry.text("published", "issued", "updated"), text) | {
        "updated": entry.text("updated", "modified"),
        "language": entry.language or feed.language,
        "genre": genre_of((category.attribute("term") for category in entry.all("category")), link),
    }


def _alternate(node: Node) -> str | None:
    links = (link for link in node.all("link") if link.attribute("rel") in (None, "alternate"))
    return next((link.attribute("href") for link in links), None)


def _construct(node: Node, name: str) -> str | None:
    """Return an Atom text construct, as HTML."""
    form = node.child(name).attribute("type") or "text"
    if "html" in form:
        return node.markup(name)
    return escape(node.text(name) or "").replace("\n\n", "<p>") if form.startswith("text") else None


def is_json_feed(value: Fields) -> bool:
    return "jsonfeed.org" in (text_at(value, "version") or "")


def read_json_feed(value: Fields, name: str) -> Iterator[Found]:
    home = text_at(value, "home_page_url") or text_at(value, "feed_url")
    feed = Feed(home, text_at(value, "title"), text_at(value, "language"), name)
    for item in objects_at(value, "items"):
        yield Skipped("a blank id") if "id" in item and not text_at(item, "id") else attempt(_json_article, item, feed)
    yield from (alias for _, alias in feed.aliases())


def _json_article(item: Fields, feed: Feed) -> Fields:
    link, modified, tags = text_at(item, "url"), text_at(item, "date_modified"), item.get("tags")
    body = body_of(text_at(item, "content_html")) or text_at(item, "content_text")
    text = article_text(text_at(item, "title"), body, text_at(item, "summary"))
    return feed.article(text_at(item, "id"), link, text_at(item, "date_published") or modified, text) | {
        "updated": modified,
        "language": text_at(item, "language") or feed.language,
        "genre": genre_of(map(text_at, tags if isinstance(tags, list) else []), link),
    }
