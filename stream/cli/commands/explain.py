"""The command that says why something is shown or not, from files or from the stored records."""

import sys
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Annotated

from typer import Option

from socialtl.engine import Question, explain_event
from socialtl.errors import SocialtlError, UsageError
from socialtl.settings import Settings
from socialtl.timeline import Explanation
from stream.cli.engine import compute_entries, load_engine
from stream.cli.inputs import Inputs
from stream.cli.options import ModelFile
from stream.console import printable, progress, write_json_lines
from stream.folder.storage import FolderStorage
from stream.storage.interface import Storage
from stream.storage.replica import LiveReplica, workers_settings


def explain(
    inputs: Inputs,
    settings: Settings,
    storage: Storage,
    sentence: Annotated[str | None, Option(help="A sentence's id, its text, or a part of its text.")] = None,
    comment: Annotated[str | None, Option(help="A comment's id.")] = None,
    article: Annotated[str | None, Option(help="An article's id: whether it belongs, and each sentence.")] = None,
    phrase: Annotated[str | None, Option(help="Every sentence and comment that holds these words.")] = None,
    day: Annotated[datetime | None, Option(formats=["%Y-%m-%d"], help="Only this day.")] = None,
    live: Annotated[
        bool, Option("--live", help="Ask about the stored records, not files. --event narrows it.")
    ] = False,
    scores: Annotated[bool, Option("--scores", help="On a terminal, also show the scores and their parts.")] = False,
    model_file: ModelFile = None,
) -> None:
    question = Question(sentence, comment, article, phrase, day.date() if day else None)
    live = live or (isinstance(storage, FolderStorage) and not (inputs.files or inputs.comments))
    if live and (inputs.files or inputs.comments or inputs.events or inputs.keywords or inputs.now):
        raise UsageError("--live reads the stored records as they are now, so it takes no files, --keywords or --now")
    if live:
        with progress("Reading the records"):
            found = LiveReplica(storage, workers_settings(storage, settings), model_file).explain(
                inputs.event, question
            )
    else:
        engine = load_engine(inputs, settings, model_file)
        compute_entries(engine, inputs.clock())
        found = [one for state in engine.states() for one in explain_event(state, question, settings, engine.model)]
    if not found:
        raise SocialtlError(
            "nothing in any event matches: it is not in the input, or it reached no event that is still followed"
        )
    if sys.stdout.isatty():
        print(printable("\n\n".join("\n".join(_lines(one, scores)) for one in found)))
    else:
        write_json_lines(found)
    inputs.finish()


def _lines(one: Explanation, with_scores: bool) -> Iterator[str]:
    yield f"{one.event} {one.day or ''}  {one.type} {one.id}"
    if one.text:
        yield f"  {' '.join(one.text.split())}"
    yield f"  {one.in_words}"
    if not with_scores:
        return
    if one.importance is not None:
        yield f"  Importance {one.importance:.2f}  {_listed(one.features)}"
    if one.terms:
        yield f"  {'Adds' if one.shown else 'Would add'}: {_listed(one.terms)}"
    if one.beaten_by:
        yield f"  Beaten by: {', '.join(one.beaten_by)}"


def _listed(values: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {value:+.3f}" for name, value in values.items())
