"""Finds the posts of a live blog, in schema.org's terms or as HTML with time stamps, and makes each an article."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from html import escape
from itertools import takewhile
from typing import Any

from lxml import etree
from lxml.etree import _Element as Element

from socialtl.errors import BadRecordError
from socialtl.formats.read.results import Fields
from socialtl.formats.read.validation import read_time
from socialtl.formats.read.values import body_of, derived_id, line_of, plain_of, text_at
from socialtl.records import limits
from socialtl.records.codec import parse_json
from socialtl.records.fields import lower_case
from socialtl.records.items import HIDING, POST_MARK
from socialtl.records.times import instant_of
from socialtl.text.caches import cached

_INHERITED = ("source", "language", "genre", "events", "embargoed", "priority")
_POST_TIMES = ("dateCreated", "datePublished", "dateModified")  # some sites move `datePublished` with each edit
_FIRST_POST_WITHIN = timedelta(hours=1)
_SIGN = re.compile(r"<time\b|liveBlogUpdate", re.I)
_STAMPS = etree.XPath("//time[@datetime] | //*[@itemprop='datePublished']")
_TIME_OF_DAY = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")
_LIVE = re.compile(r"live-?_?(?:blog|post|update|entry)|^block-[\da-f]{6,}$", re.I)
_NOT_A_POST = re.compile(r"(?<![a-z])(?<!has-)(?:comments?|related|teaser|promo|key-events)(?![a-z])", re.I)
_APART = ("aside", "nav", "blockquote", "figure")
_EDITED = re.compile(r"updated|modified|edited", re.I)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LONGEST_STAMP = 80  # characters, with a byline beside it. In longer text, a time is part of a sentence
_DEEPEST_GRAPH = 4
_LONGEST_CACHED = 10_000
_known_text = cached(2_048)(body_of)


def with_posts(fields: Fields) -> list[Fields]:
    """Return an article's fields and, if it has `posts`, those of an article for each."""
    blog = dict(fields)
    if not (posts := blog.pop("posts", None)) or not (name := text_at(blog, "id")):
        return [blog]
    times = list(filter(None, (_instant(post.get("published")) for post in posts)))
    start = _instant(blog.get("published"))
    blog["live"] = "all" if start and times and min(times) <= start + _FIRST_POST_WITHIN else "latest"
    if lower_case(blog.get("status")) in tuple(HIDING):
        return [blog]
    # A post seldom says when it was edited, so the blog's time tells a newer copy from one that is sent again.
    updated = _instant(blog.get("updated")) or max(times, default=None)
    shared = {field: blog[field] for field in _INHERITED if field in blog} | {"type": "article", "part_of": name}
    shared["version"] = str(int(updated.timestamp())) if updated else None
    page = (text_at(blog, "url") or "").partition("#")[0]

    def article(post: Fields) -> Fields:
        url = post.get("url") or (f"{page}#{post['anchor']}" if page and post.get("anchor") else page)
        own = shared | post | {"id": f"{name}{POST_MARK}{post['id']}", "url": url}
        # A blog's title changes with the news, so an old post is credited to it only for want of anything else.
        has_credit = url or own.get("source") or own.get("title")
        return own if has_credit or not own.get("text") else own | {"title": blog.get("title")}

    return [blog, *map(article, posts)]


def native_parts(value: Any) -> list[Any]:
    """Return a native record or, if its `html` has timed posts, the blog and then each post."""
    if not isinstance(value, dict) or not isinstance(html := value.get("html"), str) or value.get("text"):
        return [value]
    try:
        rest, posts = posts_in(html)
    except BadRecordError:  # the same fault will be met in the whole, where a takedown gets through
        return [value]
    return with_posts(value | {"html": rest, "posts": posts}) if posts else [value]


def _instant(written: object) -> datetime | None:
    with suppress(ValueError):
        return instant_of(read_time(str(written), None), UTC) if written else None
    return None


def post_text(html: str | None) -> str | None:
    """Reduce a post's HTML. Each copy of a blog repeats most of the last one's posts."""
    return _known_text(html) if html and len(html) <= _LONGEST_CACHED else body_of(html)


