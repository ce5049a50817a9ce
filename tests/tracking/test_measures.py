import numpy as np
import pytest

from benchmarks.tracker.measures import Figures, measure
from benchmarks.tracker.tasks import Story, mixed, task_of
from benchmarks.tracker.training import SIGNS, TaskExamples, fit_network
from socialtl.model_file import load_model
from socialtl.tracking.features import FEATURES
from tests.tracking.stories import CHESS, FIRE, articles


def test_a_task_starts_at_its_first_seed_and_does_not_score_the_seeds():
    fire = Story("fire", tuple(articles(FIRE, 2, "fire")))
    task = task_of(fire, mixed([fire, Story("chess", tuple(articles(CHESS)))]), seeds=2)
    assert {one.id for one in task.feed} == {"fire2", "fire3", "fire4", "a2", "a3"}
    assert measure([task], [{"fire2", "fire3", "a2"}]) == Figures(2 / 3, 1 / 3, 1 / 2)


def test_a_network_learns_a_rule():
    features = np.random.default_rng(0).random((400, len(FEATURES)))
    belongs = features[:, list(FEATURES).index("like_seeds")] > features[:, list(FEATURES).index("quiet_days")]
    network = fit_network([TaskExamples(features[:300], belongs[:300] * 1.0, 1.0)])
    odds = np.array([network.log_odds(dict(zip(FEATURES, row, strict=True))) for row in features[300:].tolist()])
    assert np.mean((odds > 0) == belongs[300:]) > 0.9


@pytest.mark.parametrize("name", [name for name in FEATURES if SIGNS[name]])
def test_each_feature_moves_the_shipped_network_one_way(name):
    network = load_model().tracker.network
    assert (SIGNS[name] * np.array(network.hidden[name]) * network.output >= 0).all()
