"""Learning a model from articles, abstracts, picks and reference timelines."""

from socialtl.training.corpus import Collection, load_collections
from socialtl.training.gate import LabelledComment, fit_gate, load_comment_labels
from socialtl.training.labels import LabelledArticle, load_labels
from socialtl.training.trainer import Trainer
