import numpy as np
import pytest
from scipy.optimize import minimize

from socialtl.training.joint import Batch, Equations, Strengths
from socialtl.training.regressions import fit_logistic

K, L = 3, 4
RIDGES = np.array([0.7] * K + [1.3] * L)


def make_examples(seed):
    """Articles with both kinds of label, with either, and with none."""
    chance = np.random.default_rng(seed)
    examples = []
    for has_abstract, has_picks in [(True, True), (True, False), (False, True), (False, False), (True, True)]:
        sentences, comments = chance.integers(2, 7), chance.integers(4, 9)
        similarity = chance.random((sentences, comments)) * (chance.random((sentences, comments)) < 0.7)
        similarity[:, 0] = 0  # a comment that speaks to no sentence
        overlaps = chance.random(sentences) if has_abstract else None
        picks = (np.arange(comments) % 3 == 0) * 1.0 if has_picks else None
        examples.append(
            Batch(chance.normal(size=(sentences, K)), chance.normal(size=(comments, L)), overlaps, picks, similarity)
        )
    return examples


def loss(weights, examples, strengths):
    """Equations 1 to 4, term by term and pair by pair."""
    total = RIDGES @ weights**2
    for one in examples:
        sentences, comments = one.sentences @ weights[:K], one.comments @ weights[K:]
        if one.overlaps is not None:
            errors = sentences - one.overlaps
            total += errors @ errors + strengths.position * sum((errors[0] - error) ** 2 for error in errors[1:])
        if one.picks is not None:
            total += sum((comments - one.picks) ** 2)
            pairs = [(high, low) for high in comments[one.picks == 1] for low in comments[one.picks == 0]]
            total += strengths.pairs * sum((high - low - 1) ** 2 for high, low in pairs)
        for (row, column), edge in np.ndenumerate(one.similarity):
            link = edge and edge / np.sqrt(one.similarity[row].sum() * one.similarity[:, column].sum())
            if strengths.form == "exact":
                total += strengths.graph * link * (sentences[row] - comments[column]) ** 2
            else:
                total -= 2 * strengths.graph * link * sentences[row] * comments[column]
        if strengths.form == "paper":
            total += strengths.graph * (sentences @ sentences + comments @ comments)
    return total


def solve(examples, strengths):
    equations = Equations.empty(K, L)
    for example in examples:
        equations.add(example)
    return equations.solve(strengths, RIDGES)


@pytest.mark.parametrize("form", ["exact", "paper"])
@pytest.mark.parametrize("seed", range(3))
def test_the_closed_form_is_what_a_numerical_minimiser_finds(form, seed):
    examples, strengths = make_examples(seed), Strengths(0.4, 0.6, 2.0, form)
    found = minimize(loss, np.zeros(K + L), (examples, strengths), method="BFGS", jac="3-point").x
    assert solve(examples, strengths) == pytest.approx(found, abs=1e-5)


def test_equation_5_as_printed_does_not_minimise_equation_4():
    examples, exact = make_examples(0), Strengths(0.4, 0.6, 2.0)
    printed = solve(examples, Strengths(0.4, 0.6, 2.0, "paper"))
    assert loss(printed, examples, exact) > loss(solve(examples, exact), examples, exact) + 1e-4


def test_the_graph_alone_carries_sentence_labels_to_the_comment_scorer():
    examples = [one for one in make_examples(1) if one.picks is None]
    assert not solve(examples, Strengths(graph=0))[K:].any()
    assert solve(examples, Strengths(graph=1))[K:].all()


def test_logistic_regression_recovers_its_weights():
    features = np.random.default_rng(0).normal(size=(400, 2)) * [1, 10]
    chances = 1 / (1 + np.exp(-(features @ [2, -0.1] + 0.5)))
    fitted = fit_logistic(["a", "b"], features, chances, np.ones(400), 1e-9)
    assert fitted.weights == pytest.approx({"a": 2, "b": -0.1}, rel=1e-3)
