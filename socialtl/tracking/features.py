"""The classifier's features: what speaks for and against an article, given the examples that the tracker holds."""

from collections import Counter
from datetime import date
from math import log, log1p, sqrt

import numpy as np

from socialtl.text.phrases import Terms
from socialtl.text.vectors import Floats, Idf, unit_rows
from socialtl.tracking.state import TrackerState
from socialtl.tracking.svm import train_on_best_window
from socialtl.tracking.vectors import ArticleVector, VectorSpace, rarity, signature

FOR, AGAINST, EITHER = 1, -1, 0
# The way in which each feature may move the odds. Training keeps to it, so the judge behaves on feeds unlike its own.
FEATURES = {
    "svm_margin": FOR,
    "nearest_is_positive": FOR,
    "like_seeds": FOR,
    "like_positives": FOR,
    "like_nearest_positives": FOR,
    "like_signature": FOR,
    "on_topic_of_seeds": FOR,
    "on_topic_of_positives": FOR,
    "on_signature_of_seeds": FOR,
    "on_topic_of_negatives": AGAINST,
    "typical_of_story": FOR,
    "holds_common_terms": FOR,
    "holds_telling_terms": FOR,
    "rare_names": FOR,
    "full_names": FOR,
    "full_names_of_seeds": FOR,
    "like_nearest_negative": AGAINST,
    "like_negatives": AGAINST,
    "strange_names": AGAINST,
    "quiet_days": AGAINST,
    "recent_members": FOR,
    "cohesion": AGAINST,
    "cohesion_of_seeds": EITHER,
    "rarity_of_story": EITHER,
    "positives": FOR,
    "length": EITHER,
    "share_of_names": EITHER,
}
RECENT_DAYS = 30


class FeatureExtractor:
    """Trained once for a day. The rows of its space are the seeds, the members and the others, in that order."""

    def __init__(self, state: TrackerState, day: date, idf: Idf, by_margin: bool) -> None:
        positives, negatives = state.positives, [other.vector for other in state.others]
        self._idf, self._count = idf, len(positives)
        self._space = VectorSpace([*positives, *negatives])
        rows, count = self._space.detail, self._count
        gram = rows @ rows.T
        self._svm = train_on_best_window(gram, list(range(count)), list(range(count, len(rows))), by_margin)

        in_positives, in_negatives = np.count_nonzero(rows[:count], axis=0), np.count_nonzero(rows[count:], axis=0)
        centre, sharpened = unit_rows(rows[:count].sum(axis=0)), signature(rows[:count])
        self._directions = np.array([unit_rows(rows[: len(state.seeds) or count].sum(axis=0)), centre, sharpened])
        topics, seeds = self._space.topic, len(state.seeds) or count
        sums = [
            topics[:seeds].sum(axis=0),
            topics[:count].sum(axis=0),
            signature(topics[:seeds]),
            topics[count:].sum(axis=0),
        ]
        self._topics = unit_rows(np.array(sums))
        telling = np.maximum(in_positives / (count + 1) - in_negatives / (len(negatives) + 1), 0)
        self._shares = np.array([_shares(centre * in_positives**3), _shares(centre * np.square(telling * telling))])
        self._known = in_positives > 0
        self._own = self._known / (1 + 16 * in_negatives / (len(negatives) + 8)) ** 2

        self._full_names = {name for vector in positives for name in vector.full_names}
        self._seeds_full_names = {name for vector in state.seeds for name in vector.full_names}
        self._others_full_names = Counter(name for vector in negatives for name in vector.full_names)

        cohesion = _cohesion(gram[:count, :count])
        self._usual = cohesion / sqrt(gram[:count, :count].mean() + 1e-9)  # a new member's cosine with the centre
        heaviest = np.argsort(-sharpened[:-1], kind="stable")[:10]
        terms = list(self._space.vocabulary)
        self._context = [
            log1p(max((day - (state.since or day)).days, 0)),
            log1p(sum((day - member.day).days <= RECENT_DAYS for member in state.members)),
            sqrt(cohesion),
            sqrt(_cohesion(gram[:seeds, :seeds])),
            float(rarity([terms[column] for column in heaviest], idf) @ _shares(sharpened[heaviest])),
            log(count),
        ]

    def features(self, vector: ArticleVector) -> list[float]:
        """In the order of FEATURES."""
        columns, weights = self._space.columns(vector.terms), vector.detail
        cosines = self._space.detail[:, columns] @ weights
        positive, negative = sorted(cosines[: self._count].tolist())[-3:], cosines[self._count :].tolist() or [0.0]
        seeds, centre, sharpened = (self._directions[:, columns] @ weights).tolist()
        names, name_mass = columns[: vector.names], weights[: vector.names] ** 2
        return [
            self._svm.margin(cosines),
            float(positive[-1] > max(negative)),
            *map(sqrt, (seeds, centre, sum(positive) / len(positive), sharpened)),
            *map(sqrt, (self._topics[:, columns] @ vector.topic).tolist()),
            min(centre / self._usual, 1.5),
            *map(sqrt, self._shares[:, columns].sum(axis=1).tolist()),
            log1p(self._own[names] @ rarity(vector.terms[: vector.names], self._idf) ** 5),
            self._shared(vector, self._full_names),
            self._shared(vector, self._seeds_full_names),
            sqrt(max(negative)),
            sqrt(sum(negative) / len(negative)),
            float(name_mass @ ~self._known[names]),
            *self._context,
            log1p(len(weights)),
            float(name_mass.sum()),
        ]

    def _shared(self, vector: ArticleVector, known: set[Terms]) -> float:
        """Full names in common, by their rarity. One that other stories have too, such as a sheriff's, says little."""
        idf, others = self._idf, self._others_full_names
        worth = (
            ((idf[name[0]] + idf[name[1]]) / (2 * idf.unseen)) ** 3 / (1 + others[name]) ** 2
            for name in vector.full_names
            if name in known
        )
        return log1p(2 * sum(worth))


def _cohesion(gram: Floats) -> float:
    """The mean cosine between examples, drawn towards a usual value when they are few."""
    count = len(gram)
    return max(float(gram.sum()) - count + 0.3, 0.01) / (count * count - count + 1)


def _shares(weights: Floats) -> Floats:
    result: Floats = weights / max(weights.sum(), 1e-12)
    return result
