"""Novelty and cohesion exactly as Wang et al. define them, and the choice between those and ours by the settings."""

from datetime import date

from socialtl.lang import Claim, Entity
from socialtl.model import Model
from socialtl.settings import Settings
from socialtl.text.vectors import Floats
from socialtl.timeline.day import LOOK_BACK, DaySentences, LiveThread, Memory, SentenceCandidate
from socialtl.timeline.objective.novelty import EarlierEntries
from socialtl.timeline.threads import Entities, Threader


class PaperEntries(EarlierEntries):
    """Pools all earlier summaries. In a long story that soon covers any short sentence."""

    def repeats(self, claim: Claim, meaning: Floats) -> bool:
        said = frozenset().union(*(wording for wording, _ in self._summaries))
        return self._similarity.is_covered(claim.wording, said)


class PaperThreader(Threader):
    """Compares a sentence with every day of each thread, whatever the thread's centre."""

    remembered_days = LOOK_BACK

    def _chosen(self, sentence: SentenceCandidate, entities: Entities, known: dict[str, LiveThread]) -> LiveThread:
        best = max(self._earlier, key=lambda live: self._cohesion(entities, live), default=None)
        return best if best and self._cohesion(entities, best) > 0 else self._started(entities, known)

    def _cohesion(self, entities: Entities, live: LiveThread) -> float:
        return self._least_cosine(entities, live)

    def _gram_weight(self, entity: Entity) -> float:
        return 1


def threader_for(day: DaySentences, memory: Memory, settings: Settings) -> Threader:
    return (PaperThreader if settings.cohesion == "paper" else Threader)(day, memory)


def earlier_entries_for(day: date, memory: Memory, settings: Settings, model: Model) -> EarlierEntries:
    return (PaperEntries if settings.novelty == "paper" else EarlierEntries)(day, memory.summaries, model.similarity)
