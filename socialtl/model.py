"""The model: every weight, word list, threshold and pipeline that an entry depends on. `model_file.py` stores it."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, fields, replace
from functools import cached_property
from hashlib import sha256
from math import fsum, tanh
from typing import NamedTuple

import numpy as np
import orjson
from pydantic import FiniteFloat

from socialtl.lang import Parser, PipelinePin, lists_digest
from socialtl.settings import Settings
from socialtl.similarity import Similarity
from socialtl.text.encoder import Encoder, EncoderPin
from socialtl.text.vectors import Floats, Idf, dot_rows

RECAP_PREFIX = "recap_"


@dataclass(frozen=True)
class Linear:
    """A linear scorer, with a weight and a training mean for each of its features."""

    weights: dict[str, FiniteFloat]
    means: dict[str, FiniteFloat]
    bias: FiniteFloat = 0.0

    @classmethod
    def of(cls, names: Sequence[str], weights: Floats, means: Floats, bias: float = 0.0) -> "Linear":
        """Make a scorer with rounded values, so that the last bits of a machine's arithmetic do not reach the file."""

        def named(values: Floats) -> dict[str, float]:
            return {name: float(f"{value:.5g}") for name, value in zip(names, values, strict=True)}

        return cls(named(weights), named(means), float(f"{bias:.5g}"))

    def contributions(self, names: Sequence[str], features: Floats) -> Floats:
        """Return each feature's share of each row's score. NaN marks a missing value, which counts as the mean."""
        weights = np.array([self.weights[name] for name in names])
        means = np.array([self.means[name] for name in names])
        shares: Floats = np.ascontiguousarray((features - means) * weights)
        shares[np.isnan(shares)] = 0.0
        return shares

    def score(self, names: Sequence[str], features: Floats) -> Floats:
        """Score row by row and without BLAS, so that a score does not depend on the rows beside it."""
        scores: Floats = self.contributions(names, features).sum(axis=-1) + self.bias
        return scores


class Reading(NamedTuple):
    """What a head reads of a text."""

    measures: Floats
    layers: Floats  # the encoder's
    traits: Set[str]


@dataclass(frozen=True)
class Head:
    """A logistic regression that answers one question about a text."""

    measures: Linear
    meaning: tuple[float, ...]  # a weight for each dimension of the encoder's layers, or none
    traits: dict[str, float]  # one that is not listed weighs nothing

    def log_odds(self, names: Sequence[str], reading: Reading) -> float:
        measured = float(self.measures.score(names, reading.measures)) if names else self.measures.bias
        return measured + sum(self._of_text(reading).values())

    def chance(self, names: Sequence[str], reading: Reading) -> float:
        return (1 + tanh(self.log_odds(names, reading) / 2)) / 2

    def shares(self, names: Sequence[str], reading: Reading) -> dict[str, float]:
        """Return what each measure, the meaning and the traits add to the log odds."""
        shares = self.measures.contributions(names, reading.measures).tolist()
        return dict(zip(names, shares, strict=True)) | self._of_text(reading)

    def _of_text(self, reading: Reading) -> dict[str, float]:
        grammar = fsum(filter(None, map(self.traits.get, reading.traits)))  # exact, so in any order
        return {"meaning": float(dot_rows(reading.layers, self._meaning)), "grammar": grammar}

    @cached_property
    def _meaning(self) -> Floats:
        return np.array(self.meaning)


@dataclass(frozen=True)
class Prominence:
    """The weights of the signals that, beside the heads, say which news leads. Each adds to the log of a value."""

    outlets: FiniteFloat = 0.8  # times the log of how many others open with it
    told_before: FiniteFloat = 0.5  # taken off, times the log of how many opened with it on the days before
    milestone: FiniteFloat = 0.7  # times the log odds that an editor's timeline, and not an article, would say it
    comment_rise: FiniteFloat = 0.5
    priority: FiniteFloat = 0.8  # for each step of an article's `priority`
    sentence_score: FiniteFloat = 0.6  # times the sentence scorer's, from 0 to 1


