"""What a table's headings mean: the native names, the usual ones, those of the APIs that are read, and the user's."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields

from socialtl.errors import BadRecordError, UsageError
from socialtl.formats.read.results import DateOrder, Fields, ReadOptions
from socialtl.formats.read.validation import read_time
from socialtl.formats.read.values import article_text, derived_id, line_of, plain_comment_of, plain_of
from socialtl.records import Article, Comment, Decision, Event, Kind
from socialtl.records.control import TARGETS
from socialtl.text.phrases import normalised

_NAMES = [field.name for shape in (Article, Comment, Event, Decision) for field in fields(shape)] + ["html"]
_FIELDS = {"article": {*Article.__slots__, "html"}, "comment": set(Comment.__slots__)}
_NATIVE = {name.replace("_", ""): name for name in _NAMES}

# For each field, its other names, the best first.
_TIMES = {
    "published": "publishedat datepublished publisheddate publishdate publishtime pubdate firstpublicationdate"
    " webpublicationdate publicationdate firstcreated createdat createdate createddate createdutc creationdate created"
    " isodatetime postdategmt commentdategmt postdate commentdate postedat posted datetime timestamp date approvedate"
    " versioncreated time",
    "updated": "updatedat datemodified lastmodified modified updatedate postmodifiedgmt postmodified versioncreated",
}
_OTHER_NAMES: dict[Kind, dict[str, str]] = {
    "article": _TIMES
    | {
        "id": "articleid guid uuid uniqueid uri storyid postid",
        "title": "headline headlinemain headlinetext webtitle posttitle articletitle heading",
        "text": "body bodytext bodyhtml articlebody articletext content contentencoded contenthtml contenttext"
        " postcontent fulltext maintext article story leadparagraph",
        "abstract": "summary description shortdescription standfirst trailtext excerpt postexcerpt snippet",
        "url": "link weburl permalink articleurl",
        "source": "sourcename publisher publication outlet",
        "language": "lang",
        "priority": "urgency",
        "embargoed": "embargo embargoeduntil",
        "status": "pubstatus poststatus",
    },
    "comment": _TIMES
    | {
        "id": "commentid cid guid uuid",
        "text": "comment commentbody commenttext commentcontent textoriginal textdisplay body message content",
        "article_id": "articleurl asseturl storyurl commentpostid postid storyid threadid weburl",
        "parent_id": "commentparent inreplyto",
        "author": "authorname userdisplayname authordisplayname displayname commentauthor username name user",
        "author_id": "userid",
        "upvotes": "likes likecount recommendations recommendationcount numrecommends",
        "downvotes": "dislikes",
        "editors_pick": "editorsselection ishighlighted ispinned isfeatured featured pinned",
        "status": "commentapproved moderationstatus isapproved approved",
        "is_deleted": "isdeleted deleted",
        "is_spam": "isspam spam",
    },
    "control": {},
}
_ONLY_OF_COMMENTS = {"commentid", "commentbody", "commenttext", "commentcontent", "textoriginal", "textdisplay"}
_STATUSES: dict[Kind, dict[str, str]] = {
    "article": {"usable": "publish published", "withheld": "draft private trash future pending"},
    "comment": {
        "approved": "1 true yes visible accepted published",
        "pending": "0 false no premod system_withheld heldforreview",
        "rejected": "spam trash post-trashed blocked",
    },
    "control": {},
}
_ARTICLE_TYPES = ("post", "text", "news", "story", "liveblog")


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", normalised("NFKC", heading[:100])).lower()


def column_name(heading: str) -> str | None:
    """Return the native field that a heading names, in any letter case and spacing."""
    return _NATIVE.get(_key(heading))


def column_map(pairs: Sequence[str]) -> dict[str, str]:
    """Read the user's `FIELD=HEADING` pairs."""
    split = [pair.partition("=") for pair in pairs]
    for pair, (field, _, heading) in zip(pairs, split, strict=True):
        if not column_name(field) or not heading.strip():
            raise UsageError(f"--column {pair}: write a native field and then its heading, as in text=Story")
    return {field: heading for field, _, heading in split}


