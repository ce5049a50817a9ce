"""Novelty and cohesion exactly as Wang et al. define them, and the choice between those and ours by the settings."""

from datetime import date

from socialtl.lang import Claim, Entity, Parser
from socialtl.model import Model
from socialtl.settings import Settings
from socialtl.text.vectors import Floats
from socialtl.timeline.day import LOOK_BACK, Memory, SentenceCandidate
from socialtl.timeline.objective.cohesion import Cohesion, Entities
from socialtl.timeline.objective.novelty import EarlierEntries
from socialtl.timeline.threads import Placed, Threader


class PaperEntries(EarlierEntries):
    """Pools all earlier summaries. In a long story that soon covers any short sentence."""

    def repeats(self, claim: Claim, meaning: Floats) -> bool:
        said = frozenset().union(*(wording for wording, _ in self._summaries))
        return self._similarity.is_covered(claim.wording, said)


class PaperCohesion(Cohesion):
    def _weight(self, entity: Entity) -> float:
        return 1


class PaperThreader(Threader):
    """Compares a sentence with every day of each thread, whether or not it names the thread's entity."""

    remembered_days = LOOK_BACK
    cohesion_type = PaperCohesion

    def cohesions(self, entities: Entities) -> list[float]:
        return [self._cohesion.of(entities, live) for live in self.live]

    def attach(self, sentence: SentenceCandidate, entities: Entities, meaning: Floats, parser: Parser) -> Placed:
        cohesions = self.cohesions(entities)
        if not any(cohesions):
            return super().attach(sentence, entities, meaning, parser)
        best = self.live[cohesions.index(max(cohesions))]
        return Placed(best.thread, best.marks)


def threader_type(settings: Settings) -> type[Threader]:
    return PaperThreader if settings.cohesion == "paper" else Threader


def earlier_entries_for(day: date, memory: Memory, settings: Settings, model: Model) -> EarlierEntries:
    return (PaperEntries if settings.novelty == "paper" else EarlierEntries)(day, memory.summaries, model.similarity)
