"""Subject shifts, measured on streams that are spliced from known subjects."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import count, groupby
from random import Random

from benchmarks.tracker.tasks import COMMON_START, Story
from socialtl.analysis import AnalysedArticle, analyse_article
from socialtl.model import Model
from socialtl.records import Article, Event
from socialtl.settings import Settings
from socialtl.tracking.tracker import TrackerCandidate, TrackerVerdict, start_tracking, track_day

TOLERANCE = 2  # articles after a splice in which its shift must come


@dataclass(frozen=True)
class Splice:
    articles: tuple[Article, ...]
    joins: tuple[int, ...]  # the first article of every part but the first


def splices(stories: Sequence[Story], streams: int, shortest: int, longest: int, parts: int = 4) -> Iterator[Splice]:
    """Runs of consecutive articles from different stories, one after another."""
    random = Random(0)
    for _ in range(streams):
        articles: list[Article] = []
        joins = []
        for story in random.sample(stories, parts):
            size = min(random.randint(shortest, longest), len(story.articles))
            start = random.randint(0, len(story.articles) - size)
            joins.append(len(articles))
            articles += story.articles[start : start + size]
        yield Splice(tuple(articles), tuple(joins[1:]))


def tagged_verdicts(articles: Iterable[AnalysedArticle], model: Model) -> Iterator[TrackerVerdict]:
    """On articles in order of time that are all tagged with one event."""
    event = Event(id="story")
    state = start_tracking(event, model.tracker.idf)
    for day, group in groupby(articles, lambda article: article.day):
        verdicts, state = track_day(
            state, day, [TrackerCandidate(one, None, True) for one in group], event, Settings(), model, True
        )
        yield from verdicts


def key_paragraphs(articles: Iterable[AnalysedArticle], model: Model) -> frozenset[tuple[str, int]]:
    verdicts = tagged_verdicts(articles, model)
    return frozenset((verdict.article_id, number) for verdict in verdicts for number in verdict.key_paragraphs)


def measure_shifts(streams: Sequence[Splice], a_day: int, model: Model) -> tuple[float, float]:
    """Recall and precision. Any shift inside a part counts as wrong, though a real story has subjects of its own."""
    found = claimed = 0
    for stream in streams:
        days = (COMMON_START + timedelta(place // a_day) for place in count())
        verdicts = tagged_verdicts(map(analyse_article, stream.articles, days), model)
        shifts = [place for place, verdict in enumerate(verdicts) if verdict.shift and place]
        found += sum(any(0 <= shift - join <= TOLERANCE for shift in shifts) for join in stream.joins)
        claimed += len(shifts)
    return found / sum(len(stream.joins) for stream in streams), found / max(claimed, 1)
