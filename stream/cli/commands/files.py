"""The commands that compute from files, with no broker."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Annotated

from typer import Option

from socialtl.analysis import SetAside
from socialtl.engine import recap_event, tracked_articles
from socialtl.engine.policy import Showable
from socialtl.errors import UsageError
from socialtl.formats.write import EXPORTS
from socialtl.model import Model
from socialtl.model_file import load_model
from socialtl.records import Article, Comment, Entry
from socialtl.records.outputs import CommentScore
from socialtl.scoring import score_comments, score_sentences
from socialtl.settings import Settings
from socialtl.timeline import RecapRequest
from stream.cli.engine import compute_entries, load_engine
from stream.cli.inputs import Inputs
from stream.cli.options import ModelFile
from stream.cli.output import Output
from stream.console import progress, say, write_json_lines

_DAY = ["%Y-%m-%d"]

_BATCH = 1_000


def build(
    inputs: Inputs,
    output: Output,
    settings: Settings,
    drafts: Annotated[bool, Option("--drafts", help="Also show unapproved days, and held comments.")] = False,
    model_file: ModelFile = None,
) -> None:
    if drafts and output.format in EXPORTS:
        raise UsageError(f"--drafts is for editors, and `{output.format}` is for readers: use text or jsonl")
    engine = load_engine(inputs, settings, model_file)
    compute_entries(engine, inputs.clock())
    held, waiting = engine.held(), engine.drafts()
    shown = engine.entries(), engine.titles(), engine.overviews()
    output.write(*shown, held if drafts else None, waiting if drafts else ())
    if waiting and not drafts:
        say(f"{len(waiting):,} of the days have a draft that waits for approval: --drafts shows them.")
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
