"""The features of a comment that need only its own record. `editors_pick` is the label, and is never read here."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import copysign, log1p

import numpy as np

from socialtl.lang import COUNTS
from socialtl.records import Comment
from socialtl.text.phrases import Terms
from socialtl.text.vectors import Floats

_WORDS, _SENTENCES, _SYLLABLES, _COMPLEX = map(COUNTS.index, ("words", "sentences", "syllables", "complex"))
_RATED = [place for place in range(len(COUNTS)) if place not in (_WORDS, _SENTENCES, _SYLLABLES)]
# Caps keep padding, and the repetition of words that score well, from paying.
_FULL_LENGTH = 250
_HIGHEST_SHARE = 0.2
_LONGEST_SENTENCE = 40
_SHORT = 20

TEXT_FEATURES = (
    *COUNTS,
    *(f"{COUNTS[place]}_share" for place in _RATED),
    *("sentence_length", "flesch_kincaid", "gunning_fog", "tfidf_sum", "tfidf_mean", "variety"),
    *("reply", "opens_with_quote", "opens_in_lower_case", "unfinished"),
)
ARRIVAL_VOTES = ("votes",)
ARRIVAL_FEATURES = (*TEXT_FEATURES, *ARRIVAL_VOTES)


@dataclass(slots=True)
class AnalysedComment:
    """A comment with its terms and score. Hundreds of thousands are kept, so it is small, and it never changes."""

    comment: Comment
    terms: Terms
    counts: bytes
    tfidf: float  # the sum over its terms
    variety: float  # the share of its terms that are not repeats
    score: float = 0.0  # on arrival

    @property
    def text(self) -> str:
        return self.comment.text


def arrival_features(comments: Sequence[AnalysedComment]) -> Floats:
    """Return a row for each comment, and a column for each of `ARRIVAL_FEATURES`."""
    return np.column_stack([text_features(comments), [net_votes(item.comment) for item in comments]])


def net_votes(comment: Comment) -> float:
    """Return upvotes less downvotes, on a log scale. No votes yet is zero, whether or not the feed says so."""
    votes = (comment.upvotes or 0) - (comment.downvotes or 0)
    return copysign(log1p(abs(votes)), votes)


def text_features(comments: Sequence[AnalysedComment]) -> Floats:
    """Return a row for each comment, and a column for each of `TEXT_FEATURES`."""
    counts = unpack_counts([item.counts for item in comments])
    terms, tfidf, variety, *form = np.array([_particulars(item) for item in comments]).reshape(-1, 7).T
    words = np.maximum(counts[:, _WORDS], 1)
    counts[:, _SENTENCES] += form[-1]  # a last sentence with no full stop
    sentence_length = np.minimum(words / np.maximum(counts[:, _SENTENCES], 1), _LONGEST_SENTENCE)
    kept = np.minimum(_FULL_LENGTH / words, 1)
    return np.column_stack(
        [
            np.log1p(counts * kept[:, None]),
            np.minimum(counts[:, _RATED] / np.maximum(words, _SHORT)[:, None], _HIGHEST_SHARE),
            sentence_length,
            0.39 * sentence_length + 11.8 * np.minimum(counts[:, _SYLLABLES] / words, 3) - 15.59,
            0.4 * (sentence_length + 100 * np.minimum(counts[:, _COMPLEX] / words, 0.5)),
            np.log1p(tfidf * kept),
            tfidf / np.maximum(terms, 1),
            variety,
            *form,
        ]
    )


def _particulars(item: AnalysedComment) -> tuple[float, ...]:
    text = item.comment.text.strip()
    first = text[:1]
    is_reply = item.comment.parent_id is not None or first == "@"
    is_unfinished = text[-1:] not in ".?!…\"'”’)"
    return len(item.terms), item.tfidf, item.variety, is_reply, first in '"“>', first.islower(), is_unfinished


def unpack_counts(packed: Sequence[bytes]) -> Floats:
    """Return a row for each text, and a column for each of `COUNTS`."""
    return np.frombuffer(b"".join(packed), "<u2").reshape(-1, len(COUNTS)).astype(np.float64)
