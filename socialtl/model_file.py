"""Reads and writes a model as versioned JSON, migrates older formats, and checks it against the code's features."""

import logging
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import orjson
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, ValidationError

from socialtl.errors import UsageError
from socialtl.lang import LISTED_COUNTS, SHIPPED_MODEL, PipelinePin
from socialtl.model import (
    RECAP_PREFIX,
    GateLimits,
    Head,
    Linear,
    Model,
    Network,
    ObjectiveWeights,
    Prominence,
    TrackerModel,
    WordLists,
)
from socialtl.moderation import GATE_HEADS, WORDING_HEADS
from socialtl.records.codec import describe
from socialtl.scoring.comments.day_features import COMMENT_FEATURES, MEANING_FEATURES
from socialtl.scoring.comments.text_features import ARRIVAL_FEATURES
from socialtl.scoring.days import DAY_FEATURES
from socialtl.scoring.news.judge import FEATURES_BY_HEAD
from socialtl.scoring.sentences.article_features import ARTICLE_FEATURES
from socialtl.scoring.sentences.day_features import SENTENCE_FEATURES
from socialtl.scoring.sentences.word_features import PAIR_FEATURES, WORD_FEATURES
from socialtl.similarity import Similarity
from socialtl.text.encoder import DIMENSIONS, EncoderPin
from socialtl.text.vectors import Idf
from socialtl.tracking.features import FEATURES as TRACKER_FEATURES

log = logging.getLogger("socialtl")
_Positive = Annotated[FiniteFloat, Field(gt=0)]
_INPUTS_OF_SENTENCE = ("sentence_arrival", "word", "word_pair")  # the scorers whose output `sentence` was trained on
FEATURES_BY_SCORER = {
    "sentence_arrival": ARTICLE_FEATURES,
    "sentence": SENTENCE_FEATURES,
    "word": WORD_FEATURES,
    "word_pair": PAIR_FEATURES,
    "comment_arrival": ARRIVAL_FEATURES,
    "comment": COMMENT_FEATURES,
    "day": DAY_FEATURES,
}


class _StoredIdf(BaseModel):
    unseen: _Positive
    terms: dict[_Positive, str]  # the terms that have each value, parted by spaces

    @classmethod
    def of(cls, idf: Idf) -> "_StoredIdf":
        return cls(unseen=idf.unseen, terms=_by_value(idf, " "))

    def table(self) -> Idf:
        return Idf({term: value for value, terms in self.terms.items() for term in terms.split()}, self.unseen)


