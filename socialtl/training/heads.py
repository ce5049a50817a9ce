"""Fits the heads that judge sentences and titles: one logistic regression each, on measures, meaning and traits."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import LogisticRegression

from socialtl.model import Head, Linear
from socialtl.scoring.news.features import meaning_of
from socialtl.scoring.news.judge import FEATURES_BY_HEAD, TITLE_HEADS
from socialtl.text.encoder import DIMENSIONS
from socialtl.text.vectors import count_matrix
from socialtl.training.labels import LabelledText

_FEWEST_OF_A_CLASS = 100  # with fewer, the base model's head is better


class _Recipe(NamedTuple):
    """Which labels a head says yes and no to, and how freely each kind of weight may grow."""

    answer: Callable[[str], bool | None]
    measures: float
    meaning: float
    style: float  # the encoder's inner layer
    traits: float
    least_uses: int  # of a trait


def _kind_among(kinds: str) -> Callable[[str], bool | None]:
    return lambda label: label[0] in kinds if label[0].isupper() else None


def _title_among(kinds: str) -> Callable[[str], bool | None]:
    """Return the answers of a head that cannot see the story, and so cannot be told what is off it."""
    return lambda label: None if label[0] == "O" else label[0] in kinds


_RECIPES = {
    "news": _Recipe(_kind_among("MN"), 0.2, 0.4, 0.02, 0.11, 8),
    "main": _Recipe(_kind_among("M"), 0.2, 0.4, 0.02, 0.11, 8),
    "off_story": _Recipe(_kind_among("O"), 0.2, 0.4, 0.02, 0.11, 8),
    "background": _Recipe(_kind_among("BF"), 0.2, 0.4, 0.02, 0.11, 8),
    "junk": _Recipe(lambda label: "j" in label, 0.1, 0.6, 0.02, 0.3, 6),
    "dangling": _Recipe(lambda label: None if label == "j" else "d" in label, 0.1, 0.8, 0.02, 0.15, 6),
    "title_news": _Recipe(_title_among("MN"), 0, 1.0, 0.025, 0.3, 3),
    "title_main": _Recipe(_title_among("M"), 0, 1.0, 0.025, 0.18, 3),
    "title_junk": _Recipe(lambda label: not label.isupper(), 0, 1.0, 0.025, 0.5, 3),
}


def fit_heads(texts: Sequence[LabelledText]) -> dict[str, Head]:
    """Return each head that has enough examples of both answers."""
    heads = {}
    for name, recipe in _RECIPES.items():
        own = [
            one
            for one in texts
            if isinstance(one.source, str) == (name in TITLE_HEADS) and recipe.answer(one.label) is not None
        ]
        answers = np.array([recipe.answer(one.label) for one in own], bool)
        if min(answers.sum(), (~answers).sum()) >= _FEWEST_OF_A_CLASS:
            heads[name] = _fit(FEATURES_BY_HEAD[name], own, answers, recipe)
    return heads


def fit_milestone(references: Sequence[LabelledText], others: Sequence[LabelledText]) -> dict[str, Head]:
    """Return the head that tells, by meaning alone, the sentences of editors' timelines from those of articles."""
    if min(len(references), len(others)) < _FEWEST_OF_A_CLASS:
        return {}
    texts = [one._replace(reading=meaning_of(one.reading.layers)) for one in (*references, *others)]
    return {"milestone": _fit((), texts, np.arange(len(texts)) < len(references), _Recipe(bool, 0, 1, 0, 0, 1))}


def _fit(names: Sequence[str], texts: Sequence[LabelledText], answers: np.ndarray, recipe: _Recipe) -> Head:
    measures = np.ma.masked_invalid([one.reading.measures for one in texts])
    means = measures.mean(axis=0).filled(0)
    scales = recipe.measures / np.maximum(measures.std(axis=0).filled(0), 0.05)
    layers = np.array([one.reading.layers for one in texts])
    centre, spreads = layers.mean(axis=0), np.maximum(layers[:, DIMENSIONS:].std(axis=0), 1e-3)
    freedom = np.concatenate([np.full(DIMENSIONS, recipe.meaning), recipe.style / spreads])
    uses = Counter(trait for one in texts for trait in one.reading.traits)
    traits = {trait: at for at, trait in enumerate(sorted(one for one in uses if uses[one] >= recipe.least_uses))}
    marks = count_matrix([sorted(one.reading.traits) for one in texts], traits)
    dense = np.hstack([(measures - means).filled(0) * scales, (layers - centre) * freedom])
    fitted = LogisticRegression(max_iter=500, tol=1e-5)
    fitted.fit(hstack([csr_array(dense), marks * recipe.traits], "csr"), answers)
    of_measures, of_meaning, of_traits = np.split(fitted.coef_[0], [len(names), dense.shape[1]])
    weights = zip(traits, np.round(of_traits * recipe.traits, 2).tolist(), strict=True)
    meaning = np.round(of_meaning * freedom, 3)
    return Head(
        measures=Linear.of(names, of_measures * scales, means, fitted.intercept_[0] - meaning @ centre),
        meaning=tuple(meaning.tolist()),
        traits={trait: weight for trait, weight in weights if weight},
    )
