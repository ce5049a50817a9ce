"""Finds the events that an item may belong to, by tags, keywords and likeness to seeds. The tracker decides later."""

from collections import defaultdict
from collections.abc import Sequence

from socialtl.model import Model
from socialtl.records import Article, Event, Item
from socialtl.text.phrases import KeywordIndex
from socialtl.text.vectors import Idf
from socialtl.tracking.vectors import ArticleVector, signature_of, vectorise_article, vectorise_text

LEAST_LIKENESS = 0.012


class Matcher:
    def __init__(self, events: Sequence[Event], model: Model) -> None:
        self._keywords = KeywordIndex({event.id: event.keywords for event in events})
        self._excluded = KeywordIndex({event.id: event.exclude for event in events})
        seeded = [event for event in events if event.seeds]
        self._seeds = SeedIndex(seeded, model.tracker.idf) if seeded else None

    def by_keyword(self, item: Item) -> set[str]:
        return self._keywords.match(_searched_text(item))

    def excluding(self, item: Item) -> set[str]:
        """Return the events that exclude one of the item's words. It is still routed, in case they change."""
        return self._excluded.match(_searched_text(item)) if self._excluded else set()

    def by_likeness(self, article: Article) -> set[str]:
        return self._seeds.match(article) if self._seeds else set()

    def match(self, item: Item) -> set[str]:
        """Return the events that an item may belong to. A comment on an article has only its tags, and follows it."""
        if isinstance(item, Article):
            return {*item.events, *self.by_keyword(item), *self.by_likeness(item)}
        return set(item.events) if item.article_id else {*item.events, *self.by_keyword(item)}


def _searched_text(item: Item) -> str:
    return " | ".join(filter(None, (item.title, item.abstract, item.text))) if isinstance(item, Article) else item.text


def vectorise_seeds(event: Event, idf: Idf) -> tuple[ArticleVector, ...]:
    """Return the vectors of an event's seeds, with no two alike and none empty."""
    vectors = (vectorise_text(seed, idf) for seed in event.seeds)
    return tuple(dict.fromkeys(vector for vector in vectors if vector.terms))


class SeedIndex:
    """The signatures of many events' seeds, by term."""

    def __init__(self, events: Sequence[Event], idf: Idf) -> None:
        self._idf = idf
        self._postings: dict[str, list[tuple[str, float]]] = {}
        for event in events:
            for term, weight in signature_of(vectorise_seeds(event, idf)).items():
                self._postings.setdefault(term, []).append((event.id, weight))

    def match(self, article: Article) -> set[str]:
        """Return the ids of the events that the article may belong to."""
        if not self._postings:
            return set()
        vector = vectorise_article(article, self._idf)
        likeness: defaultdict[str, float] = defaultdict(float)
        for term, weight in zip(vector.terms, vector.detail.tolist(), strict=True):
            for event, share in self._postings.get(term, ()):
                likeness[event] += weight * share
        return {event for event, value in likeness.items() if value >= LEAST_LIKENESS}
