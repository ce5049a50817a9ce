import numpy as np
import pytest
from sklearn.svm import LinearSVC

from socialtl.text.vectors import unit_rows
from socialtl.tracking.svm import COST, hardest_negatives, train_on_best_window, train_svm


def examples(seed):
    rows = np.random.default_rng(seed).random((14, 6)) ** 2
    rows[:7, :2] += 0.6
    return unit_rows(rows)


@pytest.mark.parametrize("seed", range(10))
def test_margins_are_those_of_liblinear(seed):
    rows = examples(seed)
    svm = train_svm(rows @ rows.T, list(range(7)), list(range(7, 14)))
    reference = LinearSVC(C=COST, tol=1e-10, max_iter=100_000).fit([*rows, np.zeros(6)], [1] * 7 + [0] * 8)
    assert [svm.margin(rows @ row) for row in rows] == pytest.approx(reference.decision_function(rows), abs=1e-4)


def test_the_held_out_margin_is_that_of_training_without_the_newest():
    gram = np.full((5, 5), 0.1) + 0.9 * np.eye(5)
    gram[:3, :3] = np.maximum(gram[:3, :3], 0.4)
    assert train_svm(gram, [0, 1, 2], [3, 4]).held_out == pytest.approx(train_svm(gram, [0, 1], [3, 4]).margin(gram[2]))


def test_negatives_are_ranked_by_nearness_to_the_positives():
    rows = unit_rows(np.array([[1, 0, 0], [1, 0.2, 0], [0, 0, 1], [1, 0, 1], [1, 0, 3.0]]))
    assert hardest_negatives(rows @ rows.T, [0, 1], [2, 3, 4]) == [3, 4]


def test_the_window_ends_where_the_subject_began():
    subject = np.array([0, 0, 0, 0, 1, 1, 1, 1, *range(2, 10)])
    gram = 0.5 * (subject[:, None] == subject) + 0.5 * np.eye(16)
    svm = train_on_best_window(gram, list(range(8)), list(range(8, 16)), by_margin=True)
    assert np.flatnonzero(svm.coefficients > 0).tolist() == [4, 5, 6, 7]
