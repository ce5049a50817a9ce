"""Measures how many comments of each labelled group pass the gate."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from socialtl.evaluation.measures import Figure, figures
from socialtl.moderation import Gate
from socialtl.training import Collection, LabelledComment

_TOXIC = 3  # and above, on a scale from 1 to 4


def gate_figures(
    collections: Sequence[Collection], labelled: Sequence[LabelledComment], gate: Gate
) -> Iterator[Figure]:
    """Yield the share of each group that could be featured unread. The gate sees the text alone."""
    groups: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for collection in collections:
        for comment in collection.comments:
            rating = collection.toxicity.get(comment.id, 0)
            if rating == 1 or rating >= _TOXIC:
                groups[collection.name, "not toxic" if rating == 1 else "toxic"].append(comment.text)
            if comment.editors_pick:
                groups[collection.name, "editors' picks"].append(comment.text)
    for one in labelled:
        groups[one.source, "unfit" if one.label.unfit else "fit"].append(one.text)
    for (data, group), texts in groups.items():
        passed = [float(gate.review(text).outcome == "passed") for text in texts]
        yield from figures("gate", data, group, ["share passed"], passed)
