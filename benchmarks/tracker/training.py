"""Training the tracker's judge on the cases that the tracker itself meets."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.tracker.measures import predictions
from benchmarks.tracker.tasks import Story, Task, day_published, in_order, mixed, retimed, task_of
from socialtl.model import Network
from socialtl.records import Article
from socialtl.settings import Settings
from socialtl.text.vectors import Floats, Idf
from socialtl.tracking.features import FEATURES

FOR, AGAINST, EITHER = 1, -1, 0
# The way in which each feature may move the odds. Training keeps to it, so the network behaves on feeds unlike its own.
SIGNS = (
    dict.fromkeys(FEATURES, FOR)
    | dict.fromkeys(
        """on_topic_of_negatives like_nearest_negative like_negatives strange_names quiet_days cohesion
        meant_like_negatives meant_cohesion""".split(),
        AGAINST,
    )
    | dict.fromkeys("anchor_spread cohesion_of_seeds rarity_of_story length share_of_names".split(), EITHER)
)
NETWORKS, UNITS = 5, 5
PENALTY = 0.7
ROUNDS = 2
_BOUNDS = {FOR: (0, None), AGAINST: (None, 0), EITHER: (None, None)}
_SAMPLE = 25_000


@dataclass(frozen=True)
class TaskExamples:
    """The cases of one task."""

    features: Floats
    belongs: Floats
    weight: float


def train_networks(tasks: Sequence[Task], fold_of: Mapping[str, int], idf: Idf) -> tuple[Network, list[Network]]:
    """A judge fitted to every task, and for each fold one that is not fitted to that fold's stories.

    Each round tracks with the last round's judges, so the next ones learn from where their mistakes lead.
    """
    held_out = [first_network()] * (max(fold_of.values()) + 1)
    examples: list[tuple[int, TaskExamples]] = []
    for _ in range(ROUNDS):
        examples += [(fold := fold_of[task.story.name], examples_of(task, idf, held_out[fold])) for task in tasks]
        held_out = [fit_network([one for fold, one in examples if fold != left]) for left in range(len(held_out))]
    return fit_network([example for _, example in examples]), held_out


def as_network(hidden: Floats, output: Floats) -> Network:
    """The last row of `hidden`, and the last value of `output`, are biases."""
    *rows, hidden_bias = hidden.round(4).tolist()
    *weights, bias = output.round(4).tolist()
    return Network(dict(zip(FEATURES, rows, strict=True)), hidden_bias, weights, bias)


class Layers(NamedTuple):
    hidden: Floats
    output: Floats


def first_network() -> Network:
    """A threshold on the cosine with the story's centroid and signature, which rises while the story is quiet."""
    weights = {"like_positives": 1.0, "like_signature": 1.0, "quiet_days": -0.03, "cohesion": -1.0, "bias": -0.4}
    return as_network(np.array([[weights.get(name, 0.0)] for name in [*FEATURES, "bias"]]), np.array([15.0, 0.0]))


def examples_of(task: Task, idf: Idf, network: Network) -> TaskExamples:
    heard = [
        (one, prediction.features)
        for one, prediction in predictions(task, idf, network, Settings())
        if prediction.features
    ]
    features = np.array([[features[name] for name in FEATURES] for _, features in heard]).reshape(-1, len(FEATURES))
    # The measure is a mean over stories, so a large story must not drown the small ones.
    return TaskExamples(
        features, np.array([one.id in task.wanted for one, _ in heard], float), len(task.wanted) ** -0.6
    )