def posts_in(html: str | None) -> tuple[str | None, list[Fields]]:
    """Return the HTML that lies outside any post, and the posts. Most articles have none."""
    if not html or not _SIGN.search(html) or (root := _tree(html)) is None:
        return html, []
    if (posting := _declared(root)) and (posts := _schema_posts(posting)):
        return None, posts
    if not (posts := _take_timed_posts(root)):
        return html, []
    return _markup(root), posts


def read_page(html: str, name: str) -> Fields:
    """Return the live blog on a web page. The rest of the page is not searched for an article."""
    root = _tree(html) if _SIGN.search(html) else None
    posting = (_declared(root) if root is not None else None) or {}
    if root is None or not (posts := _schema_posts(posting) or _take_timed_posts(root)):
        raise BadRecordError("this is a web page with no live blog on it, not a feed or an export")

    def stated(path: str) -> str | None:
        return str(root.xpath(f"string({path})")).strip() or None

    url = stated("//link[@rel='canonical']/@href") or stated("//meta[@property='og:url']/@content")
    page = {
        "id": url or name or None,
        "url": url,
        "title": stated("//h1") or stated("//title"),
        "source": stated("//meta[@property='og:site_name']/@content"),
        "language": stated("/html/@lang"),
        "published": min((post["published"] for post in posts if post["published"]), default=None),
    }
    return page | {field: value for field, value in schema_blog(posting).items() if value} | {"posts": posts}


def is_schema_blog(value: Fields) -> bool:
    return ("@type" in value or "@graph" in value) and _posting_in(value) is not None


def schema_blog(value: Fields) -> Fields:
    posting = _posting_in(value) or {}
    page = posting.get("mainEntityOfPage")
    url = text_at(posting, "url") or text_at(page) or text_at(page, "@id") or text_at(posting, "@id")
    return {
        "type": "article",
        "id": url,
        "url": url,
        "title": line_of(text_at(posting, "headline") or text_at(posting, "name")),
        "abstract": line_of(text_at(posting, "description")),
        "published": text_at(posting, "datePublished") or text_at(posting, "coverageStartTime"),
        "updated": text_at(posting, "dateModified"),
        "source": text_at(posting, "publisher", "name"),
        "language": text_at(posting, "inLanguage"),
        "posts": _schema_posts(posting),
    }


def _posting_in(value: Any, depth: int = 0) -> Fields | None:
    if isinstance(value, dict) and "LiveBlogPosting" in str(value.get("@type")):
        return value
    inner = [value.get("@graph"), value.get("mainEntity")] if isinstance(value, dict) else value
    if not isinstance(inner, list) or depth == _DEEPEST_GRAPH:
        return None
    return next(filter(None, (_posting_in(one, depth + 1) for one in inner)), None)


def _declared(root: Element) -> Fields | None:
    scripts = (script.text or "" for script in root.iter("script") if "ld+json" in script.get("type", ""))
    return _posting_in([parse_json(script) for script in scripts if "LiveBlogPosting" in script])


def _schema_posts(posting: Fields) -> list[Fields]:
    listed = posting.get("liveBlogUpdate")
    updates = [one for one in (listed if isinstance(listed, list) else [listed]) if isinstance(one, dict)]
    names = [text_at(one, "@id") or text_at(one, "url") or text_at(one, "identifier") for one in updates]
    counts = Counter(names)
    return _merged(
        {
            "id": derived_id(name) if name and counts[name] == 1 and name != posting.get("url") else None,
            "url": text_at(update, "url"),
            "published": next(filter(None, (text_at(update, name) for name in _POST_TIMES)), None),
            "updated": text_at(update, "dateModified"),
            "title": line_of(text_at(update, "headline")),
            "text": plain_of(text_at(update, "articleBody") or text_at(update, "text")),
        }
        for update, name in zip(updates, names, strict=True)
    )


def _merged(posts: Iterator[Fields]) -> list[Fields]:
    """Name a post that has no id by its time. Those that share the time become one, as nothing tells them apart."""
    by_id: dict[str, Fields] = {}
    texts: dict[str, list[str]] = {}
    for post in posts:
        time = _instant(post["published"])
        name = post["id"] or (f"{time:%Y%m%dT%H%M%S}" if time else derived_id(post["text"]))
        by_id.setdefault(name, post | {"id": name})
        texts.setdefault(name, []).append(post["text"] or "")
    return [post | {"text": "\n\n".join(filter(None, dict.fromkeys(texts[name])))} for name, post in by_id.items()]


