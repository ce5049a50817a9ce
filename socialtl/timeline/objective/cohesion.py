"""How well a sentence continues a thread: the least cosine of its entities with those of the thread's latest days."""

from collections import Counter
from collections.abc import Sequence
from math import hypot

from socialtl.lang import Entity, terms_of, wording_of
from socialtl.timeline.day import DaySentences, KnownThread, Memory

_EVENT_WIDE_SHARE = 0.4  # an entity in this share of the recent sentences tells no thread from another
_LEAST_WEIGHT, _EVENT_WIDE_WEIGHT = 0.4, 0.15

Entities = Sequence[Entity]


class Cohesion:
    def __init__(self, day: DaySentences, memory: Memory) -> None:
        self.own_words = wording_of(terms_of(" ".join(day.own_names)))
        claims = [said.claim for summary in memory.summaries for said in summary]
        self._recent = [claim.wording for claim in (*claims, *(one.claim for one in day.sentences))]
        self._weights: dict[Entity, float] = {}
        self._vectors: dict[tuple[Entity, ...], dict[str, float]] = {}

    def of(self, entities: Entities, thread: KnownThread) -> float:
        own, days = self._vector(tuple(entities)), map(self._vector, thread.days)
        return min(sum(weight * day.get(gram, 0.0) for gram, weight in own.items()) for day in days)

    def spread(self, wording: frozenset[str]) -> float:
        """Return the share of the recent sentences that have these words. A few sentences say little."""
        return sum(map(wording.issubset, self._recent)) / (len(self._recent) + 10) if wording else 0.0

    def _vector(self, entities: tuple[Entity, ...]) -> dict[str, float]:
        if entities not in self._vectors:
            counts: Counter[str] = Counter()
            for entity in entities:
                counts.update(dict.fromkeys(entity.grams, self._weight(entity)))
            length = hypot(*counts.values())
            self._vectors[entities] = {gram: count / length for gram, count in counts.items()}
        return self._vectors[entities]

    def _weight(self, entity: Entity) -> float:
        if entity not in self._weights:
            wording = wording_of(terms_of(entity.words[-1] if entity.kind == "person" else entity.name))
            spread = self.spread(wording)
            event_wide = (wording and wording <= self.own_words) or spread >= _EVENT_WIDE_SHARE
            self._weights[entity] = _EVENT_WIDE_WEIGHT if event_wide else max(1 - 2 * spread, _LEAST_WEIGHT)
        return self._weights[entity]