@dataclass(frozen=True)
class GateLimits:
    """Limits on a comment's risk, in log odds."""

    unread: FiniteFloat = -6.3  # below it, a comment may be featured with nobody looking
    picked: FiniteFloat = 0.0  # the same for an editor's pick
    refused: FiniteFloat = 3.0  # below it, one that did not pass is held for an editor
    best_wording: FiniteFloat = -7.0  # the most that decent wording makes up for a doubtful passage
    named: FiniteFloat = -3.5  # below it, no one kind of harm is likely enough to be given as the reason
    risk_weight: FiniteFloat = 0.2  # among comments that pass, the safer is worth more


@dataclass(frozen=True)
class ObjectiveWeights:
    """The weights of the timeline objective's terms, beside a weight of 1 for importance, and its limits."""

    coverage: FiniteFloat = 1.0
    saturation: FiniteFloat = 5.0  # the paper's alpha, times the size of the pool
    continuity: FiniteFloat = 0.1
    connectivity: FiniteFloat = 1.0  # the paper's delta
    admission: FiniteFloat = 0.15  # under a word limit, taken off each importance, so that leftover room stays empty
    brevity: FiniteFloat = 0.25  # under a limit on sentences importance falls as words ** this, or long ones would win
    length_exponent: FiniteFloat = 0.3  # the greedy start ranks by gain / words ** this
    redundancy: FiniteFloat = 1.0  # times twice the squared likeness of two chosen sentences
    repetition: FiniteFloat = 1.5  # for each two comments that make the same point
    dangling: FiniteFloat = 0.6  # for each chosen sentence whose "the plan" or "the company" no other explains
    staleness: FiniteFloat = 0.3  # times the likeness to earlier entries
    floor: FiniteFloat = 0.5  # past the day's best few, no sentence is shown below this share of the lead's value
    least_lead: FiniteFloat = 0.22  # the merit without which a day has no news
    least_merit: FiniteFloat = 0.65  # that any other sentence needs


@dataclass(frozen=True)
class Network:
    """A network with one small hidden layer."""

    hidden: dict[str, list[FiniteFloat]]  # for each feature, its weight in each hidden unit
    hidden_bias: list[FiniteFloat]
    output: list[FiniteFloat]  # a weight for each hidden unit
    bias: FiniteFloat

    def log_odds(self, features: Mapping[str, float]) -> float:
        inputs = np.array([*map(features.__getitem__, self.hidden), 1.0])
        return float(np.tanh(inputs @ self._matrix) @ self.output + self.bias)

    @cached_property
    def _matrix(self) -> Floats:
        return np.array([*self.hidden.values(), self.hidden_bias])


@dataclass(frozen=True)
class TrackerModel:
    """The tracker's network, with the IDF table that it was fitted on. `train` changes neither."""

    network: Network
    idf: Idf


@dataclass(frozen=True, eq=False)
class WordLists:
    """The lists that features count, as they were when the scorers were trained."""

    words: dict[str, list[str]]  # words as they are written, for comments
    meanings: dict[str, str]  # where a term lies among word vectors: a hexadecimal digit for each axis, 8 in the middle


@dataclass(frozen=True)
class Model:
    pipeline: PipelinePin
    encoder_pin: EncoderPin
    prominence: Prominence
    gate: GateLimits
    objective: ObjectiveWeights
    similarity: Similarity
    scorers: dict[str, Linear]
    heads: dict[str, Head]
    tracker: TrackerModel
    lists: WordLists
    idf: Idf

    def __hash__(self) -> int:
        return hash(self.lists)  # cheap, for caches of what a model makes of a text

    def parser(self, settings: Settings) -> Parser:
        return Parser(self.pipeline, settings.spacy_model)

    def encoder(self, settings: Settings) -> Encoder:
        return Encoder(self.encoder_pin, settings.encoder)

    def for_recaps(self) -> "Model":
        """Return the model in which each scorer that was learned for hindsight takes the place of its namesake."""
        own = {name: self.scorers.get(RECAP_PREFIX + name, scorer) for name, scorer in self.scorers.items()}
        return replace(self, scorers=own)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the whole model, and of the language's own lists."""
        parts = [getattr(self, field.name) for field in fields(self) if field.name != "lists"]
        parts += [self.lists.words, self.lists.meanings, self.idf.unseen, self.tracker.idf.unseen]
        return sha256(orjson.dumps(parts, option=orjson.OPT_SORT_KEYS) + lists_digest()).hexdigest()[:16]