def _tree(html: str) -> Element | None:
    if len(html) > limits.BLOG_CHARACTERS:
        return None
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True)
    root: Element | None = etree.fromstring(html.encode(errors="replace"), parser)
    return None if parser.error_log.filter_from_fatals() else root  # too deep, and so cut short


def _markup(element: Element) -> str:
    return etree.tostring(element, encoding="unicode", method="html", with_tail=False)


def _take_timed_posts(root: Element) -> list[Fields]:
    """Cut out the posts: each is the largest element with one time stamp, or a bare stamp and what follows it."""
    found: Any = _STAMPS(root)
    stamps = [stamp for stamp in found if _is_stamp(stamp)]
    holding = Counter(element for stamp in stamps for element in (stamp, *stamp.iterancestors()))
    parts = []
    for stamp in stamps:
        own = list(takewhile(lambda element: holding[element] == 1, (stamp, *stamp.iterancestors())))
        marked = [one for one in own if any(_LIVE.search(one.get(key, "")) for key in ("id", "class", "itemprop"))]
        if own and (marked or len(stamps) > 1):
            parts.append((stamp, marked[-1] if len(stamps) == 1 else own[-1], bool(marked)))
    posts = [_timed_post(stamp, holder, holding) for stamp, holder, _ in parts]
    filled = [post for post in posts if post["text"] or post["title"]]
    return _merged(iter(filled)) if len(filled) > 1 or any(is_marked for *_, is_marked in parts) else []


def _time_of(stamp: Element) -> str:
    return (stamp.get("datetime") or stamp.get("content") or "").strip(" “”‘’")  # an editor curls the marks


def _is_stamp(stamp: Element) -> bool:
    """Return whether the element says when a post was published."""
    parent = stamp.getparent()
    if parent is None or not _TIME_OF_DAY.match(_time_of(stamp)):
        return False
    around = "".join(parent.itertext()) if parent.tag in ("p", "span") else ""
    labels = f"{stamp.get('class')} {stamp.get('itemprop')} {parent.get('class')} {stamp.text} {around}"
    if _EDITED.search(labels) and "published" not in labels.lower().partition("updated")[0]:
        return False
    if len(around) > _LONGEST_STAMP and (parent.text or "").strip():
        return False
    names = (f"{one.get('class')} {one.get('id')}" for one in stamp.iterancestors("div", "section", "ol", "ul", "li"))
    return next(stamp.iterancestors(*_APART), None) is None and not any(map(_NOT_A_POST.search, names))


def _timed_post(stamp: Element, holder: Element, holding: Counter[Element]) -> Fields:
    is_bare = holder is stamp or holder.tag in ("p", "dt", *_HEADINGS)
    elements = [holder, *takewhile(lambda one: not holding[one], holder.itersiblings() if is_bare else ())]
    published, anchor = _time_of(stamp), holder.get("id")
    for time in {stamp, *holder.iter("time")}:  # a stamp is no part of the text, and nor is the label beside it
        line = time.getparent()
        if line is not None and line.tag in ("p", "span") and len("".join(line.itertext())) <= _LONGEST_STAMP // 2:
            line.clear(keep_tail=True)
        elif time is stamp:
            time.clear(keep_tail=True)
            time.tail = (time.tail or "").lstrip(" :–—-")
    headings = ("".join(one.itertext()).strip() for one in holder.iter(*_HEADINGS))
    title = " ".join(next(filter(None, headings), "").split()) or None
    html = "".join(_markup(one) + escape(one.tail or "") * is_bare for one in elements)
    text = post_text(html)
    for element in elements:
        element.clear(keep_tail=not is_bare)
    name = anchor and anchor.removeprefix("block-")  # the Guardian's own id, so that both its forms agree
    return {"id": name if name and not _is_ordinal(name) else None, "anchor": anchor, "published": published} | {
        "title": title,
        "text": text,
    }


def _is_ordinal(name: str) -> bool:
    """Return whether an id such as `post-3` may count places on the page, which change with each new post."""
    return bool(re.fullmatch(r"\D*\d{1,3}", name))
