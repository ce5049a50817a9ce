"""The features of Wang et al.'s Table 2 that need a parse. They correct the importances on a day's shortlist."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from socialtl.scoring.model import Model
from socialtl.settings import Settings
from socialtl.text.matrix import Floats
from socialtl.text.parsing import Parse, parse
from socialtl.text.terms import STOP_WORDS

PARSE_SCORER = "sentence_parse"
PARSE_FEATURES = ("entities", "comment_relations_mean", "comment_relations_sum")
_UNNAMED = frozenset("DATE TIME PERCENT MONEY QUANTITY ORDINAL CARDINAL".split())


def parse_features(sentences: Sequence[str], comments: Sequence[str], settings: Settings) -> Floats:
    """A row for each sentence. With no comments, the relations' columns are missing."""
    theirs = Counter(relation for comment in comments for relation in _relations(parse(comment, settings)))
    rows = []
    for sentence in sentences:
        tokens = parse(sentence, settings)
        own = _relations(tokens)
        echoes = sum(theirs[relation] for relation in own) / len(comments) if comments else np.nan
        names = sum(token.opens_entity and token.entity not in _UNNAMED for token in tokens)
        rows.append((np.log1p(names), echoes / max(len(own), 1), np.log1p(echoes)))
    return np.array(rows).reshape(-1, len(PARSE_FEATURES))


def corrected(
    importances: Floats, sentences: Sequence[str], comments: Sequence[str], settings: Settings, model: Model
) -> Floats:
    """The corrections sum to nothing, so the shortlist as a whole keeps its place above the rest."""
    if not sentences:
        return importances
    shifts = model.scorer(PARSE_SCORER).score(PARSE_FEATURES, parse_features(sentences, comments, settings))
    revised: Floats = np.clip(importances + shifts - shifts.mean(), 0, 1)
    return revised


def _relations(tokens: Parse) -> set[tuple[str, str, str]]:
    """(head, relation, dependent), between content words."""
    found = ((tokens[one.head].lemma, one.relation, one.lemma) for one in tokens if one.pos != "PUNCT")
    return {(head, kind, word) for head, kind, word in found if kind != "ROOT" and STOP_WORDS.isdisjoint((head, word))}
