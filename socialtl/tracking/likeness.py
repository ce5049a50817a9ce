"""Routing by likeness to the seeds. It is generous: the tracker decides inside the event."""

from collections import defaultdict
from collections.abc import Sequence

from socialtl.records.control import Event
from socialtl.records.items import Article
from socialtl.text.terms import Idf
from socialtl.tracking.sketch import Sketch, signature_of, sketch_article, sketch_text

LEAST_LIKENESS = 0.012


def sketch_seeds(event: Event, idf: Idf) -> tuple[Sketch, ...]:
    """No two alike, and none empty."""
    sketches = (sketch_text(seed, idf) for seed in event.seeds)
    return tuple(dict.fromkeys(sketch for sketch in sketches if sketch.terms))


class SeedIndex:
    """The signatures of many events' seeds, by term."""

    def __init__(self, events: Sequence[Event], idf: Idf) -> None:
        self._idf = idf
        self._postings: dict[str, list[tuple[str, float]]] = {}
        for event in events:
            for term, weight in signature_of(sketch_seeds(event, idf)).items():
                self._postings.setdefault(term, []).append((event.id, weight))

    def match(self, article: Article) -> set[str]:
        """The ids of the events that the article may belong to."""
        if not self._postings:
            return set()
        sketch = sketch_article(article, self._idf)
        likeness: defaultdict[str, float] = defaultdict(float)
        for term, weight in zip(sketch.terms, sketch.detail.tolist(), strict=True):
            for event, share in self._postings.get(term, ()):
                likeness[event] += weight * share
        return {event for event, value in likeness.items() if value >= LEAST_LIKENESS}
