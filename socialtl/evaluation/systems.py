"""The settings and weights that are compared: the paper's variants, and the objective less one term at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from socialtl.evaluation.corpus import Unit
from socialtl.scoring.model import Model
from socialtl.settings import Settings

ModelFor = Callable[[Unit], Model]  # gives a model that never saw the unit

OURS = "socialtl"
_TERMS = ("coverage", "continuity", "redundancy", "staleness")


def ablations(settings: Settings, model: Model, wanted: bool) -> Iterator[tuple[str, Settings, Model]]:
    """For stories with no comments, where Thread and the Opt variants are one system."""
    yield OURS, settings, model
    for term in _TERMS if wanted else ():
        name = "without continuity (Basic)" if term == "continuity" else f"without {term}"
        yield name, settings, replace(model, objective=replace(model.objective, **{term: 0.0}))
