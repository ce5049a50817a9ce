"""Fits a head, which is a logistic regression on measures, meaning and traits, and those for sentences and titles."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import LogisticRegression

from socialtl.model import Head, Linear, Reading
from socialtl.scoring.news.features import meaning_of
from socialtl.scoring.news.judge import FEATURES_BY_HEAD, TITLE_HEADS
from socialtl.text.encoder import DIMENSIONS
from socialtl.text.vectors import count_matrix
from socialtl.training.labels import LabelledText

_FEWEST_OF_A_CLASS = 100  # with fewer, the base model's head is better


class Freedom(NamedTuple):
    """How freely each kind of weight may grow."""

    measures: float
    meaning: float
    style: float  # the encoder's inner layer
    traits: float
    least_uses: int = 1  # of a trait
    least_weight: float = 0.01  # of a trait that is kept
    lopsided: float = 0  # more freedom for a trait, times the log of how much commoner it is under one answer


def _kind_among(kinds: str) -> Callable[[str], bool | None]:
    return lambda label: label[0] in kinds if label[0].isupper() else None


def _title_among(kinds: str) -> Callable[[str], bool | None]:
    """Return the answers of a head that cannot see the story, and so cannot be told what is off it."""
    return lambda label: None if label[0] == "O" else label[0] in kinds


# Which labels each head says yes and no to.
_RECIPES: dict[str, tuple[Callable[[str], bool | None], Freedom]] = {
    "news": (_kind_among("MN"), Freedom(0.2, 0.4, 0.02, 0.11, 8)),
    "main": (_kind_among("M"), Freedom(0.2, 0.4, 0.02, 0.11, 8)),
    "off_story": (_kind_among("O"), Freedom(0.2, 0.4, 0.02, 0.11, 8)),
    "background": (_kind_among("BF"), Freedom(0.2, 0.4, 0.02, 0.11, 8)),
    "junk": (lambda label: "j" in label, Freedom(0.1, 0.6, 0.02, 0.3, 6)),
    "dangling": (lambda label: None if label == "j" else "d" in label, Freedom(0.1, 0.8, 0.02, 0.15, 6)),
    "title_news": (_title_among("MN"), Freedom(0, 1.0, 0.025, 0.3, 3)),
    "title_main": (_title_among("M"), Freedom(0, 1.0, 0.025, 0.18, 3)),
    "title_junk": (lambda label: not label.isupper(), Freedom(0, 1.0, 0.025, 0.5, 3)),
}


def fit_heads(texts: Sequence[LabelledText]) -> dict[str, Head]:
    """Return each head that has enough examples of both answers."""
    heads = {}
    for name, (answer, freedom) in _RECIPES.items():
        own = [one for one in texts if isinstance(one.source, str) == (name in TITLE_HEADS)]
        examples = [(one.reading, said) for one in own if (said := answer(one.label)) is not None]
        if head := fit_head(FEATURES_BY_HEAD[name], examples, freedom):
            heads[name] = head
    return heads


def fit_milestone(references: Sequence[LabelledText], others: Sequence[LabelledText]) -> dict[str, Head]:
    """Return the head that tells, by meaning alone, the sentences of editors' timelines from those of articles."""
    sides = (references, True), (others, False)
    examples = [(meaning_of(one.reading.layers), answer) for texts, answer in sides for one in texts]
    return {"milestone": head} if (head := fit_head((), examples, Freedom(0, 1, 0, 0))) else {}


def fit_head(names: Sequence[str], examples: Sequence[tuple[Reading, bool]], freedom: Freedom) -> Head | None:
    """Return a head with these measures, or None if there are too few examples of either answer."""
    readings, answers = [one for one, _ in examples], np.array([answer for _, answer in examples], bool)
    if min(answers.sum(), (~answers).sum()) < _FEWEST_OF_A_CLASS:
        return None
    measures = np.ma.masked_invalid([one.measures for one in readings])
    means = measures.mean(axis=0).filled(0)
    scales = freedom.measures / np.maximum(measures.std(axis=0).filled(0), 0.05)
    layers = np.array([one.layers for one in readings])
    centre, spreads = layers.mean(axis=0), np.maximum(layers.std(axis=0), 1e-3)
    stretch = np.where(np.arange(len(centre)) < DIMENSIONS, freedom.meaning, freedom.style / spreads)
    uses = Counter(trait for one in readings for trait in one.traits)
    traits = {trait: at for at, trait in enumerate(sorted(one for one in uses if uses[one] >= freedom.least_uses))}
    marks = count_matrix([sorted(one.traits) for one in readings], traits)
    yes, no = (1 + marks[side].sum(axis=0) for side in (answers, ~answers))
    leeway = freedom.traits + freedom.lopsided * abs(np.log(yes / max(yes.sum(), 1) * no.sum() / no))
    dense = np.hstack([(measures - means).filled(0) * scales, (layers - centre) * stretch])
    fitted = LogisticRegression(max_iter=500, tol=1e-5)
    fitted.fit(hstack([csr_array(dense), marks * leeway], "csr"), answers)
    of_measures, of_meaning, of_traits = np.split(fitted.coef_[0], [len(names), dense.shape[1]])
    weights = zip(traits, np.round(of_traits * leeway, 2).tolist(), strict=True)
    meaning = np.round(of_meaning * stretch, 3)
    return Head(
        measures=Linear.of(names, of_measures * scales, means, fitted.intercept_[0] - meaning @ centre),
        meaning=tuple(meaning.tolist()),
        traits={trait: weight for trait, weight in weights if abs(weight) >= freedom.least_weight},
    )
