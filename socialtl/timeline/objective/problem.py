"""A prepared day and the memory of earlier ones, stated as a problem for the optimiser."""

from dataclasses import dataclass, replace

import numpy as np

from socialtl.model import Model
from socialtl.settings import Settings
from socialtl.text.phrases import count_words
from socialtl.timeline.day import Memory, PreparedDay
from socialtl.timeline.objective.objective import Objective
from socialtl.timeline.optimiser import Limits
from socialtl.timeline.variants.continuity import earlier_entries_for, threader_for

_NEVER_SLIGHT = 4  # the day's best few, since on a quiet day there is little to compare with
_FULL_WORDS = 35  # a longer sentence says no more


@dataclass(frozen=True)
class Problem:
    objective: Objective
    limits: Limits
    obstacles: dict[int, str]  # why each sentence that is not allowed is not


def pose_problem(prepared: PreparedDay, memory: Memory, settings: Settings, model: Model) -> Problem:
    """Build the day's objective and limits. The variants differ only in which terms count."""
    sentences, weights = prepared.sentences, model.objective
    if settings.variant == "basic":
        weights = replace(weights, continuity=0.0)
    if not settings.variant.startswith("opt"):
        weights = replace(weights, connectivity=0.0)
    earlier, threader = earlier_entries_for(memory, settings, model), threader_for(prepared, memory, settings)
    cohesion = np.zeros((len(sentences), len(memory.threads)))
    for row, sentence in enumerate(sentences):
        if sentence.entities:
            cohesion[row] = threader.cohesions(sentence.entities)
    costs = [1 if prepared.sentence_limit else count_words(sentence.shown.text) for sentence in sentences]
    importance = np.array([sentence.importance for sentence in sentences])
    if not prepared.sentence_limit:
        importance = importance * np.minimum(np.array(costs) / _FULL_WORDS, 1) ** weights.length - weights.admission
    objective = Objective(
        weights=weights,
        importance=importance,
        coverage=prepared.coverage,
        cohesion=cohesion,
        staleness=np.array([earlier.staleness(sentence.claim) for sentence in sentences]),
        supporters={row: one.supporters for row, one in enumerate(sentences) if one.supporters is not None},
        vectors=prepared.vectors,
        comment_importance=np.array([comment.importance for comment in prepared.comments]),
        connectivity=prepared.connectivity,
    )
    room = budget = prepared.sentence_limit or settings.words
    floor = weights.floor * max((sentence.importance for sentence in sentences), default=0)
    pinned, obstacles = [], {}
    for row, sentence in enumerate(sentences):
        if sentence.pinned and costs[row] <= room:
            pinned.append(row)
            room -= costs[row]
        elif sentence.pinned:
            obstacles[row] = "pinned, but other pins take the room"
        elif earlier.repeats(sentence.claim):
            obstacles[row] = "an earlier entry has said it"
        elif row >= _NEVER_SLIGHT and sentence.importance < floor:
            obstacles[row] = "too slight beside the day's best"
    limits = Limits(
        costs=np.array(costs, np.int64),
        budget=budget,
        same_news=model.similarity.same_news,
        allowed=np.array([row not in obstacles for row in range(len(sentences))], bool),
        authors=tuple(comment.author for comment in prepared.comments),
        featured=settings.featured,
        pinned_sentences=tuple(pinned),
        pinned_comments=tuple(place for place, comment in enumerate(prepared.comments) if comment.pinned),
    )
    return Problem(objective, limits, obstacles)
