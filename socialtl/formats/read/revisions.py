"""Lets a feed's copy of an article, which does not say how new it is, replace an export's older one, which does."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from socialtl.formats.read.results import Hint, Listed
from socialtl.records import Article, Record
from socialtl.records.items import HIDING
from socialtl.records.times import Moment
from socialtl.records.versions import is_dated, updated_key


class DatedCopies:
    """When each article was last known to change."""

    def __init__(self) -> None:
        self._updated: dict[str, Moment] = {}

    def add(self, article: Article) -> None:
        if article.updated and article.status not in HIDING:
            known = self._updated.get(article.id, article.updated)
            self._updated[article.id] = max(known, article.updated, key=updated_key)

    def overtaken_by(self, article: Article, built: Moment) -> Article:
        """Return a feed's copy so that it ranks just above the dated one, if the feed was built no earlier."""
        updated = self._updated.get(article.id)
        if not updated or is_dated(article) or updated_key(built) < updated_key(updated):
            return article
        return replace(article, updated=updated, version="1")


def with_feeds_ahead(found: Iterable[Record | Hint]) -> Iterator[Record | Hint]:
    """Yield all in order. A feed's copy comes again after a dated copy that it overtakes."""
    dated, built, listed = DatedCopies(), dict[str, Moment](), dict[str, tuple[Article, Moment]]()
    for one in found:
        if isinstance(one, Listed):
            built[one.id] = one.built
        elif not isinstance(one, Article):
            yield one
        elif one.id in built:
            listed[one.id] = one, built.pop(one.id)
            yield dated.overtaken_by(*listed[one.id])
        else:
            yield one
            dated.add(one)
            if one.updated and one.id in listed and (ahead := dated.overtaken_by(*listed[one.id])).updated:
                yield ahead
