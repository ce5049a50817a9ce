"""The order in which a day's sentences are read."""

from collections.abc import Sequence
from itertools import groupby

from socialtl.timeline.prepared import SentenceCandidate


def reading_order(candidates: Sequence[SentenceCandidate], chosen: Sequence[int], values: Sequence[float]) -> list[int]:
    """The most valuable first, each article's together and in its order, and none before its context."""
    articles = [candidates[row].shown.article_id for row in sorted(chosen, key=lambda row: (-values[row], row))]
    order = sorted(chosen, key=lambda row: (articles.index(candidates[row].shown.article_id), candidates[row].index))
    for row in list(order):
        context = [other for other in order if other in (candidates[row].supporters or ())]
        if context and order.index(context[0]) > order.index(row):
            order.remove(row)
            order.insert(order.index(context[0]) + 1, row)
    return order


def by_thread(sentences: Sequence[SentenceCandidate], threads: Sequence[str]) -> list[int]:
    """New places, in which an article's sentences move up behind the thread that they go on with."""
    order: list[int] = []
    for _, run in groupby(range(len(sentences)), key=lambda place: sentences[place].shown.article_id):
        places, articles = list(run), [sentences[place].shown.article_id for place in order]
        ends = [
            at + 1
            for at, earlier in enumerate(order)
            if threads[earlier] == threads[places[0]] and articles[at] not in articles[at + 1 :]
        ]
        can_move = ends and not any(sentences[place].supporters for place in places)
        at = ends[-1] if can_move else len(order)
        order[at:at] = places
    return order
