"""The events that an item may belong to, by the item and the definitions alone."""

from collections.abc import Sequence

from socialtl.engine.ledger import Item
from socialtl.records import Article, Event
from socialtl.scoring.model import Model
from socialtl.text.keywords import KeywordIndex
from socialtl.tracking.likeness import SeedIndex


class Matcher:
    def __init__(self, events: Sequence[Event], model: Model) -> None:
        self._keywords = KeywordIndex({event.id: event.keywords for event in events})
        seeded = [event for event in events if event.seeds]
        self._seeds = SeedIndex(seeded, model.idf) if seeded else None

    def by_keyword(self, item: Item) -> set[str]:
        if isinstance(item, Article):
            return self._keywords.match(" | ".join(filter(None, (item.title, item.abstract, item.text))))
        return self._keywords.match(item.text)

    def by_likeness(self, article: Article) -> set[str]:
        return self._seeds.match(article) if self._seeds else set()

    def match(self, item: Item) -> set[str]:
        """A comment on an article has only its tags: otherwise it goes where the article goes."""
        if isinstance(item, Article):
            return {*item.events, *self.by_keyword(item), *self.by_likeness(item)}
        return set(item.events) if item.article_id else {*item.events, *self.by_keyword(item)}
