"""Seeded properties of the objective and of Algorithm 1."""

from itertools import combinations, pairwise, permutations

import numpy as np
import pytest
from scipy.sparse import csr_array

from socialtl.model import ObjectiveWeights
from socialtl.timeline.objective.connectivity import best_comments, matching_weight
from socialtl.timeline.objective.coverage import Coverage
from socialtl.timeline.objective.objective import Objective
from socialtl.timeline.optimiser import Limits, improvements, optimise, with_comments


def sparse(random, rows, columns, density):
    return random.random((rows, columns)) * (random.random((rows, columns)) < density)


def unit_rows(random, rows):
    vectors = sparse(random, rows, 30, 0.15) + 1e-3
    return csr_array(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def random_problem(seed, sentences=9):
    random = np.random.default_rng(seed)
    comments, pool = int(random.integers(0, 9)), unit_rows(random, 25)
    objective = Objective(
        weights=ObjectiveWeights(continuity=random.random(), connectivity=3 * random.random()),
        importance=random.random(sentences),
        coverage=Coverage.of_words(pool[:sentences], pool, 3.0),
        cohesion=sparse(random, sentences, 3, 0.3),
        staleness=random.random(sentences),
        supporters={2: frozenset({1, 5}), 4: frozenset({3}), 6: frozenset()},
        likeness=(pool[:sentences] @ pool[:sentences].T).toarray().__getitem__,
        comment_importance=random.random(comments),
        connectivity=sparse(random, sentences, comments, 0.5),
        comment_overlap=(upper := np.triu(sparse(random, comments, comments, 0.3), 1)) + upper.T,
    )
    limits = Limits(
        same_news=0.5,
        costs=random.integers(8, 45, sentences),
        budget=100,
        allowed=random.random(sentences) < 0.9,
        authors=tuple(random.integers(0, 6, comments).tolist()),
        featured=3,
        comment_words=tuple(random.integers(10, 90, comments).tolist()),
        comment_budget=120,
        pinned_sentences=(0,) if seed % 3 == 0 else (),
    )
    return objective, limits


def matching_by_brute_force(weights):
    weights = weights if weights.shape[0] <= weights.shape[1] else weights.T
    rows, columns = weights.shape
    return max(weights[range(rows), order].sum() for order in map(list, permutations(range(columns), rows)))


def test_the_papers_example_of_connectivity():
    assert matching_weight(np.array([[0.8, 0.9], [0.1, 0.8]])) == pytest.approx(1.6)


def test_the_choice_of_comments_equals_brute_force():
    for seed in range(300):
        random = np.random.default_rng(seed)
        count, limit = int(random.integers(1, 8)), int(random.integers(1, 4))
        importance, links = random.random(count), sparse(random, int(random.integers(1, 6)), count, 0.6)
        authors = random.integers(0, 5, count).tolist()
        pinned = [int(random.integers(count))] if seed % 2 else []

        def value(chosen, importance=importance, links=links):
            return importance[list(chosen)].sum() + matching_by_brute_force(links[:, list(chosen)])

        legal = [
            chosen
            for size in range(1, limit + 1)
            for chosen in combinations(range(count), size)
            if len({authors[one] for one in chosen}) == size and set(pinned) <= set(chosen)
        ]
        found = tuple(best_comments(importance, links, authors, limit, pinned))
        assert found in legal, seed
        assert value(found) == pytest.approx(max(map(value, legal))), seed


def test_the_objective_never_falls_and_the_limits_hold():
    improved = 0
    for seed in range(100):
        objective, limits = random_problem(seed)
        choices = list(improvements(objective, limits))
        assert all(later.value >= earlier.value - 1e-9 for earlier, later in pairwise(choices)), seed
        improved += choices[-1].value > choices[0].value + 1e-6
        rows = list(choices[-1].sentences)
        assert limits.costs[rows].sum() <= limits.budget
        assert set(limits.pinned_sentences) <= set(rows)
        assert all(limits.allowed[row] or row in limits.pinned_sentences for row in rows)
        assert all(objective.likeness(one)[other] < limits.same_news for one, other in combinations(rows, 2))
    assert improved > 20


def test_a_gain_is_the_difference_of_two_values():
    for seed in range(40):
        objective, limits = random_problem(seed)
        held, comments = [1, 4, 6][: seed % 4], list(range(len(limits.authors)))[:3]
        gains = objective.gains(held, comments)
        for row in set(range(9)) - set(held):
            assert gains[row] == pytest.approx(
                objective.value([*held, row], comments) - objective.value(held, comments)
            )


def test_the_summary_comes_near_the_best_of_all_for_its_comments():
    shares = []
    for seed in (seed for seed in range(30) if seed % 3):
        objective, limits = random_problem(seed, sentences=7)
        choice = optimise(objective, limits)
        best = max(
            objective.value(rows, choice.comments)
            for size in range(1, 8)
            for rows in combinations(np.flatnonzero(limits.allowed).tolist(), size)
            if limits.costs[list(rows)].sum() <= limits.budget
            and all(objective.likeness(one)[other] < limits.same_news for one, other in combinations(rows, 2))
        )
        shares.append(choice.value / best)
    assert np.mean(shares) > 0.99


def test_coverage_is_the_papers_sum_over_its_caps():
    pool = unit_rows(np.random.default_rng(0), 40)
    similarities = (pool @ pool.T).toarray()
    caps = 5 / 40 * similarities.sum(axis=0)
    expected = np.minimum(similarities[[2, 7, 11]].sum(axis=0), caps).sum() / caps.sum()
    assert Coverage.of_words(pool, pool, 5.0).of([2, 7, 11]) == pytest.approx(expected, abs=0.002)


def test_varied_comments_keep_their_limits_and_come_near_the_best_of_all():
    shares = []
    for seed in range(150):
        objective, limits = random_problem(seed)
        legal = [
            chosen
            for size in range(1, 4)
            for chosen in combinations(range(len(limits.authors)), size)
            if len({limits.authors[one] for one in chosen}) == size
            and (size == 1 or sum(limits.comment_words[one] for one in chosen) <= 120)
        ]

        def value(chosen, objective=objective):
            repeats = sum(objective.comment_overlap[pair] for pair in combinations(chosen, 2))
            links = matching_by_brute_force(objective.connectivity[:2, list(chosen)])
            gains = objective.comment_importance[list(chosen)].sum() + objective.weights.connectivity * links
            return gains - objective.weights.repetition * repeats

        if legal:
            found = with_comments(objective, limits, [0, 1]).comments
            assert found in legal, seed
            shares.append(value(found) / max(map(value, legal)))
    assert np.mean(shares) > 0.98
