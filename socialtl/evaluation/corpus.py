"""Labelled data: articles with abstracts, comments with picks, and stories with reference timelines."""

import gzip
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from socialtl.errors import BadRecordError, SocialtlError, UsageError
from socialtl.records import Article, Comment, Event, Kind, parse_record
from socialtl.records.codec import describe, parse_json
from socialtl.records.items import HIDING
from socialtl.records.times import day_of
from socialtl.text.analysis import AnalysedArticle, analyse_article

Days = dict[date, list[str]]
Unit = tuple[str, str]  # what is held out together: a collection's name, and an article's id or "" for a whole story
T = TypeVar("T")

UNDATED = date(2000, 1, 1)  # stands in for a missing `published`, which abstracts and picks can do without
_ARTICLE_FILES = ("articles", "pairs")


@dataclass(frozen=True)
class Reference:
    """A timeline that an editor wrote."""

    days: Days
    name: str = ""

    @property
    def sentences_a_day(self) -> int:
        return max(1, round(sum(map(len, self.days.values())) / len(self.days)))


@dataclass(frozen=True, eq=False)
class Collection:
    """One folder of data. If it has references, its articles are one story."""

    name: str
    family: str  # the name of the folder above: stories of one family are reported together
    records: tuple[Article, ...]
    comments: tuple[Comment, ...] = ()
    references: tuple[Reference, ...] = ()
    keywords: tuple[str, ...] = ()

    @cached_property
    def articles(self) -> tuple[AnalysedArticle, ...]:
        analysed = (analyse_article(article, day_of(article.published, UTC)) for article in self.records)
        return tuple(sorted(analysed, key=lambda item: (item.day, item.article.id)))

    @cached_property
    def threads(self) -> dict[str, list[Comment]]:
        """The comments on each article, by its id."""
        threads: dict[str, list[Comment]] = {}
        for comment in sorted(self.comments, key=lambda comment: comment.id):
            if comment.article_id:
                threads.setdefault(comment.article_id, []).append(comment)
        return dict(sorted(threads.items()))

    @property
    def event(self) -> Event:
        return Event(id="story", keywords=self.keywords)


def load_collections(paths: Sequence[Path], report: Callable[[str], None]) -> list[Collection]:
    """Every folder at or below the paths that holds data. A file is read as articles. Bad lines go to `report`."""
    collections = []
    for path in paths:
        if not path.exists():
            raise UsageError(f"{path} does not exist")
        if path.is_file():
            collections.append(Collection(path.name, path.resolve().parent.name, *_records([path], [], report)))
            continue
        folders = [path, *sorted(folder for folder in path.rglob("*") if folder.is_dir())]
        found = [_load(folder, report) for folder in folders if _files(folder, *_ARTICLE_FILES, "comments")]
        if not found:
            raise UsageError(f"{path} holds no articles.jsonl or comments.jsonl, at any depth")
        collections += found
    return collections


def _load(folder: Path, report: Callable[[str], None]) -> Collection:
    records = _records(_files(folder, *_ARTICLE_FILES), _files(folder, "comments"), report)
    references = _read(_files(folder, "timelines"), TypeAdapter(Reference).validate_python, report)
    keywords: tuple[str, ...] = ()
    if (path := folder / "keywords.json").exists():
        try:
            keywords = TypeAdapter(tuple[str, ...]).validate_json(path.read_bytes())
        except ValidationError:
            report(f"{path}: must be a JSON list of strings")
    place = folder.resolve()
    return Collection(
        place.name, place.parent.name, *records, tuple(item for item in references if item.days), keywords
    )


def _files(folder: Path, *stems: str) -> list[Path]:
    return [
        path for stem in stems for ending in (".jsonl", ".jsonl.gz") if (path := folder / (stem + ending)).is_file()
    ]


def _records(
    articles: list[Path], comments: list[Path], report: Callable[[str], None]
) -> tuple[tuple[Article, ...], tuple[Comment, ...]]:
    """The last copy of each record, unless it is hidden."""

    def parser(kind: Kind) -> Callable[[Any], object]:
        def parse(value: Any) -> object:
            if isinstance(value, dict):
                value["published"] = value.get("published") or UNDATED
                if kind == "article" and value.get("type") is None and not value.get("title"):
                    value["title"] = " "  # an article may be known only by its comments
            return parse_record(value, kind)

        return parse

    records = [*_read(articles, parser("article"), report), *_read(comments, parser("comment"), report)]
    latest = {(record.type, record.id): record for record in records if isinstance(record, Article | Comment)}
    shown = [record for record in latest.values() if record.status not in HIDING]
    return tuple(r for r in shown if isinstance(r, Article)), tuple(r for r in shown if isinstance(r, Comment))


def _read(paths: list[Path], parse: Callable[[Any], T], report: Callable[[str], None]) -> Iterator[T]:
    for path in paths:
        try:
            with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
                for number, line in enumerate(lines, 1):
                    try:
                        if isinstance(value := parse_json(line if line.strip() else b"null"), BadRecordError):
                            raise value
                        if value is not None:
                            yield parse(value)
                    except (BadRecordError, ValidationError) as error:
                        report(f"{path}:{number}: {describe(error) if isinstance(error, ValidationError) else error}")
        except (OSError, EOFError) as error:
            raise SocialtlError(f"cannot read {path}: {error}") from None
