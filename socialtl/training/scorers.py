"""One run of the joint learner: from examples to a sentence scorer and a comment scorer."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal, TypeVar

import numpy as np

from socialtl.model import Linear
from socialtl.text.vectors import Floats
from socialtl.training.corpus import fold_of
from socialtl.training.examples import TrainingExample
from socialtl.training.joint import Batch, Equations, Strengths

Form = Literal["exact", "paper", "separate"]
Kind = TypeVar("Kind")

_SENTENCE_RIDGES = (0.01, 0.03, 0.1, 0.3)  # the first of each stays unless another is clearly better
_COMMENT_RIDGES = (1.0, 0.3, 3.0)
_POSITIONS = (0.1, 0.0, 0.3)
_PAIRS = (4.0, 1.0)
_GRAPHS = (0.01, 0.003, 0.1)
_CLEARLY = 0.02  # as a share of the agreement on the held-out fifth
_LEAST_HELD_OUT = 10  # examples
_VOTES_RIDGE, _VOTES_GAIN = 0.1, 4.0
# Beside 1 for the days of stories. More makes recaps worse; with less, the graph term drowns the social features.
_WEIGHT_OF_ARTICLES = {False: 0.03, True: 0.15}  # by whether they have comments


@dataclass(frozen=True)
class ScoringStage:
    """What is scored: items on arrival, or items among the others of their day."""

    sentence_names: Sequence[str]
    comment_names: Sequence[str]
    vote_names: Sequence[str]
    sentences: Callable[[TrainingExample], Floats]
    labels: Callable[[TrainingExample], Floats]
    comments: Callable[[TrainingExample], Floats]


@dataclass(frozen=True)
class Fitted:
    sentences: Linear
    comments: Linear
    choices: dict[str, float]


def fit_jointly(examples: Sequence[TrainingExample], stage: ScoringStage, form: Form) -> Fitted:
    """Fit both scorers. The strengths are chosen on a held-out fifth, and the weights then come from all the data."""
    names = (*stage.sentence_names, *stage.comment_names)
    split = len(stage.sentence_names)
    is_vote = np.array([False] * split + [name in stage.vote_names for name in stage.comment_names])
    whole, most, fifth, votes = (Equations.empty(split, len(stage.comment_names)) for _ in range(4))
    totals, counts, held_out = np.zeros(len(names)), np.zeros(len(names)), 0
    for example, batch in _batches(examples, stage):
        for block, rows in ((slice(split), batch.sentences), (slice(split, None), batch.comments)):
            totals[block] += np.nansum(rows, axis=0)
            counts[block] += np.isfinite(rows).sum(axis=0)
        batch = replace(batch, sentences=centred(batch.sentences), comments=centred(batch.comments))
        is_held_out = fold_of(example.unit, 5, "tuning") == 0
        held_out += is_held_out
        # Picks win votes by being picks. Learned beside the votes, the text would count for too little on arrival.
        unvoted = replace(batch, comments=batch.comments * ~is_vote[split:])
        whole.add(unvoted)
        (fifth if is_held_out else most).add(unvoted)
        if batch.picks is not None and batch.picks.mean() < 1 / 3:  # a balanced sample says nothing about votes
            votes.add(replace(batch, comments=batch.comments * is_vote[split:], overlaps=None, similarity=None))
    strengths, ridges = _tune(most, fifth if held_out >= _LEAST_HELD_OUT else None, form)
    weights = _solve(whole, strengths, *ridges)
    weights[split:] /= 1 + 1 / strengths.pairs
    weights += _VOTES_GAIN * _solve(votes, Strengths(pairs=1e6), 1, _VOTES_RIDGE)
    taught = np.diag(whole.sentences.matrix + whole.pairs.matrix + votes.pairs.matrix) > 1e-12
    means = totals / np.maximum(counts, 1)

    def scorer(rows: Sequence[int]) -> Linear:
        kept = [row for row in rows if taught[row]]
        return Linear.of([names[row] for row in kept], weights[kept], means[kept])

    choices = {"sentence ridge": ridges[0], "comment ridge": ridges[1], "position": strengths.position}
    choices |= {"pairs": strengths.pairs, "graph": strengths.graph}
    return Fitted(scorer(range(split)), scorer(range(split, len(names))), choices)


def centred(rows: Floats) -> Floats:
    """Centre the columns, as only the order within a day or a thread matters. A missing value takes the mean."""
    known = np.isfinite(rows)
    return np.where(known, rows - np.nansum(rows, axis=0) / np.maximum(known.sum(axis=0), 1), 0.0)


def _solve(equations: Equations, strengths: Strengths, sentence_ridge: float, comment_ridge: float) -> Floats:
    """Solve for the weights. Each feature's ridge follows its own spread, which is the same as standardising it."""
    comments = equations.comments.matrix + strengths.pairs * equations.pairs.matrix
    ridges = sentence_ridge * np.diag(equations.sentences.matrix) + comment_ridge * np.diag(comments) / 2
    return equations.solve(strengths, np.where(ridges > 1e-12, ridges, 1e9))