@dataclass(frozen=True)
class Columns:
    headings: Sequence[str]
    names: list[str | None]  # the field of each
    kind: Kind

    @classmethod
    def of(cls, headings: Sequence[str], options: ReadOptions) -> "Columns":
        keys = [_key(heading) for heading in headings]
        given = {_key(heading): column_name(field) for field, heading in options.columns.items()}
        taken = {given[key] for key in keys if key in given}
        names = [given.get(key) or (None if _NATIVE.get(key) in taken else _NATIVE.get(key)) for key in keys]
        kind = _kind_of(keys, names, options)
        if kind in _FIELDS and "action" not in names:  # `comment` and `article` are also a decision's targets
            own = set(_NAMES) - set(TARGETS) | {"author"} if "type" in names and "id" in names else _FIELDS[kind]
            names = [name if name in own else None for name in names]
        places = {key: place for place, key in reversed(list(enumerate(keys)))}
        for field, others in _OTHER_NAMES[kind].items():
            nested = (prefix + other for other in (field, *others.split()) for prefix in ("", "fields"))  # fields.body
            free = (places[other] for other in nested if other in places and not names[places[other]])
            if field not in names and (place := next(free, None)) is not None:
                names[place] = field
        return cls(headings, names, kind)

    @property
    def known(self) -> set[str]:
        return set(filter(None, self.names))

    def is_header(self) -> bool:
        known = self.known
        has_prose = not known.isdisjoint({"text", "html", "title", "abstract"})
        return len(known) > 1 and ("id" in known or "action" in known or ("published" in known and has_prose))

    def ignored(self) -> list[str]:
        return [heading.strip() for heading, name in zip(self.headings, self.names, strict=True) if not name]

    def check(self) -> None:
        if repeated := sorted(name for name in self.known if self.names.count(name) > 1):
            raise BadRecordError(f"the header has the column `{repeated[0]}` more than once")

    def borrowed(self) -> dict[str, str]:
        """Return the heading of each field that is not under its native name."""
        pairs = zip(self.headings, self.names, strict=True)
        return {name: _key(heading) for heading, name in pairs if name and column_name(heading) != name}


def _kind_of(keys: list[str], names: list[str | None], options: ReadOptions) -> Kind:
    if options.kind == "control" or "action" in names:
        return "control" if options.kind == "control" or "published" not in names else options.kind
    has_title = "title" in names or not set(_OTHER_NAMES["article"]["title"].split()).isdisjoint(keys)
    by_name = "article_id" in names or "parent_id" in names or ("comment" in keys and "text" not in names)
    if not _ONLY_OF_COMMENTS.isdisjoint(keys) or (by_name and not has_title):
        return "comment"
    return "article" if has_title and options.is_guess else options.kind


def as_native(row: Fields, kind: Kind, borrowed: Mapping[str, str]) -> Fields:
    """Return a row with the values that its source's columns stand for."""
    row = dict(row)
    if kind == "article" and str(row.get("type")).lower() in _ARTICLE_TYPES:
        del row["type"]
    status = str(row.get("status")).lower()
    if native := next((native for native, others in _STATUSES[kind].items() if status in others.split()), None):
        row["status"] = native
    for flag, native in (("is_spam", "rejected"), ("is_deleted", "deleted")):
        if str(row.pop(flag, "0")).lower() not in ("0", "false", "no", "f"):
            row["status"] = native
    for name in ("published", "updated"):
        if borrowed.get(name, "").endswith(("gmt", "utc")) and re.fullmatch(r"[\d-]{10}.[\d:]{8}", row.get(name, "")):
            row[name] += "Z"
    if kind == "comment" and "text" in borrowed:
        row["text"] = plain_comment_of(row.get("text"), row.get("status"))
    elif kind == "article" and not borrowed.keys().isdisjoint(("text", "abstract")) and "html" not in row:
        body = plain_of(row.get("text"), row.get("status")) if "text" in borrowed else row.get("text")
        row = article_text(row.get("title"), body, line_of(row.get("abstract"))) | {
            name: value for name, value in row.items() if name not in ("text", "abstract")
        }
    return row


def id_for(row: Fields, kind: Kind, order: DateOrder | None) -> str:
    """Return an id for a row that has none. It stays the same when the table is sorted, or is saved another way."""
    if kind == "article" and row.get("url"):
        return str(row["url"])
    time = row.get("published")
    with suppress(ValueError):
        time = read_time(time or "", order)
    parts = (
        time,
        *map(row.get, ("article_id", "author", "source")),
        row.get("title") or row.get("text") or row.get("html"),
    )
    return derived_id(*(" ".join(normalised("NFKC", str(part or "")).split()) for part in parts))
