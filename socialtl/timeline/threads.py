"""Entity-centred threads: which one a sentence continues, and what to call it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b
from math import hypot

from socialtl.lang import Entity, terms_of, wording_of
from socialtl.records import Thread
from socialtl.text.phrases import folded, holds_phrase, phrase_pattern
from socialtl.timeline.day import LOOK_BACK, DaySentences, LiveThread, Memory, SentenceCandidate

_EVENT_WIDE_SHARE = 0.4  # an entity in this share of the recent sentences tells no thread from another
_LEAST_WEIGHT, _EVENT_WIDE_WEIGHT = 0.4, 0.15
_NEARBY = 3  # sentences
_KIND_WEIGHTS = {"person": 1.0, "name": 1.0, "place": 0.7, "thing": 0.25}

Entities = Sequence[Entity]


class Threader:
    """The threads as they stand on one day. `attach` each sentence of the entry, then take `live()`."""

    remembered_days = 3  # of each thread

    def __init__(self, prepared: DaySentences, memory: Memory) -> None:
        self._event, self._day = prepared.event, prepared.day
        self._earlier = memory.threads
        self._today: dict[str, LiveThread] = {}
        self._last: tuple[SentenceCandidate, LiveThread] | None = None
        self._keywords = [wording_of(terms_of(keyword)) for keyword in prepared.keywords]
        self._text = folded("\n".join(candidate.shown.text for candidate in prepared.sentences))
        claims = [said.claim for summary in memory.summaries for said in summary]
        self._recent = [claim.wording for claim in (*claims, *(one.claim for one in prepared.sentences))]
        self._weights: dict[Entity, float] = {}
        self._vectors: dict[tuple[Entity, ...], dict[str, float]] = {}

    def cohesions(self, entities: Entities) -> list[float]:
        """Return a sentence's cohesion with each earlier thread."""
        return [self._cohesion(entities, live) for live in self._earlier]

    def attach(self, sentence: SentenceCandidate, entities: Entities, kept: Thread | None = None) -> Thread:
        """Return the sentence's thread. `kept` is the one that a freeze gives it."""
        known = {live.thread.id: live for live in self._earlier} | self._today
        entities = _with_known_names(entities, sentence.shown.text, [live.centre for live in known.values()])
        if kept:
            named = [entity for entity in entities if entity.name.casefold() == kept.label.casefold()]
            centre = named[0] if named else max(entities, key=self._prominence(entities).__getitem__)
            live = known.get(kept.id) or LiveThread(kept, centre, ())
            live = replace(live, thread=replace(kept, label=kept.label or _as_label(centre)))
        else:
            live = self._chosen(sentence, entities, known)
        if live.thread.id in self._today:
            live = self._today[live.thread.id]
            days = (*live.days[:-1], (*live.days[-1], *entities))
        else:
            days = (*live.days, tuple(entities))[-self.remembered_days :]
            live = live if kept else replace(live, thread=replace(live.thread, label=self._label(live, entities)))
        self._today[live.thread.id] = replace(live, days=days, idle=0)
        self._last = sentence, live
        return live.thread

    def follow(self, sentence: SentenceCandidate, entities: Entities, thread: Thread) -> None:
        """Put a sentence on the thread that it was once given. A known thread keeps its label."""
        known = next((live.thread for live in self._earlier if live.thread.id == thread.id), thread)
        self.attach(sentence, entities, known)

    def live(self) -> tuple[LiveThread, ...]:
        idle = [replace(live, idle=live.idle + 1) for live in self._earlier if live.thread.id not in self._today]
        threads = [*self._today.values(), *(live for live in idle if live.idle < LOOK_BACK)]
        return tuple(sorted(threads, key=lambda live: (live.thread.since, live.thread.id)))

    def _chosen(self, sentence: SentenceCandidate, entities: Entities, known: dict[str, LiveThread]) -> LiveThread:
        live = self._sequel(sentence, entities) or self._continued(entities, known) or self._started(entities, known)
        return live if live.thread.id in self._today else self._namesake(self._label(live, entities)) or live

    def _sequel(self, sentence: SentenceCandidate, entities: Entities) -> LiveThread | None:
        """Return the last sentence's thread, if this one has no named actor and follows from it in their article."""
        if not self._last or any(entity.kind in ("person", "name") for entity in entities):
            return None
        last, live = self._last
        close = sentence.supporters or sentence.index - last.index <= _NEARBY
        return live if close and last.shown.article_id == sentence.shown.article_id else None

    def _continued(self, entities: Entities, known: dict[str, LiveThread]) -> LiveThread | None:
        """Return the thread of greatest cohesion, among those whose centre is more than a bystander in the sentence."""
        if acting := self._of_actor(entities[0], known):
            scores = [(1 + self._cohesion(entities, live), live) for live in acting]
        else:
            prominence = self._prominence(entities)
            leading = [entity for entity in prominence if prominence[entity] >= max(prominence.values()) / 2]
            fitting = [(entity, live) for entity in leading for live in known.values() if live.centre.is_alias(entity)]
            scores = [(prominence[entity] * (1 + self._cohesion(entities, live)), live) for entity, live in fitting]
        score, best = max(scores, key=lambda scored: scored[0], default=(0.0, None))
        return best if score > 0 else None

    def _of_actor(self, actor: Entity, known: dict[str, LiveThread]) -> list[LiveThread]:
        """Return the actor's own threads. What a person or body does belongs there, however often it is in the news."""
        if actor.kind not in ("person", "name") or (len(actor.words) == 1 and _wording(actor) in self._keywords):
            return []
        return [live for live in known.values() if live.centre.is_alias(actor)]

    def _namesake(self, label: str) -> LiveThread | None:
        """Return today's thread with this label, or with one that only adds or drops words at its end."""
        own = terms_of(label)
        for live in self._today.values():
            shared = min(len(own), len(other := terms_of(live.thread.label)))
            is_narrower = live.centre.kind == "thing" and len(other) > len(own)  # "fire damage" is not the whole fire
            if shared and own[:shared] == other[:shared] and not is_narrower:
                return live
        return None

    def _started(self, entities: Entities, known: dict[str, LiveThread]) -> LiveThread:
        """Start a thread. Its id leaves out the sentence, so that a better first sentence revises no later entry."""
        prominence = self._prominence(entities)
        centre = max(entities, key=prominence.__getitem__)
        name = f"{self._event}/{self._day}/{centre.words[-1] if centre.kind == 'person' else centre.words}"
        while (thread_id := blake2b(name.encode(), digest_size=6).hexdigest()) in known:
            name += "+"
        return LiveThread(Thread(id=thread_id, label=_as_label(centre), since=self._day), centre, ())

    def _label(self, live: LiveThread, entities: Entities) -> str:
        """Name the thread from today's text alone, so that a takedown reaches every label at once."""
        if holds_phrase(self._text, live.thread.label):
            return live.thread.label
        earlier = {gram for day in live.days for entity in day for gram in entity.grams}
        closest = max(entities, key=lambda one: (one.is_alias(live.centre), len(earlier.intersection(one.grams))))
        return _as_label(closest)

    def _cohesion(self, entities: Entities, live: LiveThread) -> float:
        follows_centre = any(map(live.centre.is_alias, entities))
        return self._least_cosine(entities, live) * self._weight(live.centre) if follows_centre else 0.0

    def _least_cosine(self, entities: Entities, live: LiveThread) -> float:
        own, days = self._vector(tuple(entities)), map(self._vector, live.days)
        return min(sum(weight * day.get(gram, 0.0) for gram, weight in own.items()) for day in days)

    def _vector(self, entities: tuple[Entity, ...]) -> dict[str, float]:
        if entities not in self._vectors:
            counts: Counter[str] = Counter()
            for entity in entities:
                counts.update(dict.fromkeys(entity.grams, self._gram_weight(entity)))
            length = hypot(*counts.values())
            self._vectors[entities] = {gram: count / length for gram, count in counts.items()}
        return self._vectors[entities]

    def _gram_weight(self, entity: Entity) -> float:
        return self._weight(entity)

    def _prominence(self, entities: Entities) -> dict[Entity, float]:
        """Rate each entity as a centre. The best is the main actor, a name, and heard of again but not everywhere."""
        return {
            entity: _KIND_WEIGHTS[entity.kind]
            * self._weight(entity)
            * (1.0 if self._mentions(entity) > 1 else 0.6)
            * (1.5 if entity.kind == "thing" and len(entity.words) > 1 else 1.0)
            * (0.6 if place else 1.0)
            for place, entity in enumerate(entities)
        }

    def _weight(self, entity: Entity) -> float:
        if entity not in self._weights:
            spread = self._mentions(entity) / (len(self._recent) + 10)
            event_wide = _wording(entity) in self._keywords or spread >= _EVENT_WIDE_SHARE
            self._weights[entity] = _EVENT_WIDE_WEIGHT if event_wide else max(1 - 2 * spread, _LEAST_WEIGHT)
        return self._weights[entity]

    def _mentions(self, entity: Entity) -> int:
        own = _wording(entity)
        return sum(map(own.issubset, self._recent)) if own else 0


def _with_known_names(entities: Entities, text: str, centres: Entities) -> Entities:
    """Add the threads' centres that the text spells out, since the parser misses many names in headlines."""
    for centre in centres:
        name = centre.name.split()[-1] if centre.kind == "person" else centre.name
        found = centre.kind != "thing" and name in text and phrase_pattern(name).search(text)
        if found and not any(name in entity.name for entity in entities if entity.kind != "thing"):
            known = replace(centre, name=name, words=centre.words[-1:] if centre.kind == "person" else centre.words)
            entities = [*entities, known] if found.start() else [known, *entities]
    return entities


def _wording(entity: Entity) -> frozenset[str]:
    return wording_of(terms_of(entity.words[-1] if entity.kind == "person" else entity.name))


def _as_label(entity: Entity) -> str:
    return entity.name[0].upper() + entity.name[1:] if entity.name.islower() else entity.name
