"""Replies of Coral's GraphQL API, and of its forerunner, Talk 4."""

from collections.abc import Iterator

from socialtl.formats.read.results import Alias, Fields, Found, attempt
from socialtl.formats.read.values import comment_of, dig, is_true, objects_at, scoped, text_at, threaded

ID_SCOPE = "coral"

_STORIES = ("story", "stream", "asset")
_LISTS = ("comments", "featuredComments", "replies", "allChildComments")
_STATUSES = {"NONE": "approved", "APPROVED": "approved", "ACCEPTED": "approved", "REJECTED": "rejected"}
_VOTES = {"Like": "upvotes", "Respect": "upvotes", "Upvote": "upvotes", "Downvote": "downvotes"}


def is_coral(value: Fields) -> bool:
    data = value.get("data")
    has_comments = isinstance(data, dict) and any(name in data for name in (*_STORIES, "comments", "comment"))
    return has_comments and "id" not in value


def read_coral(value: Fields) -> Iterator[Found]:
    data = value["data"]
    story: Fields = next((data[name] for name in _STORIES if isinstance(data.get(name), dict)), {})
    alone = [data["comment"]] if isinstance(data.get("comment"), dict) else []
    seen = set()
    for item, parent in threaded(_listed(story) + _listed(data) + alone, _listed):
        if (name := text_at(item, "id")) and name in seen:  # a featured comment is in two lists
            continue
        seen.add(name)
        page = item.get("story") or item.get("asset") or story
        if (address := text_at(page, "url")) and (page_id := text_at(page, "id")):
            yield Alias(address, page_id)
        yield attempt(_comment, item, parent, address or text_at(page, "id"))


def _listed(holder: Fields) -> list[Fields]:
    items: list[Fields] = []
    for name in _LISTS:
        edges = [edge["node"] for edge in objects_at(holder, name, "edges") if isinstance(edge.get("node"), dict)]
        items += objects_at(holder, name, "nodes") or edges
    return items


def status_of(item: Fields) -> str | None:
    if is_true(item.get("deleted")) or item.get("deleted_at"):
        return "deleted"
    code = text_at(item, "status")
    return code and _STATUSES.get(code, "pending")


def _comment(item: Fields, parent: Fields | None, article: str | None) -> Fields:
    status = status_of(item)
    tags = [text_at(tag, "code") or text_at(tag, "tag", "name") for tag in objects_at(item, "tags")]
    author = item.get("author") or item.get("user")
    is_talk = "created_at" in item  # where `body` is plain text
    return {
        "type": "comment",
        "id": scoped(ID_SCOPE, text_at(item, "id")),
        "parent_id": scoped(ID_SCOPE, text_at(item, "parent", "id") or text_at(parent, "id")),
        "article_id": article,
        "published": text_at(item, "createdAt") or text_at(item, "created_at"),
        "text": text_at(item, "body") if is_talk else comment_of(text_at(item, "body"), status),
        "author": text_at(author, "username"),
        "author_id": scoped(ID_SCOPE, text_at(author, "id")),
        "upvotes": dig(item, "actionCounts", "reaction", "total"),
        "editors_pick": "FEATURED" in tags,
        "status": status,
    } | {
        _VOTES[action]: summary.get("count")
        for summary in objects_at(item, "action_summaries")
        if (action := (text_at(summary, "__typename") or "").removesuffix("ActionSummary")) in _VOTES
    }
