"""Choosing what a timeline shows. Computing a day is a pure function."""

from socialtl.timeline.explain import Explanation
from socialtl.timeline.prepare import load_pipelines
from socialtl.timeline.recap import RecapRequest
