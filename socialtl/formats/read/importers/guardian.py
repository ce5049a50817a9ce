"""The Guardian's Content API and Discussion API."""

from collections.abc import Iterator

from socialtl.formats.read import values
from socialtl.formats.read.live_blogs import post_text, posts_in
from socialtl.formats.read.results import Fields, Found, Skipped, attempt
from socialtl.formats.read.values import body_of, dig, is_true, objects_at, scoped, text_at
from socialtl.lang import genre_of


def is_guardian_item(value: Fields) -> bool:
    return "webPublicationDate" in value or "webTitle" in value


def read_guardian_item(value: Fields) -> Iterator[Found]:
    yield attempt(_article, value)


def _article(item: Fields) -> Fields | Skipped:
    if (kind := text_at(item, "type")) not in (None, "article", "liveblog"):
        return Skipped(f"not text ({kind:.20})")
    status = "withheld" if is_true(item.get("isExpired")) or is_true(item.get("isGone")) else None
    fields = item.get("fields")
    html, posts = text_at(fields, "body"), _blocks(item) if kind == "liveblog" else []
    html, posts = (None, posts) if posts else posts_in(html)
    body = body_of(html, status) or (None if posts else text_at(fields, "bodyText"))
    summary = values.line_of(text_at(fields, "standfirst") or text_at(fields, "trailText"))
    tones = [tag for tag in (text_at(tag, "id") for tag in objects_at(item, "tags")) if tag and tag.startswith("tone/")]
    paid = "sponsored" if is_true(item.get("isHosted")) else None
    text = values.article_text(text_at(fields, "headline") or text_at(item, "webTitle"), body, summary)
    return (
        text
        | ({"text": body, "abstract": summary, "posts": posts} if posts else {})
        | {
            "id": text_at(item, "id"),
            "url": text_at(item, "webUrl"),
            "published": text_at(fields, "firstPublicationDate") or text_at(item, "webPublicationDate"),
            "updated": text_at(fields, "lastModified"),
            "source": "The Guardian",
            "language": text_at(fields, "lang"),
            "genre": genre_of([*tones, text_at(item, "sectionId"), paid]),
            "status": status,
        }
    )


def _blocks(item: Fields) -> list[Fields]:
    asked = dig(item, "blocks", "requestedBodyBlocks")  # as with show-blocks=body:latest
    listed = [block for name in (asked if isinstance(asked, dict) else ()) for block in objects_at(asked, name)]
    return [_post(block) for block in objects_at(item, "blocks", "body") + listed if text_at(block, "id")]


def _post(block: Fields) -> Fields:
    status = "withheld" if block.get("published") is False else None
    return {
        "id": text_at(block, "id"),
        "anchor": f"block-{block['id']}",
        "published": text_at(block, "firstPublishedDate")
        or text_at(block, "publishedDate")
        or text_at(block, "createdDate"),
        "updated": text_at(block, "lastModifiedDate"),
        "title": None if status else text_at(block, "title"),
        "text": None if status else post_text(text_at(block, "bodyHtml")),
        "status": status,
    }


def is_guardian_discussion(value: Fields) -> bool:
    return isinstance(dig(value, "discussion", "comments"), list)


def read_guardian_discussion(value: Fields) -> Iterator[Found]:
    address = text_at(value, "discussion", "webUrl")
    top = objects_at(value, "discussion", "comments")
    for item, _ in values.threaded(top, lambda item: objects_at(item, "responses")):
        yield attempt(_comment, item, address)


def _comment(item: Fields, address: str | None) -> Fields:
    status = "approved" if item.get("status") == "visible" else "rejected"
    return {
        "type": "comment",
        "id": scoped("guardian", text_at(item, "id")),
        "parent_id": scoped("guardian", text_at(item, "responseTo", "commentId")),
        "article_id": address,
        "published": text_at(item, "isoDateTime"),
        "text": values.comment_of(text_at(item, "body"), status),
        "author": text_at(item, "userProfile", "displayName"),
        "author_id": scoped("guardian", text_at(item, "userProfile", "userId")),
        "upvotes": item.get("numRecommends"),
        "editors_pick": is_true(item.get("isHighlighted")),
        "status": status,
    }
