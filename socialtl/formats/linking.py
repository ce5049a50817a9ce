"""Comments that know their article by its address are given its id."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from socialtl.formats.addresses import address_key
from socialtl.formats.reading import Alias
from socialtl.records import Article, Comment, Notice, Record


class Directory:
    """Articles by address. Where two share one, the lesser id has it, whichever came first."""

    def __init__(self) -> None:
        self._ids: set[str] = set()
        self._by_address: dict[str, str] = {}
        self._aliases: dict[str, set[str]] = {}

    def add(self, found: Article | Notice | Alias) -> None:
        if isinstance(found, Alias):
            self._aliases.setdefault(address_key(found.address) or "", set()).add(found.id)
            return
        self._ids.add(found.id)
        for key in filter(None, map(address_key, (found.id, found.url if isinstance(found, Article) else None))):
            self._by_address[key] = min(found.id, self._by_address.get(key, found.id))

    def knows(self, article_id: str | None) -> bool:
        return article_id in self._ids

    def link(self, comment: Comment) -> Comment:
        if self.knows(comment.article_id) or not (key := address_key(comment.article_id)):
            return comment
        found = self._by_address.get(key) or min(self._aliases.get(key, set()) & self._ids, default=None)
        return replace(comment, article_id=found) if found else comment


def linked(results: Iterable[Record | Alias]) -> Iterator[Record]:
    """The records in their order. From the first comment that names an address, they wait for the end of the input."""
    directory = Directory()
    waiting: list[Record] = []
    for record in results:
        if isinstance(record, Comment):
            if not waiting and (directory.knows(record.article_id) or not address_key(record.article_id)):
                yield record
                continue
        elif isinstance(record, Article | Alias) or (isinstance(record, Notice) and record.type == "article"):
            directory.add(record)
        if isinstance(record, Alias):
            continue
        if waiting or isinstance(record, Comment):
            waiting.append(record)
        else:
            yield record
    yield from (directory.link(record) if isinstance(record, Comment) else record for record in waiting)
