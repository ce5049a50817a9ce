"""The features of a comment among the others of its day: its topic, its kind of words, and how readers took it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC
from functools import cache
from itertools import chain, pairwise, repeat

import numpy as np
from scipy.sparse import csr_array

from socialtl.analysis import AnalysedArticle
from socialtl.model import Model, WordLists
from socialtl.records import Comment
from socialtl.records.times import instant_of
from socialtl.scoring.comments.text_features import TEXT_FEATURES, AnalysedComment, net_votes, text_features
from socialtl.text.vectors import Floats, centroid_cosines, count_matrix, idf_array, vocabulary_of

MEANING_AXES = 32
MEANING_FEATURES = tuple(f"word_meaning_{axis + 1}" for axis in range(MEANING_AXES))
_ORDINARY_TERMS = 10  # imagined in every comment, so that a few odd words do not put it at an extreme

_MEASURES = ("tf_cosine", "tfidf_cosine", "kl", "js")
POOL_VOTES = ("votes_share", "votes_for_age")
COMMENT_FEATURES = (
    *TEXT_FEATURES,
    *(f"{reference}_{measure}" for reference in ("articles", "comments") for measure in _MEASURES),
    *MEANING_FEATURES,
    "replies",
    *POOL_VOTES,
)
_FEWEST_COMMENTS = 10  # with fewer, each one mostly resembles itself
_NEIGHBOURS = 20
_FEW_VOTES = 20  # so that the first vote of a quiet day is no landslide
_SMOOTHING = 0.1


def meaning_features(counts: csr_array, vocabulary: Iterable[str], lists: WordLists) -> Floats:
    """Return the mean place of each row's terms. A term counts once, so repeating one that scores well does not pay."""
    rows, places = _table(lists)
    used = counts.sign()
    sums = used @ places[list(map(rows.get, vocabulary, repeat(-1)))]
    means: Floats = sums / (used.sum(axis=1)[:, None] + _ORDINARY_TERMS)
    return means


@cache
def _table(lists: WordLists) -> tuple[dict[str, int], Floats]:
    """Return each term's row, and the rows. The last is for unlisted terms, which lie in the middle."""
    packed = np.frombuffer(bytes.fromhex("".join([*lists.meanings.values(), "8" * MEANING_AXES])), np.uint8)
    digits = np.column_stack(np.divmod(packed, 16)).reshape(-1, MEANING_AXES)
    return {term: row for row, term in enumerate(lists.meanings)}, digits - 8.0


def pool_features(comments: Sequence[AnalysedComment], articles: Sequence[AnalysedArticle], model: Model) -> Floats:
    """Return a row for each comment, and a column for each of `COMMENT_FEATURES`. NaN marks what cannot be known."""
    if not comments:
        return np.empty((0, len(COMMENT_FEATURES)))
    reception = _reception([item.comment for item in comments])
    return np.column_stack([text_features(comments), *_topicality(comments, articles, model), *reception])


def _topicality(comments: Sequence[AnalysedComment], articles: Sequence[AnalysedArticle], model: Model) -> list[Floats]:
    documents = [item.terms for item in comments]
    news = [tuple(chain.from_iterable(article.terms for article in articles))]
    vocabulary = vocabulary_of(documents + news)
    counts, weights = count_matrix(documents, vocabulary), idf_array(vocabulary, model.idf)
    talk = counts.sum(axis=0) * (len(comments) >= _FEWEST_COMMENTS)
    references = (count_matrix(news, vocabulary).sum(axis=0), talk)
    likeness = [column for reference in references for column in _compare(counts, reference, weights)]
    return [*likeness, meaning_features(counts, vocabulary, model.lists)]


def _compare(counts: csr_array, reference: Floats, idf: Floats) -> list[Floats]:
    """Return each row's `_MEASURES` against the term counts of a reference text."""
    if not reference.any():
        return [np.full(counts.shape[0], np.nan)] * len(_MEASURES)

    def by_row(votes: Floats) -> Floats:
        sums: Floats = csr_array((votes, counts.indices, counts.indptr), counts.shape) @ np.ones(len(reference))
        return sums

    lengths = by_row(counts.data)
    own = counts.data / np.repeat(lengths, np.diff(counts.indptr))
    smoothed = (1 - _SMOOTHING) * reference / reference.sum() + _SMOOTHING / len(reference)
    mixed = own + smoothed[counts.indices]
    entropy = -by_row(own * np.log(own))
    kl = -entropy - counts @ np.log(smoothed) / np.maximum(lengths, 1)
    # A term that the row lacks adds the same to JS whatever it is, so only the row's own terms are visited.
    js = np.log(2) + (counts.sign() @ (smoothed * np.log(smoothed)) - entropy - by_row(mixed * np.log(mixed))) / 2
    cosines = (centroid_cosines(counts, reference[None], weights)[:, 0] for weights in (np.ones(len(idf)), idf))
    return [*cosines, np.where(lengths > 0, kl, np.nan), js]


def _reception(comments: Sequence[Comment]) -> list[Floats]:
    """Measure replies and votes. A comment with no votes yet stands with those that have the usual number."""
    votes = np.array([net_votes(comment) for comment in comments])
    liked = np.maximum(votes, 0)
    share = np.sign(votes) * np.sqrt(np.expm1(abs(votes)) / (np.expm1(abs(votes).max()) + _FEW_VOTES))
    share -= np.clip(share, 0, max(float(np.median(share)), 0))  # the day's usual votes earn no more than none
    return [_replies(comments), share, _beyond_usual(comments, liked)]


def _replies(comments: Sequence[Comment]) -> Floats:
    """Return how many other readers answered each comment, on a log scale."""
    writers = {comment.id: comment.writer or comment.id for comment in comments}
    answers = {(comment.parent_id, writers[comment.id]) for comment in comments if comment.parent_id in writers}
    replies = Counter(parent for parent, writer in answers if parent and writer != writers[parent])
    return np.log1p([replies.get(comment.id, 0) for comment in comments])


def _beyond_usual(comments: Sequence[Comment], votes: Floats) -> Floats:
    """Return the votes beyond those of comments posted around the same time, as early ones have had more readers."""
    if not votes.any():
        return votes
    keys = [(comment.article_id or "", instant_of(comment.published, UTC), comment.id) for comment in comments]
    order = sorted(range(len(comments)), key=keys.__getitem__)
    thread = np.cumsum([0, *(keys[this][0] != keys[last][0] for last, this in pairwise(order))])
    places = np.arange(len(order))
    starts = np.maximum(places - _NEIGHBOURS, np.searchsorted(thread, thread, "left"))
    ends = np.minimum(places + _NEIGHBOURS + 1, np.searchsorted(thread, thread, "right"))
    running = np.concatenate([[0], np.cumsum(votes[order])])
    # The day's mean takes the comment's own place in the window, and so stands in when it has few neighbours.
    totals = running[ends] - running[starts] - votes[order] + votes.mean()
    usual = np.empty_like(votes)
    usual[order] = totals / (ends - starts)
    return np.maximum(votes - usual, 0)