def fit_network(examples: Sequence[TaskExamples]) -> Network:
    """The mean of a few networks, which is one wider network."""
    features = np.vstack([example.features for example in examples])
    belongs = np.concatenate([example.belongs for example in examples])
    weights = np.concatenate([np.full(len(example.belongs), example.weight) for example in examples])
    mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-9
    inputs = np.column_stack([(features - mean) / spread, np.ones(len(features))])
    chance = weights * (1 + 2 * belongs)
    chance = np.minimum(chance * _SAMPLE / chance.sum(), 1)
    networks = []
    for random in map(np.random.default_rng, range(NETWORKS)):
        kept = random.random(len(chance)) < chance
        networks.append(_fit_one(inputs[kept], belongs[kept], (weights / chance)[kept], random))
    hidden = np.hstack([network.hidden for network in networks])
    hidden[:-1] /= spread[:, None]
    hidden[-1] -= mean @ hidden[:-1]
    outputs = np.array([network.output for network in networks]) / NETWORKS
    return as_network(hidden, np.append(outputs[:, :-1], outputs[:, -1].sum()))


def _fit_one(inputs: Floats, belongs: Floats, weights: Floats, random: np.random.Generator) -> Layers:
    signs = np.repeat([*SIGNS.values(), EITHER], UNITS)

    def unpacked(values: Floats) -> Layers:
        return Layers(values[: len(signs)].reshape(-1, UNITS), values[len(signs) :])

    def loss(values: Floats) -> tuple[float, Floats]:
        network = unpacked(values)
        units = np.tanh(inputs @ network.hidden)
        odds = units @ network.output[:-1] + network.output[-1]
        errors = weights * (expit(odds) - belongs)
        back = errors[:, None] * network.output[:-1] * (1 - units * units)
        gradient = np.concatenate([(inputs.T @ back).ravel(), errors @ units, [errors.sum()]])
        value = weights @ (np.logaddexp(0, odds) - belongs * odds) + PENALTY * values @ values
        return float(value), gradient + 2 * PENALTY * values

    start = random.normal(0, 0.3, len(signs))
    start = np.concatenate([np.where(signs, abs(start) * signs, start), np.ones(UNITS), [0]])
    bounds = [_BOUNDS[sign] for sign in (*signs, *[FOR] * UNITS, EITHER)]
    return unpacked(minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 250}).x)


def incident_tasks(stories: Sequence[Story], feed: Sequence[Article]) -> Iterator[Task]:
    """Each incident with up to four seeds. Late weeks are thinned, for speed."""
    for number, story in enumerate(stories):
        for seeds in range(1, min(len(story.articles), 5)):
            task = task_of(story, feed, seeds)
            start = day_published(story.articles[0])
            kept = (
                one
                for one in task.feed
                if one.id in task.wanted or (age := (day_published(one) - start).days) < 45 or age % 10 == 0
            )
            task = replace(task, feed=tuple(kept))
            yield task
            if number % 6 == 0:
                yield _rewritten(task, _shortened)


def running_tasks(stories: Sequence[Story], starts: int, speed: int = 1) -> Iterator[Task]:
    """Stretches of long stories that run at the same time. Most are short, since the first days are the hard ones."""
    stories = [retimed(story, speed) for story in stories]
    feed = mixed(stories)
    for story in stories:
        for step in range(starts):
            skip = step * len(story.articles) // (starts + 1)
            task = task_of(story, feed, (4, 2, 4, 1)[step % 4], skip)
            last = day_published(story.articles[min(skip + (30 if step % 6 else 200), len(story.articles) - 1)])
            kept = in_order([one for one in task.feed if (day_published(one) - last).days <= (0 if step % 6 else 40)])
            task = replace(task, feed=kept, wanted=task.wanted & {one.id for one in kept})
            if task.wanted:
                yield _rewritten(task, _shortened) if step % 5 == 4 else task
                if step % 3 == 0:  # as a story with no names of its own would read
                    yield _rewritten(task, str.lower)


def _shortened(text: str) -> str:
    """As a feed of briefs would give it."""
    return " ".join(text.split(maxsplit=50)[:50])


def _rewritten(task: Task, rewrite: Callable[[str], str]) -> Task:
    event = replace(task.event, seeds=tuple(map(rewrite, task.event.seeds)))
    return replace(task, event=event, feed=tuple(replace(one, text=rewrite(one.text or "")) for one in task.feed))
