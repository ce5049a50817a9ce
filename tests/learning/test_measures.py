from datetime import date

import numpy as np
import pytest

from socialtl.evaluation.experiments import even_folds
from socialtl.evaluation.measures import Rouge, RougeCounts, f1_of_means, figures, score_timeline
from socialtl.evaluation.rankings import ndcg

FIRST, SECOND, THIRD = (date(2024, 3, day) for day in (1, 2, 3))


@pytest.fixture(scope="module")
def rouge():
    return Rouge({"the", "at"}, {"broke": "break"})


def test_rouge_counts_stems_without_stop_words(rouge):
    assert rouge.stems(["The dams broke at dawn."]) == ["dam", "break", "dawn"]
    assert RougeCounts.of(rouge.bigrams(["The dam breaks."]), rouge.bigrams(["Dams broke at dawn."])) == (1, 1, 2)


def test_su4_skips_at_most_four_words(rouge):
    grams = rouge.skip_bigrams(["a b c d e f g"])
    assert ("a", "f") in grams and ("a", "g") not in grams
    assert grams.total() == 7 + 6 + 5 + 4 + 3 + 2


def test_a_day_out_by_one_earns_half(rouge):
    reference = {FIRST: ["Dam broke."], THIRD: ["Mayor quit office today."]}
    scores = score_timeline({FIRST: ["Dam broke."], SECOND: ["Mayor quit."]}, reference, rouge)
    assert scores == pytest.approx(np.array([[3 / 4, 3 / 6], [1.5 / 2, 1.5 / 4], [1 / 2, 1 / 2]]))
    assert score_timeline(reference, reference, rouge).min() == 1
    assert score_timeline({}, reference, rouge).max() == 0


def test_precision_and_recall_are_averaged_before_f1():
    assert f1_of_means(np.array([[[1.0, 0.0]], [[0.0, 1.0]]])) == pytest.approx([0.5])


def test_tied_scores_share_their_places_in_a_ranking():
    assert ndcg(np.array([1.0, 1.0, 0.0]), np.array([1.0, 0.0, 0.0]), 3) == pytest.approx((1 + 1 / np.log2(3)) / 2)


def test_an_interval_is_about_two_standard_errors_each_way():
    (figure,) = figures("task", "data", "system", ["share"], [0, 1] * 200)
    assert (figure.low, figure.value, figure.high) == pytest.approx((0.451, 0.5, 0.549), abs=0.01)


def test_every_unit_is_held_out_once():
    units = [("set", str(number)) for number in range(14)]
    assert sorted(unit for fold in even_folds(units, 6) for unit in fold) == sorted(units)
