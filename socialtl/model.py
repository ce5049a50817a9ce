"""The model file: word statistics and every learned weight, as versioned JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import orjson
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, ValidationError

from socialtl.errors import UsageError
from socialtl.lang.en.lists import DATA
from socialtl.records.codec import describe
from socialtl.text.vectors import Floats, Idf
from socialtl.tracking.features import FEATURES

SHIPPED = DATA / "model.json"
RECAP_PREFIX = "recap_"


SHIPPED_NETWORK = DATA / "judge.json"


@dataclass(frozen=True)
class Linear:
    """A linear scorer over named features. A feature that it does not know counts for nothing."""

    weights: dict[str, FiniteFloat] = field(default_factory=dict)
    means: dict[str, FiniteFloat] = field(default_factory=dict)
    bias: FiniteFloat = 0.0

    @classmethod
    def of(cls, names: Sequence[str], weights: Floats, means: Floats, bias: float = 0.0) -> "Linear":
        """Rounded, so that the last bits of one machine's arithmetic do not reach the file."""

        def named(values: Floats) -> dict[str, float]:
            return {name: float(f"{value:.5g}") for name, value in zip(names, values, strict=True)}

        return cls(named(weights), named(means), float(f"{bias:.5g}"))

    def contributions(self, names: Sequence[str], features: Floats) -> Floats:
        """Each feature's share of each row's score. NaN marks a missing value, which counts as the training mean."""
        weights = np.array([self.weights.get(name, 0.0) for name in names])
        means = np.array([self.means.get(name, 0.0) for name in names])
        shares: Floats = np.ascontiguousarray((features - means) * weights)
        shares[np.isnan(shares)] = 0.0
        return shares

    def score(self, names: Sequence[str], features: Floats) -> Floats:
        """Row by row and without BLAS, so that a score does not depend on the rows beside it."""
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
class Model:
    idf: Idf = field(default_factory=Idf)
    objective: ObjectiveWeights = ObjectiveWeights()
    scorers: Mapping[str, Linear] = field(default_factory=dict)

    def scorer(self, name: str) -> Linear:
        return self.scorers.get(name) or Linear()

    def for_recaps(self) -> "Model":
        """Each scorer that was learned for hindsight takes the place of its namesake."""
        own = {
            name.removeprefix(RECAP_PREFIX): one for name, one in self.scorers.items() if name.startswith(RECAP_PREFIX)
        }
        return replace(self, scorers={**self.scorers, **own})

    def to_json(self) -> bytes:
        by_value: dict[str, list[str]] = {}
        for term, value in sorted(self.idf.items(), key=lambda item: item[::-1]):
            by_value.setdefault(str(value), []).append(term)
        stored = {
            "format": 1,
            "objective": asdict(self.objective),
            "scorers": {name: asdict(scorer) for name, scorer in self.scorers.items()},
            "unseen_idf": self.idf.unseen,
            "idf": {value: " ".join(terms) for value, terms in by_value.items()},
        }
        return orjson.dumps(stored, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)

    @cached_property
    def fingerprint(self) -> str:
        return sha256(self.to_json()).hexdigest()[:16]


_Positive = Annotated[FiniteFloat, Field(gt=0)]


class _Stored(BaseModel):
    model_config = ConfigDict(defer_build=True)

    format: Literal[1]
    objective: ObjectiveWeights
    scorers: dict[str, Linear]
    unseen_idf: _Positive
    idf: dict[_Positive, str]


@cache
def load_model(path: Path | None = None) -> Model:
    """The model in a file from `socialtl train`, or the one that ships with the package."""
    try:
        stored = _Stored.model_validate_json((path or SHIPPED).read_bytes())
    except OSError as error:
        raise UsageError(f"cannot read the model {path or SHIPPED}: {error.strerror}") from None
    except ValidationError as error:
        raise UsageError(f"{path} is not a model that this version can read: {describe(error)}") from None
    listed = {term: value for value, terms in stored.idf.items() for term in terms.split()}
    return Model(Idf(listed, stored.unseen_idf), stored.objective, stored.scorers)


@dataclass(frozen=True)
class Network:
    """A network with one small hidden layer."""

    hidden: Floats  # a row for each feature, and a last one of biases
    output: Floats  # a weight for each hidden unit, and then a bias

    def log_odds(self, features: list[float]) -> float:
        return float(np.tanh(np.array([*features, 1.0]) @ self.hidden) @ self.output[:-1] + self.output[-1])

    def to_json(self) -> bytes:
        rows = zip([*FEATURES, "bias", "output"], [*self.hidden, self.output], strict=True)
        lines = (b'  "%b": %b' % (name.encode(), orjson.dumps(row.round(4).tolist())) for name, row in rows)
        return b"{\n" + b",\n".join(lines) + b"\n}\n"


@cache
def shipped_network() -> Network:
    stored = orjson.loads(SHIPPED_NETWORK.read_bytes())
    return Network(np.array([stored[name] for name in [*FEATURES, "bias"]]), np.array(stored["output"]))
