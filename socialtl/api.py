"""Files in and documents out, for programs that use the engine."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path

from socialtl.engine.engine import Engine
from socialtl.errors import BadRecordError, UsageError
from socialtl.formats.read import DateOrder, Hint, ReadOptions, Remark, Skipped, linked, read_records
from socialtl.formats.write import EXPORTS, ExportName, gather
from socialtl.model import Model
from socialtl.model_file import load_model
from socialtl.records import Kind, Record
from socialtl.settings import Settings

File = str | PathLike[str]
OnError = Callable[[BadRecordError], object]


def read_files(
    articles: File | Iterable[File] = (),
    *,
    comments: File | Iterable[File] = (),
    events: File | Iterable[File] = (),
    date_order: DateOrder | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    on_error: OnError | None = None,
) -> Iterator[Record]:
    """Yield the records in files of any supported format, with comments linked to their articles.

    A bad record raises `BadRecordError` with its file, line and cause. Given `on_error`, that is called instead and
    the reading goes on.
    """

    def read(files: File | Iterable[File], kind: Kind) -> Iterator[Record | Hint]:
        for path in map(Path, [files] if isinstance(files, str | PathLike) else files):
            yield from _read_file(path, ReadOptions(path.name, kind, date_order, encoding, columns or {}), on_error)

    yield from linked(read(events, "control"))
    yield from linked(read(articles, "article"), read(comments, "comment"))


def _read_file(path: Path, options: ReadOptions, on_error: OnError | None) -> Iterator[Record | Hint]:
    with path.open("rb") as file:
        for place, result in read_records(file, options):
            if isinstance(result, Skipped | Remark):
                continue
            if not isinstance(result, BadRecordError):
                yield result
                continue
            error = BadRecordError(f"{path}:{place}: {result}" if place else f"{path}: {result}")
            if on_error is None:
                raise error
            on_error(error)


def export(engine: Engine, format: ExportName) -> str:
    """Return the engine's timelines, as of its last `advance`, as one document."""
    if format not in EXPORTS:
        raise UsageError(f"unknown format `{format}`: use {', '.join(EXPORTS)}")
    return EXPORTS[format].write(gather(engine.entries(), engine.titles(), engine.overviews()))


def ensure_pipeline(settings: Settings, model: Model | None = None) -> str:
    """Fetch the model's encoder and spaCy pipeline, unless the settings name local ones. Return the latter's place."""
    model = model or load_model()
    model.encoder(settings).fetch()
    return model.parser(settings).fetch()
