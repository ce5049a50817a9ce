"""Articles that are off the story once its keywords are set aside, and what editors' vetoes say about them.

A veto may be for legal reasons, so it counts fully only if its own article is off the story.
"""

from collections.abc import Sequence

import numpy as np

from socialtl.text.terms import terms_of
from socialtl.tracking.memory import TrackerState
from socialtl.tracking.sketch import Sketch, Space

OFF_STORY = 0.3  # of the likeness that the story's own articles have to one another
LEAST_LIKENESS = 0.12


class Strays:
    def __init__(self, state: TrackerState, keywords: Sequence[str]) -> None:
        positives = state.positives
        self._count = count = len(positives)
        self._space = Space([*positives, *(veto.sketch for veto in state.vetoes)])
        rows = self._space.detail
        rows[:, self._space.columns(terms_of(" ".join(keywords)))] = 0  # both senses of a keyword hold it
        gram = rows @ rows[:count].T
        usual = np.median(gram[np.triu_indices(count, 1)]) if count > 1 else LEAST_LIKENESS
        self._bar = OFF_STORY * usual
        self._off_story = np.median(gram[count:], axis=1) < self._bar

    def shares_only_keywords(self, sketch: Sketch) -> bool:
        return bool(self._space.cosines(sketch)[: self._count].max() < self._bar / 2)

    def is_like_a_vetoed_stray(self, sketch: Sketch) -> bool:
        """It is off the story, and like a vetoed article that is too."""
        cosines = self._space.cosines(sketch)
        nearest = cosines[self._count :][self._off_story].max(initial=0)
        return bool(nearest >= LEAST_LIKENESS and np.median(cosines[: self._count]) < self._bar)

    def is_nearest_to_a_veto(self, sketch: Sketch) -> bool:
        return bool(self._space.cosines(sketch).argmax() >= self._count)
