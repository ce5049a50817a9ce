"""The classifier's features: what speaks for and against an article, given the examples that the tracker holds."""

from collections import Counter
from datetime import date
from math import log, log1p, sqrt

import numpy as np

from socialtl.text.encoder import Encoder
from socialtl.text.phrases import Terms
from socialtl.text.vectors import Floats, Idf, dot_rows, unit_rows
from socialtl.tracking.state import TrackerState
from socialtl.tracking.svm import train_on_best_window
from socialtl.tracking.vectors import ArticleVector, VectorSpace, rarity, signature

FEATURES = tuple(
    """svm_margin nearest_is_positive like_seeds like_positives like_nearest_positives like_signature
    on_topic_of_seeds on_topic_of_positives on_signature_of_seeds on_topic_of_negatives typical_of_story
    holds_common_terms holds_telling_terms rare_names full_names full_names_of_seeds like_nearest_negative
    like_negatives strange_names quiet_days recent_members cohesion cohesion_of_seeds rarity_of_story positives
    length share_of_names meant_like_seeds meant_like_positives meant_like_nearest meant_like_negatives meant_cohesion
    on_anchor anchor_spread shared_figures""".split()
)
RECENT_DAYS = 30


class FeatureExtractor:
    """Computes features for one day. The rows of its space are the seeds, the members and the others, in that order."""

    def __init__(self, state: TrackerState, day: date, idf: Idf, encoder: Encoder, by_margin: bool) -> None:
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
        self._topics = {
            "on_topic_of_seeds": unit_rows(topics[:seeds].sum(axis=0)),
            "on_topic_of_positives": unit_rows(topics[:count].sum(axis=0)),
            "on_signature_of_seeds": signature(topics[:seeds]),
            "on_topic_of_negatives": unit_rows(topics[count:].sum(axis=0)),
        }
        telling = np.maximum(in_positives / (count + 1) - in_negatives / (len(negatives) + 1), 0)
        self._shares = np.array([_shares(centre * in_positives**3), _shares(centre * np.square(telling * telling))])
        self._known = in_positives > 0
        # The anchor is the one term that most marks the story, such as "Iraq". A broad story has little else in common.
        rare = np.append(rarity(self._space.vocabulary, idf), 0)
        self._anchor = int(np.argmax((in_positives / count) ** 2 * topics[:count].mean(axis=0) * rare**0.3))
        self._anchor_weight = topics[:count, self._anchor].mean() + 1e-9
        self._own = self._known / (1 + 16 * in_negatives / (len(negatives) + 8)) ** 2

        self._full_names = {name for vector in positives for name in vector.full_names}
        self._seeds_full_names = {name for vector in state.seeds for name in vector.full_names}
        self._others_full_names = Counter(name for vector in negatives for name in vector.full_names)

        self._encoder, self._seeds = encoder, seeds
        self._meanings = np.array([vector.meaning(encoder) for vector in (*positives, *negatives)], np.float64)

        cohesion = _cohesion(gram[:count, :count])
        self._usual = cohesion / sqrt(gram[:count, :count].mean() + 1e-9)  # a new member's cosine with the centre
        heaviest = np.argsort(-sharpened[:-1], kind="stable")[:10]
        meant_pairs = float(np.square(self._meanings[:count].sum(axis=0)).sum()) - count
        self._context = {
            "quiet_days": log1p(max((day - (state.since or day)).days, 0)),
            "recent_members": log1p(sum((day - member.day).days <= RECENT_DAYS for member in state.members)),
            "cohesion": sqrt(cohesion),
            "cohesion_of_seeds": sqrt(_cohesion(gram[:seeds, :seeds])),
            "rarity_of_story": float(rare[heaviest] @ _shares(sharpened[heaviest])),
            "positives": log(count),
            "anchor_spread": float(self._anchor_weight * rare[self._anchor]),
            "meant_cohesion": (meant_pairs + 1) / (count * count - count + 2),
        }

    def features(self, vector: ArticleVector) -> dict[str, float]:
        columns, weights = self._space.columns(vector.terms), vector.detail
        cosines = self._space.detail[:, columns] @ weights
        positive, negative = sorted(cosines[: self._count].tolist())[-3:], cosines[self._count :].tolist() or [0.0]
        seeds, centre, sharpened = (self._directions[:, columns] @ weights).tolist()
        names, name_mass = columns[: vector.names], weights[: vector.names] ** 2
        common, telling = np.sqrt(self._shares[:, columns].sum(axis=1)).tolist()
        meant = dot_rows(self._meanings, vector.meaning(self._encoder).astype(np.float64))
        return self._context | {
            "on_anchor": sqrt(min(vector.topic[columns == self._anchor].sum() / self._anchor_weight, 2)),
            "shared_figures": log1p(self._own[columns[[term[0].isdigit() for term in vector.terms]]].sum()),
            "meant_like_seeds": float(meant[: self._seeds].mean()),
            "meant_like_positives": float(meant[: self._count].mean()),
            "meant_like_nearest": float(np.sort(meant[: self._count])[-3:].mean()),
            "meant_like_negatives": float(meant[self._count :].max(initial=0.2)),
            "svm_margin": self._svm.margin(cosines),
            "nearest_is_positive": float(positive[-1] > max(negative)),
            "like_seeds": sqrt(seeds),
            "like_positives": sqrt(centre),
            "like_nearest_positives": sqrt(sum(positive) / len(positive)),
            "like_signature": sqrt(sharpened),
            **{name: sqrt(topic[columns] @ vector.topic) for name, topic in self._topics.items()},
            "typical_of_story": min(centre / self._usual, 1.5),
            "holds_common_terms": common,
            "holds_telling_terms": telling,
            "rare_names": log1p(self._own[names] @ rarity(vector.terms[: vector.names], self._idf) ** 5),
            "full_names": self._shared(vector, self._full_names),
            "full_names_of_seeds": self._shared(vector, self._seeds_full_names),
            "like_nearest_negative": sqrt(max(negative)),
            "like_negatives": sqrt(sum(negative) / len(negative)),
            "strange_names": float(name_mass @ ~self._known[names]),
            "length": log1p(len(weights)),
            "share_of_names": float(name_mass.sum()),
        }

    def _shared(self, vector: ArticleVector, known: set[Terms]) -> float:
        """Weigh the full names in common by rarity. One that other stories have, such as a sheriff's, says little."""
        idf, others = self._idf, self._others_full_names
        shared = (name for name in vector.full_names if name in known)
        worth = (((idf[name[0]] + idf[name[1]]) / (2 * idf.unseen)) ** 3 / (1 + others[name]) ** 2 for name in shared)
        return log1p(2 * sum(worth))


def _cohesion(gram: Floats) -> float:
    """Return the mean cosine between examples, drawn towards a usual value when they are few."""
    count = len(gram)
    return max(float(gram.sum()) - count + 0.3, 0.01) / (count * count - count + 1)


def _shares(weights: Floats) -> Floats:
    return weights / max(weights.sum(), 1e-12)
