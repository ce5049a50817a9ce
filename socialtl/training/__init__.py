"""Learning a model from articles, abstracts, picks and reference timelines."""

from socialtl.training.corpus import Collection, load_collections
from socialtl.training.trainer import Trainer