class _StoredHead(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    measures: Linear
    meaning: Annotated[str, Field(pattern=rf"^(?:(?:-?[0-9]+\.[0-9]+ ){{{2 * DIMENSIONS}}})?$")]
    traits: dict[FiniteFloat, str]  # the traits that have each weight, parted by tabs

    @classmethod
    def of(cls, head: Head) -> "_StoredHead":
        meaning = "".join(f"{weight:.3f} " for weight in head.meaning)
        return cls(measures=head.measures, meaning=meaning, traits=_by_value(head.traits, "\t"))

    def head(self) -> Head:
        traits = {trait: weight for weight, names in self.traits.items() for trait in names.split("\t")}
        return Head(self.measures, tuple(map(float, self.meaning.split())), traits)


def _by_value(values: Mapping[str, float], separator: str) -> dict[float, str]:
    names = defaultdict(list)
    for name, value in sorted(values.items()):
        names[value].append(name)
    return {value: separator.join(names[value]) for value in sorted(names)}


class _StoredModel(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    format: Literal[2]
    pipeline: PipelinePin
    encoder: EncoderPin
    prominence: Prominence
    gate: GateLimits
    objective: ObjectiveWeights
    similarity: Similarity
    scorers: dict[str, Linear]
    tracker: Network
    heads: dict[str, _StoredHead]
    word_lists: dict[str, str]
    meanings: dict[str, Annotated[str, Field(pattern=f"^[0-9a-f]{{{len(MEANING_FEATURES)}}}$")]]
    idf: _StoredIdf
    tracker_idf: _StoredIdf | None  # None while it is the same as `idf`


def load_model(path: Path | None = None) -> Model:
    """Read the model in a file from `socialtl train`, or the one that ships with the package."""
    return _load_model(path)


@cache
def _load_model(path: Path | None) -> Model:
    try:
        value = orjson.loads((path or SHIPPED_MODEL).read_bytes())
        is_old = isinstance(value, dict) and value.get("format") == 1
        stored = _StoredModel.model_validate(_from_format_1(value, path) if is_old else value)
        _check(stored)
    except OSError as error:
        raise UsageError(f"cannot read the model {path or SHIPPED_MODEL}: {error.strerror}") from None
    except ValueError as error:
        cause = describe(error) if isinstance(error, ValidationError) else error
        raise UsageError(f"{path or SHIPPED_MODEL} is not a model that this version can read: {cause}") from None
    idf = stored.idf.table()
    tracker = TrackerModel(stored.tracker, stored.tracker_idf.table() if stored.tracker_idf else idf)
    return Model(
        pipeline=stored.pipeline,
        encoder_pin=stored.encoder,
        prominence=stored.prominence,
        gate=stored.gate,
        objective=stored.objective,
        similarity=stored.similarity,
        scorers=stored.scorers,
        heads={name: head.head() for name, head in stored.heads.items()},
        tracker=tracker,
        lists=WordLists({name: text.split() for name, text in stored.word_lists.items()}, stored.meanings),
        idf=idf,
    )


def dump_model(model: Model) -> bytes:
    idf, tracker_idf = _StoredIdf.of(model.idf), _StoredIdf.of(model.tracker.idf)
    stored = _StoredModel(
        format=2,
        pipeline=model.pipeline,
        encoder=model.encoder_pin,
        prominence=model.prominence,
        gate=model.gate,
        objective=model.objective,
        similarity=model.similarity,
        scorers=model.scorers,
        tracker=model.tracker.network,
        heads={name: _StoredHead.of(head) for name, head in model.heads.items()},
        word_lists={name: " ".join(words) for name, words in model.lists.words.items()},
        meanings=model.lists.meanings,
        idf=idf,
        tracker_idf=None if tracker_idf == idf else tracker_idf,
    )
    return stored.model_dump_json(indent=1).encode() + b"\n"


def untrained_model() -> Model:
    """Return the shipped model with every scorer's weights at zero, and no IDF table."""
    scorers = {name: _completed(Linear({}, {}), features) for name, features in FEATURES_BY_SCORER.items()}
    return replace(load_model(), scorers=scorers, idf=Idf())


def _completed(scorer: Linear, features: Collection[str]) -> Linear:
    weights, means = ({name: given.get(name, 0.0) for name in features} for given in (scorer.weights, scorer.means))
    return Linear(weights, means, scorer.bias)


def _check(stored: _StoredModel) -> None:
    """Refuse a model whose features are not exactly those that the code computes."""
    _require("scorers", {name.removeprefix(RECAP_PREFIX) for name in stored.scorers}, FEATURES_BY_SCORER)
    _require("scorers", stored.scorers.keys() & FEATURES_BY_SCORER.keys(), FEATURES_BY_SCORER)
    for name, scorer in stored.scorers.items():
        for part in (scorer.weights, scorer.means):
            _require(f"scorers.{name}", part, FEATURES_BY_SCORER[name.removeprefix(RECAP_PREFIX)])
    _require("tracker", stored.tracker.hidden, TRACKER_FEATURES)
    _require("heads", stored.heads, [*FEATURES_BY_HEAD, *GATE_HEADS])
    for name, head in stored.heads.items():
        for part in (head.measures.weights, head.measures.means):
            _require(f"heads.{name}", part, FEATURES_BY_HEAD.get(name, ()))
        if bool(head.meaning) == (name in WORDING_HEADS):
            raise ValueError(f"heads.{name}: `meaning` has the wrong length")
    _require("word_lists", stored.word_lists, LISTED_COUNTS)
    network = stored.tracker
    if any(len(row) != len(network.output) for row in (*network.hidden.values(), network.hidden_bias)):
        raise ValueError("tracker: its rows differ in length")


def _require(place: str, given: Collection[str], known: Collection[str]) -> None:
    for fault, names in (("unknown", set(given).difference(known)), ("missing", set(known).difference(given))):
        if names:
            raise ValueError(f"{place}: `{min(names):.60}` is {fault}")


class _Format1(BaseModel):
    model_config = ConfigDict(defer_build=True)

    objective: ObjectiveWeights
    scorers: dict[str, Linear]
    unseen_idf: _Positive
    idf: dict[_Positive, str]


def _from_format_1(value: dict[str, Any], path: Path | None) -> dict[str, Any]:
    """Migrate a file of format 1, in which a feature with no weight counted for nothing."""
    old, shipped = _Format1.model_validate(value), orjson.loads(SHIPPED_MODEL.read_bytes())
    scorers, retired = {}, []
    for name, scorer in old.scorers.items():
        features = FEATURES_BY_SCORER.get(name.removeprefix(RECAP_PREFIX), ())
        retired += [f"{name}.{feature}" for feature in scorer.weights if feature not in features]
        if features:
            scorers[name] = _completed(scorer, features)
    for name in (name for name in FEATURES_BY_SCORER if name not in scorers):
        was_zero = "sentence" in old.scorers and name in _INPUTS_OF_SENTENCE
        scorers[name] = (untrained_model() if was_zero else load_model()).scorers[name]
    if retired:
        log.warning("%s: dropped the weights of retired features: %s", path, ", ".join(map(ascii, retired)))
    own = {"objective": old.objective, "scorers": scorers, "idf": {"unseen": old.unseen_idf, "terms": old.idf}}
    return {**shipped, **own, "tracker_idf": shipped["tracker_idf"] or shipped["idf"]}
