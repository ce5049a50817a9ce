"""The boosted baseline: gradient-boosted trees on the same features and labels as the linear scorers."""

from collections.abc import Callable, Container, Sequence

import numpy as np

from socialtl.evaluation.corpus import Unit
from socialtl.text.matrix import Floats
from socialtl.training.lessons import Lesson

Predictor = Callable[[Floats], Floats]


def boost_sentences(lessons: Sequence[Lesson], held_out: Container[Unit]) -> Predictor:
    taught = [one for one in lessons if one.is_article and one.summaries and one.unit not in held_out]
    return _boost([(one.article_features, one.recalls) for one in taught])


def boost_comments(lessons: Sequence[Lesson], held_out: Container[Unit]) -> Predictor:
    taught = [(one, one.picks) for one in lessons if one.unit not in held_out]
    return _boost([(one.comment_features[1], picks) for one, picks in taught if picks is not None])


def _boost(groups: Sequence[tuple[Floats, Floats]]) -> Predictor:
    """Labels are centred in each group, as only the order within it matters."""
    from sklearn.ensemble import HistGradientBoostingRegressor

    if not groups:
        return lambda rows: np.zeros(len(rows))
    features = np.vstack([rows for rows, _ in groups])
    labels = np.concatenate([own - own.mean() for _, own in groups])
    known = np.isfinite(features).any(axis=0)
    trees = HistGradientBoostingRegressor(max_iter=100, max_depth=4, early_stopping=False, random_state=0)
    trees.fit(features[:, known], labels)
    return lambda rows: np.asarray(trees.predict(rows[:, known]), float)
