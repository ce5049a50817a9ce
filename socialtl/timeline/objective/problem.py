"""A prepared day and the memory of earlier ones, stated as a problem for the optimiser."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from socialtl.model import Model
from socialtl.settings import Settings
from socialtl.text.phrases import count_words
from socialtl.timeline.day import CommentOptions, Memory, PreparedDay, SentenceCandidate
from socialtl.timeline.objective.likeness import Likeness
from socialtl.timeline.objective.objective import Objective
from socialtl.timeline.optimiser import Limits
from socialtl.timeline.variants.continuity import earlier_entries_for, threader_type

_NEVER_SLIGHT = 4  # the day's best few, since on a quiet day there is little to compare with
_CROWD = 8  # articles with a candidate. Among so many, lesser news is not missed
_STALE_LEAD = 0.6  # the share of its value that a lead loses if it is wholly stale
_DANGLING_LEAD = 0.3
_SECOND_BEST = 0.45  # what is left of a lead's value if it did not open its article, or is doubtful among many
_DEEP_LEAD = 0.3  # more merit is asked of a lead that did not open its article, as the heads overrate those
_MOST_STALE = 0.5  # of a sentence of no value. One that could lead may be wholly stale


@dataclass(frozen=True)
class Problem:
    objective: Objective
    limits: Limits  # with every sentence allowed
    obstacles: dict[int, str]  # why each sentence that may not follow a lead may not
    lead_values: dict[int, float]  # of those that may lead

    def limits_among(self, rows: Sequence[int]) -> Limits:
        allowed = np.zeros(len(self.limits.costs), bool)
        allowed[[row for row in rows if row not in self.obstacles]] = True
        return replace(self.limits, allowed=allowed)

    def lead_among(self, rows: Sequence[int]) -> list[int]:
        """Return the best of them to lead, or nothing if none is fit to."""
        return sorted((row for row in rows if row in self.lead_values), key=lambda row: -self.lead_values[row])[:1]

    def with_options(self, options: CommentOptions) -> "Problem":
        comments = options.comments
        importance = np.array([one.importance for one in comments])
        pinned = tuple(place for place, one in enumerate(comments) if one.pinned)
        authors, words = tuple(one.author for one in comments), tuple(count_words(one.shown.text) for one in comments)
        return replace(
            self,
            objective=replace(
                self.objective,
                comment_importance=importance,
                connectivity=options.connectivity,
                comment_overlap=options.overlap,
            ),
            limits=replace(self.limits, authors=authors, comment_words=words, pinned_comments=pinned),
        )


def pose_problem(prepared: PreparedDay, memory: Memory, settings: Settings, model: Model) -> Problem:
    """Build the objective and limits, with the comments of the day's close. A variant drops some terms."""
    sentences, weights = prepared.sentences, model.objective
    if settings.variant == "basic":
        weights = replace(weights, continuity=0.0)
    if not settings.variant.startswith("opt"):
        weights = replace(weights, connectivity=0.0)
    automatic = tuple(one for one in sentences if one.role == "automatic")
    threader = threader_type(settings)(prepared.with_only(automatic), memory)
    cohesion = np.zeros((len(sentences), len(threader.live)))
    for row, sentence in enumerate(sentences):
        if sentence.own_entities:
            cohesion[row] = threader.cohesions(sentence.own_entities)
    earlier = earlier_entries_for(prepared.day, memory, settings, model)
    staleness = [earlier.staleness(one.claim, row) for one, row in zip(sentences, prepared.meanings, strict=True)]
    importance = np.array([one.importance for one in sentences])
    claims, article_ids = [one.claim for one in sentences], [one.shown.article_id for one in sentences]
    objective = Objective(
        weights=weights,
        importance=importance if prepared.sentence_limit else importance - weights.admission,
        coverage=prepared.coverage,
        cohesion=cohesion,
        staleness=np.array(staleness),
        supporters={row: one.supporters for row, one in enumerate(sentences) if one.supporters is not None},
        likeness=Likeness(prepared.vectors, prepared.meanings, prepared.centred, claims, article_ids, model.similarity),
        comment_importance=np.empty(0),
        connectivity=np.empty((len(sentences), 0)),
        comment_overlap=np.empty((0, 0)),
    )
    obstacles, lead_values = {}, {}
    is_crowded = len({one.shown.article_id for one in automatic}) >= _CROWD
    for row, sentence in enumerate(sentences):
        if earlier.repeats(sentence.claim, prepared.meanings[row]):
            obstacles[row] = "an earlier entry has said it"
            continue
        leans = _DANGLING_LEAD * (sentence.supporters is not None)
        bar = weights.least_lead * (1 + _DEEP_LEAD * (sentence.index > 0))
        if sentence.merit * (1 - _STALE_LEAD * staleness[row]) * (1 - leans) >= bar:
            second_best = _SECOND_BEST ** ((sentence.index > 0) + (is_crowded and sentence.doubt is not None))
            lead_values[row] = sentence.value * (1 - _STALE_LEAD * staleness[row] ** 2) * (1 - leans) * second_best
        if sentence.doubt:
            obstacles[row] = sentence.doubt
        elif staleness[row] > _MOST_STALE + (1 - _MOST_STALE) * sentence.value and not prepared.is_recap:
            obstacles[row] = "too like a sentence in an earlier entry"
        elif (
            sentence.value < _least_value(sentence, row - len(obstacles), weights.floor, is_crowded)
            and not prepared.sentence_limit
        ):
            obstacles[row] = "too slight beside the day's best"
    limits = Limits(
        costs=np.array([1 if prepared.sentence_limit else count_words(one.shown.text) for one in sentences], np.int64),
        budget=prepared.sentence_limit or settings.words,
        same_news=model.similarity.same_news,
        allowed=np.ones(len(sentences), bool),
        featured=settings.featured,
        comment_budget=settings.comment_words,
    )
    return Problem(objective, limits, obstacles, lead_values).with_options(prepared.at_close)


def _least_value(sentence: SentenceCandidate, place: int, floor: float, is_crowded: bool) -> float:
    """Return the share of the best value that a sentence needs, given its place among those that may follow."""
    if sentence.is_major:
        return 0.0
    if sentence.role == "late":
        return floor / 2
    if sentence.role == "automatic" and place >= _NEVER_SLIGHT:
        return floor
    return floor / 6 if is_crowded else 0.0
