"""Measures, baselines and held-out experiments."""

from socialtl.evaluation.experiments import Experiments
from socialtl.evaluation.measures import Figure, Rouge
from socialtl.evaluation.timelines import OURS, PredictedTimeline
