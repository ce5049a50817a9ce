"""Moderators' labels on comments, and the gate's heads that they teach."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import TypeAdapter

from socialtl.lang import passages_of
from socialtl.model import Head, Linear, Reading
from socialtl.moderation import HARMS, CommentText, read_wording
from socialtl.text.encoder import Encoder
from socialtl.text.vectors import sample
from socialtl.training.corpus import Collection, Report, read_values
from socialtl.training.heads import Freedom, fit_head
from socialtl.training.labels import text_hash

_MOST_OF_ONE_ANSWER = 1_500  # from a file that has no other, since it also teaches what its site looks like
# Added to a head's log odds. Plain argument often looks a little like abuse, and seldom like the rarer harms.
_CAUTION = {"abuse": -1.2, "hate": -0.4, "misinformation": -0.3, "privacy": 1.2, "self-harm": 1.2, "spam": 0.5}
_FREEDOMS = {
    "harm": Freedom(1.0, 2.2, 0.1, 0.2, 3, 0.06, lopsided=0.3),
    "unfit_wording": Freedom(0, 0, 0, 0.08, 3, 0.02, lopsided=0.3),
    "good_wording": Freedom(0, 0, 0, 0.1, 5),
    "good_meaning": Freedom(0, 1.8, 0.09, 0),
}


@dataclass(frozen=True)
class CommentLabel:
    """A verdict on a `text`, or on the comment of a `collection` whose text has this `hash`."""

    unfit: bool
    text: str | None = None
    collection: str | None = None
    hash: str | None = None
    kind: str | None = None  # one of `HARMS`. Any other counts as abuse
    harm: tuple[str, ...] = ()  # the sentences that make it unfit, if that is known
    glad: bool | None = None  # whether a desk would be glad to show it

    def __post_init__(self) -> None:
        if not (self.text or "").strip() and not (self.collection and self.hash):
            raise ValueError("a label needs a text, or a collection and a hash")


class LabelledComment(NamedTuple):
    source: str
    text: str
    label: CommentLabel


def load_comment_labels(
    paths: Sequence[Path], collections: Sequence[Collection], report: Report
) -> list[LabelledComment]:
    """Read the labels in these files. One whose text is in no collection is left out."""
    texts = {(one.name, text_hash(comment.text)): comment.text for one in collections for comment in one.comments}
    return [
        LabelledComment(path.name.partition(".")[0], text, label)
        for path in paths
        for label in read_values([path], TypeAdapter(CommentLabel).validate_python, report)
        if (text := label.text or texts.get((label.collection or "", label.hash or "")))
    ]


def fit_gate(comments: Sequence[LabelledComment], encoder: Encoder) -> dict[str, Head]:
    """Return each of the gate's heads that has enough examples."""
    texts = [(one, CommentText(one.text, encoder)) for one in _balanced(comments)]
    graded = [(text, one.label.glad) for one, text in texts if one.label.glad is not None]
    examples = {
        "unfit_wording": [(read_wording(text.text), one.label.unfit) for one, text in texts],
        "good_wording": [(read_wording(text.text), glad) for text, glad in graded],
        "good_meaning": [(text.meaning, glad) for text, glad in graded],
    }
    heads = {name: fit_head((), own, _FREEDOMS[name]) for name, own in examples.items()} | _fit_harms(texts)
    return {name: head for name, head in heads.items() if head}


def _balanced(comments: Sequence[LabelledComment]) -> Iterator[LabelledComment]:
    for source in sorted({one.source for one in comments}):
        own = sorted((one for one in comments if one.source == source), key=lambda one: text_hash(one.text))
        yield from own if len({one.label.unfit for one in own}) > 1 else sample(own, _MOST_OF_ONE_ANSWER)


def _fit_harms(texts: Sequence[tuple[LabelledComment, CommentText]]) -> dict[str, Head | None]:
    """Fit a head to the passages of each kind of harm. Where a label names none, a first head finds the worst."""
    sources = sorted({one.source for one, _ in texts})

    def fit(examples: list[tuple[str, Reading, bool]], caution: float = 0.0) -> Head | None:
        # Each source has a bias of its own while the head is fitted, so that its style is no sign of harm.
        marked = [(one._replace(measures=np.equal(sources, source) * 1.0), bad) for source, one, bad in examples]
        head = fit_head(sources, marked, _FREEDOMS["harm"])
        return head and replace(head, measures=Linear({}, {}, round(head.measures.bias + caution, 3)))

    harmless, harmful, unplaced = [], [], []
    for one, text in texts:
        kind = one.label.kind if one.label.kind in HARMS else "abuse"
        named = [piece for sentence in one.label.harm for piece in passages_of(sentence)]
        if one.label.unfit and not named and len(text.pieces) > 1:
            unplaced.append((kind, one.source, text.passages))
            continue
        for piece, reading in zip(text.pieces, text.passages, strict=True):
            if one.label.unfit and (not named or any(piece in other or other in piece for other in named)):
                harmful.append((kind, (one.source, reading, True)))
            else:
                harmless.append((one.source, reading, False))
    if unplaced and (first := fit([*harmless, *(one for _, one in harmful)])):
        for kind, source, passages in unplaced:
            harmful.append((kind, (source, max(passages, key=lambda one: first.log_odds((), one)), True)))
    own = {name: [one for kind, one in harmful if kind == name] for name in HARMS}
    return {name: fit([*harmless, *own[name]], _CAUTION.get(name, 0.0)) for name in HARMS}
