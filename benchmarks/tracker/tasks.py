"""Tracking tasks: a story's seeds, the feed to judge, and which of its articles are the story's."""

import gzip
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, timedelta
from itertools import groupby
from pathlib import Path

import orjson

from socialtl.analysis import text_of
from socialtl.records import Article, Event
from socialtl.records.times import day_of
from socialtl.text.phrases import KeywordIndex
from socialtl.training.corpus import Collection

COMMON_START = date(2020, 1, 1)


@dataclass(frozen=True)
class Story:
    name: str
    articles: tuple[Article, ...]  # in order of day and id
    keywords: tuple[str, ...] = ()


@dataclass(frozen=True)
class Task:
    story: Story
    event: Event
    feed: tuple[Article, ...]  # from the first seed's day on, without the seeds
    wanted: frozenset[str]


def day_published(article: Article) -> date:
    return day_of(article.published, UTC)


def in_order(articles: Sequence[Article]) -> tuple[Article, ...]:
    return tuple(sorted(articles, key=lambda article: (day_published(article), article.id)))


def by_day(articles: Sequence[Article]) -> Iterator[tuple[date, list[Article]]]:
    return ((day, list(group)) for day, group in groupby(articles, day_published))


def load_incidents(path: Path) -> tuple[list[Story], tuple[Article, ...]]:
    """The stories and the whole feed, from a gzipped file of articles that list their `incidents`."""
    feed, incidents = [], defaultdict(list)
    with gzip.open(path) as lines:
        for row in map(orjson.loads, lines):
            day = date.fromisoformat(row["published"])
            feed.append(Article(id=row["id"], published=day, title=row["title"], text=row["text"]))
            for incident in row["incidents"]:
                incidents[incident].append(feed[-1])
    return [Story(name, in_order(articles)) for name, articles in sorted(incidents.items())], in_order(feed)


def story_of(collection: Collection) -> Story:
    return Story(collection.name, in_order(collection.records), collection.keywords)


def mixed(stories: Sequence[Story]) -> tuple[Article, ...]:
    return in_order([article for story in stories for article in story.articles])


def retimed(story: Story, speed: int = 1) -> Story:
    """The story from a start that all share, so that stories of different years compete."""
    first = day_published(story.articles[0])
    days = (COMMON_START + timedelta((day_published(one) - first).days // speed) for one in story.articles)
    moved = [replace(one, published=day) for one, day in zip(story.articles, days, strict=True)]
    return replace(story, articles=in_order(moved))


def task_of(story: Story, feed: Sequence[Article], seeds: int, skip: int = 0) -> Task:
    """The seeds are the story's first articles. If it has keywords they must hold one, as some sets have strays."""
    index = KeywordIndex({story.name: story.keywords})
    chosen: list[Article] = []
    for article in story.articles[skip:]:
        if len(chosen) < seeds and (not story.keywords or index.match(text_of(article))):
            chosen.append(article)
    start, left_out = day_published(chosen[0]), {seed.id for seed in chosen}
    judged = tuple(one for one in feed if day_published(one) >= start and one.id not in left_out)
    wanted = {one.id for one in story.articles if day_published(one) >= start} - left_out
    return Task(story, Event(id="story", seeds=tuple(map(text_of, chosen)), start=start), judged, frozenset(wanted))
