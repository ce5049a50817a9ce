"""Labelled data: articles with abstracts, comments with picks, and stories with reference timelines."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

from pydantic import TypeAdapter, ValidationError

from socialtl.analysis import AnalysedArticle, analyse_article
from socialtl.errors import BadRecordError, SocialtlError, UsageError
from socialtl.formats.read import check_end, json_values, unpacked
from socialtl.records import Article, Comment, Event, Kind, Notice, Record, parse_record
from socialtl.records.codec import describe
from socialtl.records.items import HIDING

TextsByDay = dict[date, list[str]]
Unit = tuple[str, str]  # what is held out together: a collection's name, and an article's id or "" for a whole story
Report = Callable[[str], None]  # hears of each bad line
T = TypeVar("T")

UNDATED = date(2000, 1, 1)  # stands in for a missing `published`, which abstracts and picks can do without
_ARTICLE_FILES = ("articles", "pairs")


@dataclass(frozen=True)
class Reference:
    """A timeline that an editor wrote."""

    days: TextsByDay
    name: str = ""

    @property
    def sentences_a_day(self) -> int:
        return max(1, round(sum(map(len, self.days.values())) / len(self.days)))


@dataclass(frozen=True, eq=False)
class Collection:
    """One folder of data. If it has references, its articles are one story."""

    name: str
    records: tuple[Article, ...]
    comments: tuple[Comment, ...] = ()
    references: tuple[Reference, ...] = ()
    keywords: tuple[str, ...] = ()
    family: str = ""  # the name of the folder above: stories of one family are reported together
    toxicity: Mapping[str, int] = field(default_factory=dict)  # ratings from 1 to 4, by comment

    @cached_property
    def articles(self) -> tuple[AnalysedArticle, ...]:
        analysed = (analyse_article(article, article.day(UTC), article.later_update(UTC)) for article in self.records)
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


def load_collections(paths: Sequence[Path], report: Report, comments: Sequence[Path] = ()) -> list[Collection]:
    """Load every folder at or below the paths that holds data, then the files, with `comments`, as one collection."""
    collections = []
    if missing := [path for path in (*paths, *comments) if not path.exists()]:
        raise UsageError(f"{missing[0]} does not exist")
    for path in filter(Path.is_dir, paths):
        folders = [path, *sorted(folder for folder in path.rglob("*") if folder.is_dir())]
        found = [_load(folder, report) for folder in folders if _files(folder, *_ARTICLE_FILES, "comments")]
        if not found:
            raise UsageError(f"{path} holds no articles.jsonl or comments.jsonl, at any depth")
        collections += found
    if (files := [path for path in paths if not path.is_dir()]) or comments:
        collections.append(_collect([*files, *comments][0].name, files, comments, report))
    if len(names := Counter(collection.name for collection in collections)) < len(collections):
        raise UsageError(f"two folders are named {names.most_common(1)[0][0]}: name each once")
    return collections


def _load(folder: Path, report: Report) -> Collection:
    references = read_values(_files(folder, "timelines"), TypeAdapter(Reference).validate_python, report)
    keywords: tuple[str, ...] = ()
    if (path := folder / "keywords.json").is_file():
        try:
            keywords = TypeAdapter(tuple[str, ...]).validate_json(path.read_bytes())
        except ValidationError:
            report(f"{path}: must be a JSON list of strings")
    place = folder.resolve()
    collection = _collect(place.name, _files(folder, *_ARTICLE_FILES), _files(folder, "comments"), report)
    usable = tuple(reference for reference in references if reference.days)
    return replace(collection, family=place.parent.name, references=usable, keywords=keywords)


def _files(folder: Path, *stems: str) -> list[Path]:
    paths = (folder / f"{stem}.jsonl{ending}" for stem in stems for ending in ("", ".gz"))
    return list(filter(Path.is_file, paths))


def _collect(name: str, articles: Sequence[Path], comments: Sequence[Path], report: Report) -> Collection:
    """Return the last copy of each record, unless it is hidden."""
    toxicity = {}

    def parse(kind: Kind, value: Any) -> Record:
        if isinstance(value, dict):
            value["published"] = value.get("published") or UNDATED
            if kind == "article" and not value.get("status"):
                value["title"] = value.get("title") or " "  # an article may be known only by its comments
        record = parse_record(value, kind)
        if isinstance(record, Comment) and isinstance(value.get("toxicity"), int):
            toxicity[record.id] = value["toxicity"]
        return record

    records = [
        *read_values(articles, partial(parse, "article"), report),
        *read_values(comments, partial(parse, "comment"), report),
    ]
    latest = {(one.type, one.id): one for one in records if isinstance(one, Article | Comment | Notice)}
    shown = [record for record in latest.values() if record.status not in HIDING]
    return Collection(
        name,
        records=tuple(record for record in shown if isinstance(record, Article)),
        comments=tuple(record for record in shown if isinstance(record, Comment)),
        toxicity=toxicity,
    )


def read_values(paths: Sequence[Path], parse: Callable[[Any], T], report: Report) -> Iterator[T]:
    for path in paths:
        try:
            with path.open("rb") as source, unpacked(source) as stream:
                found = json_values(stream) if stream.peek().strip() else ()
                for line, value in ((at, one) for at, some in found for one in _listed(some)):
                    try:
                        if isinstance(value, BadRecordError):
                            raise value
                        yield parse(value)
                    except (BadRecordError, ValidationError) as error:
                        cause = describe(error) if isinstance(error, ValidationError) else error
                        report(f"{path}:{line or 1}: {cause}")
                check_end(stream)
        except (OSError, BadRecordError) as error:
            raise SocialtlError(f"cannot read {path}: {error}") from None


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def fold_of(unit: Unit, folds: int, purpose: str = "") -> int:
    return crc32("\n".join((purpose, *unit)).encode()) % folds
