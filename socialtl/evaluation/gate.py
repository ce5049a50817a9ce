"""How much toxic comment the gate keeps out, and how many editors' picks it loses in doing so."""

from collections.abc import Mapping, Sequence

from socialtl.records import Comment
from socialtl.timeline.gate import refusal

_TOXIC = 3  # and above, on a scale from 1 to 4


def gate_refusals(comments: Sequence[Comment], toxicity: Mapping[str, int]) -> dict[str, list[float]]:
    """For each labelled group, a 1 for each comment that is refused and a 0 for each that passes.

    `toxicity` holds ratings by comment id. The gate was developed on every other rated article, starting with the
    first by id, so the comments on the rest are also reported alone.
    """
    rated = [comment for comment in comments if comment.id in toxicity]
    toxic = [comment for comment in rated if toxicity[comment.id] >= _TOXIC]
    unseen = set(sorted({comment.article_id or "" for comment in rated})[1::2])
    groups = {
        "toxic, held-out articles": [comment for comment in toxic if comment.article_id in unseen],
        "toxic, all articles": toxic,
        "not toxic": [comment for comment in rated if toxicity[comment.id] == 1],
        "editors' picks": [comment for comment in comments if comment.editors_pick],
    }
    return {name: [float(bool(refusal(comment))) for comment in group] for name, group in groups.items() if group}
