import sys
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

from typer import Option

from socialtl.errors import SocialtlError
from stream.cli.console import printable, write_json_lines
from stream.cli.files import compute_entries, load_engine
from stream.cli.inputs import Inputs
from stream.cli.tuning import Tuning

if TYPE_CHECKING:
    from socialtl.timeline.explaining import Explanation


def explain(
    inputs: Inputs,
    tuning: Tuning,
    sentence: Annotated[str | None, Option(help="A sentence's id, its text, or a part of its text.")] = None,
    comment: Annotated[str | None, Option(help="A comment's id.")] = None,
    article: Annotated[str | None, Option(help="An article's id: whether it belongs, and each sentence.")] = None,
    phrase: Annotated[str | None, Option(help="Every sentence and comment that holds these words.")] = None,
    day: Annotated[datetime | None, Option(formats=["%Y-%m-%d"], help="Only this day.")] = None,
) -> None:
    """Say why a sentence or comment is, or is not, in an entry. With no target, explain all that is shown."""
    from socialtl.engine.explaining import Question, explain_story

    engine = load_engine(inputs, tuning)
    compute_entries(engine, inputs.clock())
    question = Question(sentence, comment, article, phrase, day.date() if day else None)
    found = [one for story in engine.stories() for one in explain_story(story, question, engine.settings, engine.model)]
    if not found:
        raise SocialtlError("nothing in any event matches: it is not in the input, or it reached no event")
    if sys.stdout.isatty():
        print(printable("\n\n".join("\n".join(_lines(one)) for one in found)))
    else:
        write_json_lines(found)
    inputs.finish()


def _lines(one: "Explanation") -> Iterator[str]:
    yield f"{one.event} {one.day or ''}  {one.type} {one.id}"
    if one.text:
        yield f"  {' '.join(one.text.split())}"
    yield f"  {'Shown' if one.shown else 'Not shown'}: {one.reason}"
    if one.importance is not None:
        yield f"  Importance {one.importance:.2f}  {_listed(one.features)}"
    if one.terms:
        yield f"  {'Adds' if one.shown else 'Would add'}: {_listed(one.terms)}"
    if one.beaten_by:
        yield f"  Beaten by: {', '.join(one.beaten_by)}"


def _listed(values: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {value:+.3f}" for name, value in values.items())
