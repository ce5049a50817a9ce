"""A Disqus export."""

from collections.abc import Iterator
from typing import NamedTuple

from socialtl.formats.read.results import Alias, Fields, Found, Place, attempt
from socialtl.formats.read.values import comment_of, scoped
from socialtl.formats.read.xml import Node


class _Thread(NamedTuple):
    """What a post needs of its thread. It is read once, however many posts it has."""

    article: str | None
    is_deleted: bool

    @classmethod
    def of(cls, node: Node) -> "_Thread":
        return cls(node.text("link", "id"), _is_set(node, "isDeleted"))


def read_disqus(root: Node) -> Iterator[tuple[Place, Found]]:
    threads = {thread.attribute("id"): thread for thread in root.all("thread")}
    for thread in threads.values():
        if (link := thread.text("link")) and (name := thread.text("id")):
            yield thread.line, Alias(link, name.rpartition(" ")[2])  # the WordPress plug-in writes "number guid"
    known = {name: _Thread.of(thread) for name, thread in threads.items()}
    for post in root.all("post"):
        reference = post.child("thread")
        yield post.line, attempt(_comment, post, known.get(reference.attribute("id")) or _Thread.of(reference))


def _comment(post: Node, thread: _Thread) -> Fields:
    if (post.text("isDeleted") or "").lower() == "true":
        status = "deleted"
    elif _is_set(post, "isSpam"):
        status = "rejected"
    elif _is_set(post, "isDeleted") or thread.is_deleted or (post.text("isApproved") or "").lower() == "false":
        status = "pending"
    else:
        status = "approved"
    author = post.child("author")
    return {
        "type": "comment",
        "id": scoped("disqus", post.attribute("id")),
        "parent_id": scoped("disqus", post.child("parent").attribute("id")),
        "article_id": thread.article,
        "published": post.text("createdAt"),
        "text": comment_of(post.markup("message"), status),
        "author": author.text("name"),
        "author_id": scoped("disqus", author.text("username")),
        "status": status,
    }


def _is_set(node: Node, flag: str) -> bool:
    return (node.text(flag) or "false").lower() not in ("false", "0")
