"""The New York Times's Article Search, Archive and Community APIs."""

from collections.abc import Iterator

from socialtl.formats.read import values
from socialtl.formats.read.results import Fields, Found, Skipped, attempt
from socialtl.formats.read.values import derived_id, dig, objects_at, scoped, text_at
from socialtl.lang import genre_of

_STATUSES = {"approved": "approved", "rejected": "rejected", "deleted": "deleted"}
_GENRE_FIELDS = ("type_of_material", "section_name", "news_desk", "document_type")


def is_nyt_article(value: Fields) -> bool:
    return "web_url" in value and "pub_date" in value


def read_nyt_article(item: Fields) -> Iterator[Found]:
    if (kind := text_at(item, "document_type")) in ("multimedia", "audio", "audiocontainer", "topic", "recipe"):
        yield Skipped(f"not text ({kind})")
        return
    address, name = text_at(item, "web_url"), text_at(item, "_id") or text_at(item, "uri")
    summary = text_at(item, "abstract") or text_at(item, "snippet")
    yield values.article_text(text_at(item, "headline", "main"), text_at(item, "lead_paragraph"), summary) | {
        "id": name if name and name.startswith("nyt:") else scoped("nyt", name) or address,
        "url": address,
        "published": text_at(item, "pub_date"),
        "source": text_at(item, "source") or "The New York Times",
        "genre": genre_of((text_at(item, field) for field in _GENRE_FIELDS), address),
    }


def is_nyt_community(value: Fields) -> bool:
    return isinstance(dig(value, "results", "comments"), list)


def read_nyt_community(value: Fields) -> Iterator[Found]:
    for item, parent in values.threaded(objects_at(value, "results", "comments"), _replies):
        yield attempt(_comment, item, parent)


def _replies(item: Fields) -> list[Fields]:
    return objects_at(item, "replies") or objects_at(item, "replies", "comments")


def _id_of(item: Fields) -> str | None:
    """Return a comment's id, or make one up: version 2 has no ids, and its `commentSequence` repeats."""
    made_up = derived_id(text_at(item, "approveDate"), text_at(item, "display_name"), text_at(item, "commentSequence"))
    return scoped("nyt", text_at(item, "commentID") or made_up)


def _comment(item: Fields, parent: Fields | None) -> Fields:
    status = _STATUSES.get((text_at(item, "status") or "").lower(), "pending")
    user, address = text_at(item, "userID"), text_at(item, "asset", "assetURL")
    return {
        "type": "comment",
        "id": _id_of(item),
        "parent_id": scoped("nyt", text_at(item, "parentID")) or (parent and _id_of(parent)),
        "article_id": address or text_at(parent, "asset", "assetURL") or text_at(item, "articleURL"),
        "published": text_at(item, "createDate") or text_at(item, "approveDate"),
        "updated": text_at(item, "updateDate"),
        "text": values.comment_of((text_at(item, "commentBody") or "").replace("\n", "<br>"), status),
        "author": text_at(item, "userDisplayName") or text_at(item, "display_name"),
        "author_id": scoped("nyt", user) if user != "0" else None,
        "upvotes": item.get("recommendations", item.get("recommendationCount")),
        "editors_pick": values.is_true(item.get("editorsSelection")),
        "status": status,
    }
