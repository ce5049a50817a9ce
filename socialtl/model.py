"""The model: every weight, word list, threshold and pipeline that an entry depends on. `model_file.py` stores it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from hashlib import sha256

import numpy as np
import orjson
from pydantic import FiniteFloat

from socialtl.lang import Parser, PipelinePin, lists_digest
from socialtl.settings import Settings
from socialtl.similarity import Similarity
from socialtl.text.vectors import Floats, Idf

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


@dataclass(frozen=True)
class ObjectiveWeights:
    """The weights of the timeline objective's terms, beside a weight of 1 for importance."""

    coverage: FiniteFloat = 1.0
    saturation: FiniteFloat = 5.0  # the paper's alpha, times the size of the pool
    continuity: FiniteFloat = 0.1
    connectivity: FiniteFloat = 1.0  # the paper's delta
    admission: FiniteFloat = 0.15  # under a word limit, taken off each importance, so that leftover room stays empty
    length: FiniteFloat = 0.7  # under a word limit importance grows as words ** this, or short scraps would win
    brevity: FiniteFloat = 0.25  # under a limit on sentences importance falls as words ** this, or long ones would win
    length_exponent: FiniteFloat = 0.3  # the greedy start ranks by gain / words ** this
    redundancy: FiniteFloat = 1.0  # times twice the squared cosine of two chosen sentences
    dangling: FiniteFloat = 0.6  # for each chosen sentence whose "the plan" or "the company" no other explains
    staleness: FiniteFloat = 0.3  # times the likeness to earlier entries
    floor: FiniteFloat = 0.3  # no sentence is shown below this share of the day's best importance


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

    terms: dict[str, list[str]]  # stems, for sentences
    words: dict[str, list[str]]  # words as they are written, for comments
    meanings: dict[str, str]  # where a term lies among word vectors: a hexadecimal digit for each axis, 8 in the middle

    @cached_property
    def term_sets(self) -> dict[str, frozenset[str]]:
        return {name: frozenset(terms) for name, terms in self.terms.items()}


@dataclass(frozen=True)
class Model:
    pipeline: PipelinePin
    objective: ObjectiveWeights
    similarity: Similarity
    scorers: dict[str, Linear]
    tracker: TrackerModel
    lists: WordLists
    idf: Idf

    def parser(self, settings: Settings) -> Parser:
        return Parser(self.pipeline, settings.spacy_model)

    def for_recaps(self) -> "Model":
        """Return the model in which each scorer that was learned for hindsight takes the place of its namesake."""
        own = {name: self.scorers.get(RECAP_PREFIX + name, scorer) for name, scorer in self.scorers.items()}
        return replace(self, scorers=own)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the whole model, and of the language's own lists."""
        parts = [getattr(self, field.name) for field in fields(self) if field.name != "lists"]
        parts += [self.lists.terms, self.lists.words, self.lists.meanings, self.idf.unseen, self.tracker.idf.unseen]
        return sha256(orjson.dumps(parts, option=orjson.OPT_SORT_KEYS) + lists_digest()).hexdigest()[:16]
