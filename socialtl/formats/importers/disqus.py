"""A Disqus export."""

from collections.abc import Iterator

from socialtl.formats.importers.elements import Node
from socialtl.formats.importers.values import attempt, comment_of, scoped
from socialtl.formats.reading import Alias, Fields, Found, Place


def read_disqus(root: Node) -> Iterator[tuple[Place, Found]]:
    threads = {thread.attribute("id"): thread for thread in root.all("thread")}
    for thread in threads.values():
        if (link := thread.text("link")) and (name := thread.text("id")):
            yield thread.line, Alias(link, name.rpartition(" ")[2])  # the WordPress plug-in writes "number guid"
    for post in root.all("post"):
        reference = post.child("thread")
        yield post.line, attempt(_comment, post, threads.get(reference.attribute("id"), reference))


def _comment(post: Node, thread: Node) -> Fields:
    if (post.text("isDeleted") or "").lower() == "true":
        status = "deleted"
    elif _is_set(post, "isSpam"):
        status = "rejected"
    elif (
        _is_set(post, "isDeleted") or _is_set(thread, "isDeleted") or (post.text("isApproved") or "").lower() == "false"
    ):
        status = "pending"
    else:
        status = "approved"
    author = post.child("author")
    return {
        "type": "comment",
        "id": scoped("disqus", post.attribute("id")),
        "parent_id": scoped("disqus", post.child("parent").attribute("id")),
        "article_id": thread.text("link", "id"),
        "published": post.text("createdAt"),
        "text": comment_of(post.markup("message"), status),
        "author": author.text("name"),
        "author_id": scoped("disqus", author.text("username")),
        "status": status,
    }


def _is_set(node: Node, flag: str) -> bool:
    return (node.text(flag) or "false").lower() not in ("false", "0")