def _tune(most: Equations, fifth: Equations | None, form: Form) -> tuple[Strengths, tuple[float, float]]:
    graphs = (0.0,) if form == "separate" else _GRAPHS
    options = [
        (Strengths(position, pairs, graph, "paper" if form == "paper" else "exact"), (sentence, comment))
        for position, pairs, graph, sentence, comment in product(
            _POSITIONS, _PAIRS, graphs, _SENTENCE_RIDGES, _COMMENT_RIDGES
        )
    ]
    if fifth is None:
        return options[0]
    usual = _solve(most, options[0][0], *options[0][1])
    telling = [held for held in (fifth.sentences, fifth.pairs) if held.agreement(usual) > 0]

    def merit(option: tuple[Strengths, tuple[float, float]]) -> float:
        weights = _solve(most, option[0], *option[1])
        return sum(held.agreement(weights) / held.agreement(usual) for held in telling)

    merits = list(map(merit, options))
    return next(option for option, own in zip(options, merits, strict=True) if own >= max(merits) - _CLEARLY)


def _batches(examples: Sequence[TrainingExample], stage: ScoringStage) -> Iterator[tuple[TrainingExample, Batch]]:
    """Yield each example's batch. Each loss is a weighted mean, so strengths mean the same for any amount of data."""
    summed_up = [example for example in examples if example.summaries]
    days = Counter(example.unit for example in summed_up if not example.is_article)
    sentence_weights = _shared(
        {one: days[one.unit] ** -0.5 if not one.is_article else 1.0 for one in summed_up},
        lambda one: (one.is_article, bool(one.comments)),
        lambda kind: _WEIGHT_OF_ARTICLES[kind[1]] if kind[0] else 1.0,
    )
    picked = {one: float(np.sqrt(one.picks.sum())) for one in examples if one.picks is not None}
    pick_weights = _shared(picked, lambda one: one.unit[0], lambda kind: 1.0)
    linked = sum(example.similarity is not None for example in examples)
    for example in examples:
        if not (example.summaries or example.picks is not None or example.similarity is not None):
            continue
        sentences, comments = len(example.pool.sentences), len(example.comments)
        picks, picks_weight = example.picks, pick_weights.get(example, 0.0)
        batch = Batch(
            sentences=stage.sentences(example) if sentences else np.empty((0, len(stage.sentence_names))),
            comments=stage.comments(example) if comments else np.empty((0, len(stage.comment_names))),
            overlaps=stage.labels(example) if example.summaries else None,
            picks=picks,
            similarity=example.similarity,
            has_lead=example.is_article,
            sentence_weight=sentence_weights.get(example, 0.0) / max(sentences, 1),
            comment_weight=picks_weight / max(comments, 1),
            pair_weight=0.0 if picks is None else picks_weight / (picks.sum() * (comments - picks.sum())),
            graph_weight=1 / max(linked * (sentences * comments) ** 0.5, 1),
        )
        yield example, batch


def _shared(
    weights: dict[TrainingExample, float], kind_of: Callable[[TrainingExample], Kind], share_of: Callable[[Kind], float]
) -> dict[TrainingExample, float]:
    """Return weights that sum to 1, with each kind of example getting its share however many it has."""
    totals: dict[Kind, float] = {}
    for example, weight in weights.items():
        totals[kind_of(example)] = totals.get(kind_of(example), 0.0) + weight
    shares = sum(map(share_of, totals))
    return {one: weight / totals[kind_of(one)] * share_of(kind_of(one)) / shares for one, weight in weights.items()}
