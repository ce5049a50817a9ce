"""Stories of any size, made from real text and varied so that no cache or duplicate filter makes them easy."""

import gzip
import random
import re
from datetime import UTC, datetime, timedelta
from functools import cache

import orjson

START = datetime(2014, 3, 8, tzinfo=UTC)
UKRAINE = {"articles": 3_779, "comments": 646_961, "days": 115}  # the largest story in Wang et al.
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


def read(path):
    with gzip.open(path) as lines:
        return [orjson.loads(line) for line in lines]


@cache
def article_texts(data):
    paths = sorted(data.glob("timelines/*/*/articles.jsonl.gz"), reverse=True)
    return [one["text"] for path in paths for one in read(path) if len(one["text"]) < 30_000]


@cache
def comment_sentences(data):
    return [_SENTENCE_END.split(one["text"]) for one in read(data / "comments/nyt_covid_2020/comments.jsonl.gz")]


def story(data, articles, comments, days, name="story", seed=0, start=START):
    """Each article is another real one. Each comment joins the start of one real comment to the end of another."""
    rng, texts, sentences = random.Random(seed), article_texts(data), comment_sentences(data)
    first = rng.randrange(len(texts)) if seed else 0
    times = sorted(start + timedelta(seconds=rng.randrange(days * 86_400)) for _ in range(articles))
    made = [
        {"id": f"{name}-a{n}", "published": time, "text": texts[(first + n) % len(texts)], "events": [name]}
        for n, time in enumerate(times)
    ]

    def comment(number):
        article, one, other = made[number * articles // comments], rng.choice(sentences), rng.choice(sentences)
        return {
            "type": "comment",
            "id": f"{name}-c{number}",
            "article_id": article["id"],
            "published": article["published"] + timedelta(seconds=int(rng.expovariate(1 / 14_400))),
            "author": f"reader {rng.randrange(100_000)}",
            "upvotes": int(rng.paretovariate(1)) - 1,
            "text": " ".join(one[: (len(one) + 1) // 2] + other[(len(other) + 1) // 2 :] or one),
        }

    return made, [comment(number) for number in range(comments)]


def write(path, records):
    path.write_bytes(b"".join(orjson.dumps(record) + b"\n" for record in records))
    return path


def story_files(data, folder, name="story", **size):
    """The arguments that give the story to a command."""
    articles, comments = folder / f"{name}-articles.jsonl", folder / f"{name}-comments.jsonl"
    if not comments.exists():
        for path, records in zip((articles, comments), story(data, name=name, **size), strict=True):
            write(path, records)
    return [articles, "--comments", comments, "--event", name]
