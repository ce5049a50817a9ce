"""The commands that compute from files, with no broker."""

import sys
from collections.abc import Iterator, Mapping
from datetime import date, datetime
from typing import Annotated

from typer import Option

from socialtl.analysis import SetAside
from socialtl.editorial.rules import Rules
from socialtl.engine.explain import Question, explain_event, showable_subjects
from socialtl.engine.policy.showable import Showable
from socialtl.errors import SocialtlError, UsageError
from socialtl.model import Model
from socialtl.records import Article, Comment, Entry
from socialtl.records.outputs import CommentScore
from socialtl.scoring.arrival import score_comments, score_sentences
from socialtl.timeline.explain import Explanation
from socialtl.timeline.recap import ArticleIndex, Recapper, RecapRequest
from stream.cli.engine import compute_entries, load_engine
from stream.cli.inputs import Inputs
from stream.cli.options import ModelOptions
from stream.cli.output import Output
from stream.console import printable, progress, say, write_json_lines

_DAY = ["%Y-%m-%d"]


_BATCH = 1_000


def build(inputs: Inputs, output: Output, model_options: ModelOptions) -> None:
    engine = load_engine(inputs, model_options)
    compute_entries(engine, inputs.clock())
    output.write(engine.entries(), engine.titles(), engine.overviews())
    inputs.finish()


def recap(
    inputs: Inputs,
    output: Output,
    model_options: ModelOptions,
    days: Annotated[int, Option(min=1, help="How many days to choose.")],
    sentences: Annotated[
        int | None, Option(min=1, max=50, help="Sentences for each day, in place of the word limit.")
    ] = None,
    first: Annotated[datetime | None, Option("--from", formats=_DAY, help="The first day to consider.")] = None,
    last: Annotated[datetime | None, Option("--to", formats=_DAY, help="The last day to consider.")] = None,
) -> None:

    request = RecapRequest(days, sentences, first.date() if first else date.min, last.date() if last else date.max)
    if request.first > request.last:
        raise UsageError("--to is before --from")
    engine = load_engine(inputs, model_options)
    entries: list[Entry] = []
    for state in engine.states():
        article_index = ArticleIndex(state.articles())
        found = Recapper(
            article_index, state.event, model_options.settings(), model_options.model(), state.policy.rules, state.pool
        ).recap(request)
        if len(found) < days:
            say(f"{state.event.id}: only {len(found)} of the {days} days asked for have something to show.")
        entries += filter(None, map(state.redactor().published, found))
    output.write(entries, engine.titles())
    inputs.finish()


def score(inputs: Inputs, model_options: ModelOptions) -> None:

    model = model_options.model()
    showable = Showable(inputs.records(implied_event=False), inputs.clock(), model)
    articles, comments, rules = showable.articles(), showable.comments(), showable.rules
    with progress("Scoring articles") as bar:
        for done, article in enumerate(articles):
            write_json_lines(_sentence_scores(article, model, rules))
            bar(done, len(articles))
    with progress("Scoring comments") as bar:
        for start in range(0, len(comments), _BATCH):
            write_json_lines(_comment_scores(comments[start : start + _BATCH], model))
            bar(start, len(comments))
    inputs.finish()


def _sentence_scores(article: Article, model: Model, rules: Rules) -> Iterator[dict[str, object]]:

    scored = score_sentences(article, model)
    if isinstance(scored, SetAside):
        say(f"article {article.id} is {scored.reason}")
        return
    for sentence, value in scored:
        if not rules.forbids_sentence(sentence):
            yield {
                "type": "sentence",
                "article_id": article.id,
                "index": sentence.index,
                "text": sentence.text,
                "score": value,
            }


def _comment_scores(comments: list[Comment], model: Model) -> Iterator[object]:

    for comment, value in zip(comments, score_comments(comments, model), strict=True):
        if isinstance(value, SetAside):
            say(f"comment {comment.id} is {value.reason}")
        else:
            yield CommentScore(id=comment.id, article_id=comment.article_id, score=value)


def track(
    inputs: Inputs,
    model_options: ModelOptions,
    rejected: Annotated[bool, Option("--rejected", help="Also list what reached an event and was left.")] = False,
) -> None:

    for state in load_engine(inputs, model_options).states():
        verdicts, showable = state.verdicts(), showable_subjects(state, model_options.settings())
        write_json_lines(
            {
                "event": state.event.id,
                "article_id": verdict.article_id,
                "subject": (subject := verdict.subject) and subject.id,
                "label": subject.label if subject and subject in showable else None,
                "shift": verdict.shift,
                "key_paragraphs": verdict.key_paragraphs,
                "accepted": verdict.accepted,
                "reason": verdict.reason,
            }
            for verdict in verdicts
            if verdict.accepted or rejected
        )
        if not any(verdict.accepted for verdict in verdicts):
            say(f"{state.event.id}: no article belongs to it.")
    inputs.finish()


def explain(
    inputs: Inputs,
    model_options: ModelOptions,
    sentence: Annotated[str | None, Option(help="A sentence's id, its text, or a part of its text.")] = None,
    comment: Annotated[str | None, Option(help="A comment's id.")] = None,
    article: Annotated[str | None, Option(help="An article's id: whether it belongs, and each sentence.")] = None,
    phrase: Annotated[str | None, Option(help="Every sentence and comment that holds these words.")] = None,
    day: Annotated[datetime | None, Option(formats=["%Y-%m-%d"], help="Only this day.")] = None,
) -> None:

    engine = load_engine(inputs, model_options)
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
