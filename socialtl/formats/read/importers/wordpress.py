"""A WordPress export (WXR): posts with their comments."""

from collections.abc import Iterator
from itertools import filterfalse

from socialtl.formats.read.importers.feeds import Feed, rss_article, rss_feed
from socialtl.formats.read.results import Alias, Fields, Found, Place, Skipped, attempt
from socialtl.formats.read.values import body_of, comment_of, derived_id, line_of, scoped
from socialtl.formats.read.xml import Node
from socialtl.records import limits

_POST_TYPES = (None, "post", "article", "news", "story")
_STATUSES = {"1": "approved", "spam": "rejected", "trash": "rejected", "post-trashed": "rejected"}


def is_wordpress(root: Node) -> bool:
    channel = root.child("channel")
    first = channel.child("item")
    return channel.has("wp:wxr_version") or any(map(first.has, ("wp:post_id", "wp:status", "wp:comment")))


def read_wordpress(root: Node, name: str) -> Iterator[tuple[Place, Found]]:
    channel = root.child("channel")
    feed = rss_feed(channel, name)
    for item in channel.all("item"):
        if (kind := item.text("wp:post_type")) not in _POST_TYPES:
            yield item.line, Skipped(f"not a post ({kind:.20})")
            continue
        # The guid is the id that the site's RSS feed gives too, so that an export and the feed agree.
        key = item.text("guid", "link", "wp:post_id") or derived_id(item.text("title"), item.text("wp:post_date"))
        post_id = feed.id_of(key, item.text("link"))[: limits.ID_CHARACTERS + 1]  # each comment repeats it
        if number := item.text("wp:post_id"):
            yield item.line, Alias(number, post_id)
        public = item.text("wp:status") in (None, "publish") and not item.text("wp:post_password")
        if public:
            yield item.line, attempt(_post, item, post_id, feed)
        elif _is_unpublished(item):  # a takedown would hide it when the site's feed brings it later
            yield item.line, Skipped("not yet published")
        else:
            modified = _time(item, "wp:post_modified")
            yield item.line, {"type": "article", "id": post_id, "status": "withheld", "updated": modified}
        for comment in filterfalse(_is_entry, item.all("wp:comment")):
            yield comment.line, attempt(_comment, comment, post_id, public)


def _post(item: Node, post_id: str, feed: Feed) -> Fields:
    content = (item.markup("content:encoded") or "").replace("\n\n", "<p>")
    fields = rss_article(item, feed, content, item.markup("excerpt:encoded"))
    return fields | {
        "id": post_id,
        "posts": fields["posts"] + _entries(item),
        "published": _in_utc(item, "wp:post_date") or _real(item.text("pubDate")) or _time(item, "wp:post_date"),
        "updated": _time(item, "wp:post_modified"),
        "status": "usable" if fields["text"] or fields["title"] else None,
    }


def _is_unpublished(item: Node) -> bool:
    """Return whether the post has never been public. WordPress sets its time in GMT when it is first published."""
    status, has_time = item.text("wp:status"), _in_utc(item, "wp:post_date") or _real(item.text("pubDate"))
    return status == "future" or (status in ("draft", "pending", "auto-draft") and not has_time)


def _is_entry(comment: Node) -> bool:
    return comment.text("comment_type") == "liveblog"


def _entries(item: Node) -> list[Fields]:
    """Return the Liveblog plug-in's entries. It edits one by adding another that replaces it, or an empty one."""
    posts: dict[str | None, Fields] = {}  # by the id of each entry, and of each of its edits
    for entry in sorted(filter(_is_entry, item.all("wp:comment")), key=lambda one: _time(one, "comment_date") or ""):
        meta = {one.text("meta_key"): one.text("meta_value") for one in entry.all("commentmeta")}
        name, time = entry.text("comment_id"), _time(entry, "comment_date")
        first = meta.get("liveblog_replaces") or name
        post = posts[name] = posts.setdefault(first, {"id": first, "anchor": first, "published": time})
        is_shown = entry.text("comment_approved") in ("1", "liveblog")
        text = body_of((entry.markup("comment_content") or "").replace("\n\n", "<p>")) if is_shown else None
        post |= {"text": text, "updated": time, "status": None if text else "withheld"}
    return list({post["id"]: post for post in posts.values() if post["id"]}.values())


def _comment(comment: Node, post_id: str, public: bool) -> Fields | Skipped:
    if (kind := comment.text("comment_type")) not in (None, "comment"):
        return Skipped(f"not a reader's comment ({kind:.20})")
    status = _STATUSES.get(comment.text("comment_approved") or "", "pending")
    if status == "approved" and not public:
        status = "pending"
    own, parent, user = (_real(comment.text(f"comment_{name}")) for name in ("id", "parent", "user_id"))
    return {
        "type": "comment",
        "id": own and f"{post_id}#comment-{own}",
        "parent_id": parent and f"{post_id}#comment-{parent}",
        "article_id": post_id,
        "published": _time(comment, "comment_date"),
        "text": comment_of((comment.markup("comment_content") or "").replace("\n", "<br>"), status),
        "author": line_of(comment.text("comment_author")),
        "author_id": scoped("wordpress", user and derived_id(user, comment.text("comment_author"))),
        "status": status,
    }


def _real(value: str | None) -> str | None:
    """Return the value, or None for the zeros and the year -0001 that WordPress writes for what is absent."""
    return value if value and value.strip("0-: ") and " -0001 " not in value else None


def _in_utc(node: Node, name: str) -> str | None:
    written = _real(node.text(f"{name}_gmt"))
    return written and f"{written}Z"


def _time(node: Node, name: str) -> str | None:
    return _in_utc(node, name) or _real(node.text(name))
