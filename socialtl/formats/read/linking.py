"""Comments that know their article by its address, or by a feed's own name for it, are given its id."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from socialtl.formats.read.results import Alias, Hint
from socialtl.formats.read.revisions import with_feeds_ahead
from socialtl.records import Article, Comment, Notice, Record

_MOST_QUERIES = 100  # on one path. With more, the query is what tells the pages apart
_MIRROR = re.compile(r"^(?:www|m|mobile|amp)\.")
_TRACKING = re.compile(r"utm_\w+|fbclid|gclid|cmp|ocid|ito|smid|smtyp|partner|emc|ref|_r|at_\w+|commentid", re.I)


class ArticleDirectory:
    """Articles by address and alias. Where two share an address, the lesser id has it, whichever came first."""

    def __init__(self) -> None:
        self._ids: set[str] = set()
        self._by_address: dict[str, str] = {}
        self._aliases: dict[str, set[str]] = {}
        self._by_path: dict[str, set[str]] = {}  # the addresses that differ in their queries alone

    def add(self, found: Article | Notice | Alias) -> None:
        if isinstance(found, Alias):
            self._aliases.setdefault(address_key(found.name) or found.name, set()).add(found.id)
            return
        self._ids.add(found.id)
        if isinstance(found, Article) and found.part_of:  # its address is its blog's
            return
        for key in filter(None, map(address_key, (found.id, found.url if isinstance(found, Article) else None))):
            self._by_address[key] = min(found.id, self._by_address.get(key, found.id))
            self._by_path.setdefault(key.partition("?")[0], set()).add(key)

    def knows(self, article_id: str | None) -> bool:
        return article_id in self._ids

    def link(self, comment: Comment) -> Comment:
        found = comment.article_id and self._find(comment.article_id)
        return replace(comment, article_id=found) if found and found != comment.article_id else comment

    def _find(self, name: str, hops: int = 2) -> str | None:
        """Follow aliases to an article. Two hops lead from a thread's address to a number, and from that to an item."""
        if name in self._ids:
            return name
        if (key := address_key(name)) in self._by_address:
            return self._by_address[key]
        names = self._aliases.get(key or name, ()) if hops else ()
        found = self._find(next(iter(names)), hops - 1) if len(names) == 1 else None
        return found or (self._only_fit(key) if key else None)

    def _only_fit(self, key: str) -> str | None:
        """Return the one article whose address is this with parameters added, or with some taken away."""
        path, own = key.partition("?")[0], _parameters(key)
        others = self._by_path.get(path, ()) if "/" in path else ()
        if len(others) > _MOST_QUERIES:
            return None
        fitting = {self._by_address[one] for one in others if own <= _parameters(one) or _parameters(one) <= own}
        return fitting.pop() if len(fitting) == 1 else None


def _parameters(key: str) -> set[str]:
    return set(filter(None, key.partition("?")[2].split("&")))


def linked(files: Iterable[Record | Hint], comments: Iterable[Record | Hint] = ()) -> Iterator[Record]:
    """Yield the records in order, linked. From the first comment whose article may yet come, they wait for the end."""
    directory = ArticleDirectory()
    waiting: list[Record] = []
    for part in (with_feeds_ahead(files), comments):
        for record in part:
            if isinstance(record, Comment):
                name = record.article_id
                if not waiting and (not name or directory.knows(name)):
                    yield record
                elif not waiting and part is comments and not address_key(name):
                    yield directory.link(record)
                else:
                    waiting.append(record)
                continue
            if isinstance(record, Article | Alias) or (isinstance(record, Notice) and record.type == "article"):
                directory.add(record)
            if isinstance(record, Hint):
                continue
            if waiting:
                waiting.append(record)
            else:
                yield record
    yield from (directory.link(record) if isinstance(record, Comment) else record for record in waiting)


def address_key(address: str | None) -> str | None:
    """Return one key for every usual spelling of a page's address, or None for what is no http or https address."""
    if not address or not address[:8].lower().startswith(("http://", "https://")):
        return None
    try:
        parts = urlsplit(address.strip())
        port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    except ValueError:
        return None
    if not parts.hostname:
        return None
    path = unquote(parts.path).removesuffix("/index.html").rstrip("/")
    query = urlencode(sorted(pair for pair in parse_qsl(parts.query, True) if not _TRACKING.fullmatch(pair[0])))
    return _MIRROR.sub("", parts.hostname) + port + path + (f"?{query}" if query else "")
