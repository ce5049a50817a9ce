"""The commands that compute from files, with no broker."""

import sys
from collections.abc import Iterator, Mapping
from datetime import date, datetime
from typing import Annotated

from typer import Option

from socialtl.analysis import SetAside
from socialtl.engine import Question, explain_event, recap_event, tracked_articles
from socialtl.engine.policy import Showable
from socialtl.errors import SocialtlError, UsageError
from socialtl.formats.write import EXPORTS
from socialtl.model import Model
from socialtl.model_file import load_model
from socialtl.records import Article, Comment, Entry
from socialtl.records.outputs import CommentScore
from socialtl.scoring import score_comments, score_sentences
from socialtl.settings import Settings
from socialtl.timeline import Explanation, RecapRequest
from stream.cli.engine import compute_entries, load_engine
from stream.cli.inputs import Inputs
from stream.cli.options import ModelFile
from stream.cli.output import Output
from stream.console import printable, progress, say, write_json_lines

_DAY = ["%Y-%m-%d"]

_BATCH = 1_000


def build(
    inputs: Inputs,
    output: Output,
    settings: Settings,
    drafts: Annotated[bool, Option("--drafts", help="Also show the comments that are held for an editor.")] = False,
    model_file: ModelFile = None,
) -> None:
    if drafts and output.format in EXPORTS:
        raise UsageError(f"--drafts is for editors, and `{output.format}` is for readers: use text or jsonl")
    engine = load_engine(inputs, settings, model_file)
    compute_entries(engine, inputs.clock())
    held = engine.held()
    output.write(engine.entries(), engine.titles(), engine.overviews(), held if drafts else None)
    if held and not drafts:
        say(f"{sum(map(len, held.values())):,} of the comments are held for an editor: --drafts shows them.")
    inputs.finish()


def recap(
    inputs: Inputs,
    output: Output,
    settings: Settings,
    days: Annotated[int, Option(min=1, help="How many days to choose.")],
    sentences: Annotated[int | None, Option(min=1, max=50, help="Sentences a day, in place of the word limit.")] = None,
    first: Annotated[datetime | None, Option("--from", formats=_DAY, help="The first day to consider.")] = None,
    last: Annotated[datetime | None, Option("--to", formats=_DAY, help="The last day to consider.")] = None,
    model_file: ModelFile = None,
) -> None:

    request = RecapRequest(days, sentences, first.date() if first else date.min, last.date() if last else date.max)
    if request.first > request.last:
        raise UsageError("--to is before --from")
    engine = load_engine(inputs, settings, model_file)
    entries: list[Entry] = []
    for state in engine.states():
        found = recap_event(state, request, engine.model)
        if len(found) < days:
            say(f"{state.event.id}: only {len(found)} of the {days} days asked for have something to show.")
        entries += found
    output.write(entries, engine.titles())
    inputs.finish()


def score(inputs: Inputs, settings: Settings, model_file: ModelFile = None) -> None:

    model = load_model(model_file)
    showable = Showable(inputs.records(implied_event=False), inputs.clock(), model)
    articles, comments = showable.articles(), showable.comments()
    with progress("Scoring articles") as bar:
        for done, article in enumerate(articles):
            write_json_lines(_sentence_scores(article, model, showable))
            bar(done, len(articles))
    with progress("Scoring comments") as bar:
        for start in range(0, len(comments), _BATCH):
            write_json_lines(_comment_scores(comments[start : start + _BATCH], model))
            bar(start, len(comments))
    inputs.finish()


def _sentence_scores(article: Article, model: Model, showable: Showable) -> Iterator[dict[str, object]]:

    scored = score_sentences(article, model)
    if isinstance(scored, SetAside):
        say(f"article {article.id} is {scored.reason}")
        return
    for one, value in scored:
        if showable.allows_sentence(one):
            yield {"type": "sentence", "article_id": article.id, "index": one.index, "text": one.text, "score": value}


def _comment_scores(comments: list[Comment], model: Model) -> Iterator[object]:

    for comment, value in zip(comments, score_comments(comments, model), strict=True):
        if isinstance(value, SetAside):
            say(f"comment {comment.id} is {value.reason}")
        else:
            yield CommentScore(id=comment.id, article_id=comment.article_id, score=value)


def track(
    inputs: Inputs,
    settings: Settings,
    rejected: Annotated[bool, Option("--rejected", help="Also list what reached an event and was left.")] = False,
    model_file: ModelFile = None,
) -> None:

    engine = load_engine(inputs, settings, model_file)
    for state in engine.states():
        verdicts = list(tracked_articles(state, engine.model))
        write_json_lines(verdict for verdict in verdicts if verdict["accepted"] or rejected)
        if not any(verdict["accepted"] for verdict in verdicts):
            say(f"{state.event.id}: no article belongs to it.")
    inputs.finish()


def explain(
    inputs: Inputs,
    settings: Settings,
    sentence: Annotated[str | None, Option(help="A sentence's id, its text, or a part of its text.")] = None,
    comment: Annotated[str | None, Option(help="A comment's id.")] = None,
    article: Annotated[str | None, Option(help="An article's id: whether it belongs, and each sentence.")] = None,
    phrase: Annotated[str | None, Option(help="Every sentence and comment that holds these words.")] = None,
    day: Annotated[datetime | None, Option(formats=["%Y-%m-%d"], help="Only this day.")] = None,
    model_file: ModelFile = None,
) -> None:

    engine = load_engine(inputs, settings, model_file)
    compute_entries(engine, inputs.clock())
    question = Question(sentence, comment, article, phrase, day.date() if day else None)
    found = [one for state in engine.states() for one in explain_event(state, question, engine.settings, engine.model)]
    if not found:
        raise SocialtlError("nothing in any event matches: it is not in the input, or it reached no event")
    if sys.stdout.isatty():
        print(printable("\n\n".join("\n".join(_lines(one)) for one in found)))
    else:
        write_json_lines(found)
    inputs.finish()


def _lines(one: Explanation) -> Iterator[str]:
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
