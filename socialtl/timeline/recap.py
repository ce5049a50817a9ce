"""The best days of an event, chosen with full hindsight."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from socialtl.records import Event
from socialtl.scoring.days import DAY_FEATURES, DAY_SCORER, day_features
from socialtl.scoring.keywords import Hints
from socialtl.scoring.model import Model
from socialtl.text.analysis import AnalysedArticle


def rank_days(articles: Sequence[AnalysedArticle], event: Event, model: Model) -> list[date]:
    """Every day of the event that was written on or about, best first."""
    days, features = day_features(articles, Hints.of(event.keywords))
    scores = model.scorer(DAY_SCORER).score(DAY_FEATURES, features)
    return [days[row] for row in np.argsort(-scores, kind="stable") if event.covers(days[row])]
