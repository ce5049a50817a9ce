"""Learning the corrections that a parse brings: ridge regression on what the day's scorer leaves unexplained."""

from collections.abc import Sequence

import numpy as np

from socialtl.scoring.comments import score_comment_pool
from socialtl.scoring.model import Linear, Model
from socialtl.scoring.sentence_parses import PARSE_FEATURES, parse_features
from socialtl.scoring.sentences import score_pool
from socialtl.settings import Settings
from socialtl.training.lessons import Lesson
from socialtl.training.scorers import centred

_LESSONS = 60  # with comments, and as many without: parsing is slow, and there are three weights
_SHORTLIST = 6
_RIDGE = 1.0


def sample_lessons(lessons: Sequence[Lesson]) -> list[Lesson]:
    kinds = ([one for one in lessons if one.summaries and bool(one.comments) == social] for social in (False, True))
    return [lesson for kind in kinds for lesson in kind[:: 1 + len(kind) // _LESSONS]]


def fit_parses(lessons: Sequence[Lesson], model: Model, settings: Settings) -> Linear:
    blocks, misses = [np.empty((0, len(PARSE_FEATURES)))], [np.empty(0)]
    for lesson in lessons:
        importances = score_pool(lesson.pool, model).importances
        rows = np.argsort(-importances, kind="stable")[:_SHORTLIST]
        best = np.argsort(-score_comment_pool(lesson.comments, lesson.pool.articles, model), kind="stable")
        comments = [lesson.comments[row].comment.text for row in best[:_SHORTLIST]]
        blocks.append(parse_features([lesson.pool.sentences[row].text for row in rows], comments, settings))
        miss = lesson.overlaps[rows] / max(lesson.overlaps.max(), 1e-9) - importances[rows]
        misses.append(miss - miss.mean())
    design = np.vstack([centred(block) for block in blocks])
    matrix = design.T @ design
    kept = np.diag(matrix) > 1e-12
    weights = np.linalg.solve(matrix + np.diag(_RIDGE * np.diag(matrix) + 1e-9), design.T @ np.concatenate(misses))
    names = [name for name, varies in zip(PARSE_FEATURES, kept, strict=True) if varies]
    return Linear.of(names, weights[kept].astype(float), np.zeros(len(names)))
