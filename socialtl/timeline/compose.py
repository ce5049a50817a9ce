"""Turns a prepared day into its entry, given what the days before it showed, and into the notes on what lost."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from math import inf
from typing import NamedTuple

from socialtl.analysis import is_on_its_day
from socialtl.lang import Claim, Entity, Parser, entities_of, terms_of
from socialtl.model import Model
from socialtl.records import DayNotes, Entry, Kept, ShownComment
from socialtl.settings import Settings
from socialtl.text.phrases import Terms
from socialtl.timeline.day import (
    LOOK_BACK,
    CommentCandidate,
    DaySentences,
    KnownEntities,
    Memory,
    PreparedDay,
    SentenceCandidate,
    runner_up,
)
from socialtl.timeline.objective.connectivity import best_matching
from socialtl.timeline.objective.problem import Problem, pose_problem
from socialtl.timeline.optimiser import Choice, optimise, with_comments
from socialtl.timeline.variants.continuity import threader_for

_RUNNERS_UP = 6  # sentences, and comments


class ComposedDay(NamedTuple):
    entry: Entry | None
    notes: DayNotes | None


def compose_day(prepared: PreparedDay, memory: Memory, settings: Settings, model: Model) -> ComposedDay:
    """Choose, order and thread a day's sentences and comments. The entry is closed, and has no digest yet."""
    threader, parser = threader_for(prepared, memory, settings), model.parser(settings)
    if kept := prepared.kept:
        sentences, comments = list(prepared.sentences), _kept_comments(prepared, kept)
        frozen = {thread.id: thread for thread in kept.threads}
        places = zip(sentences, kept.sentences, strict=True)
        threads = [threader.attach(one, _entities(one, parser), frozen.get(thread)) for one, (_, thread) in places]
        notes: DayNotes | None = DayNotes(event=prepared.event, day=prepared.day, frozen=True)
    else:
        problem = pose_problem(prepared, memory, settings, model)
        choice = choose(prepared, problem, parser)
        rows = reading_order(prepared.sentences, choice.sentences, _news_values(prepared, problem))
        sentences = [prepared.sentences[row] for row in rows]
        threads = [threader.attach(one, _entities(one, parser)) for one in sentences]
        order = by_thread(sentences, [thread.id for thread in threads])
        sentences, threads = [sentences[at] for at in order], [threads[at] for at in order]
        choice = replace(choice, sentences=tuple(rows[at] for at in order))
        comments, notes = _paired_comments(prepared, choice), write_notes(prepared, problem, choice)
    if not sentences and not comments:
        return ComposedDay(None, notes)
    entry = Entry(
        event=prepared.event,
        day=prepared.day,
        status="closed",
        sentences=tuple(replace(one.shown, thread=thread.id) for one, thread in zip(sentences, threads, strict=True)),
        comments=tuple(comments),
        threads=tuple(dict.fromkeys(threads)),
        subjects=prepared.subjects,
    )
    return ComposedDay(entry, notes)


def choose(prepared: PreparedDay, problem: Problem, parser: Parser) -> Choice:
    """Run Algorithm 1, and then choose the comments again from those that have a place beside the summary."""
    while True:
        sentences = optimise(problem.objective, problem.limits).sentences
        # Parsing is slow, so a date is checked only once its sentence is chosen.
        chosen = {row: prepared.sentences[row] for row in sentences}
        doubtful = [row for row, one in chosen.items() if not is_on_its_day(one.shown.text, one.moved_by, parser)]
        if not doubtful:
            break
        problem.limits.allowed[doubtful] = False
        problem.obstacles.update(dict.fromkeys(doubtful, "it names this day, but may not tell what happened on it"))
    fitting = [place for place in range(len(prepared.comments)) if prepared.has_place(place, sentences)]
    return with_comments(problem.objective, problem.limits, sentences, fitting)


def _news_values(prepared: PreparedDay, problem: Problem) -> list[float]:
    """Rate each sentence as the lead: important, widely reported and not yesterday's. A pin leads at any score."""
    objective, weights = problem.objective, problem.objective.weights
    reach = weights.coverage * objective.coverage.gains(()) - weights.staleness * objective.staleness
    return [inf if one.pinned else one.importance + gain for one, gain in zip(prepared.sentences, reach, strict=True)]


def _entities(sentence: SentenceCandidate, parser: Parser) -> tuple[Entity, ...]:
    return sentence.entities or entities_of(sentence.shown.text, sentence.before, parser)


def _paired_comments(prepared: PreparedDay, choice: Choice) -> list[ShownComment]:
    """Return the comments in the order of the sentences that they speak to, then the rest by importance."""
    links = (prepared.connectivity * prepared.evident)[list(choice.sentences)][:, list(choice.comments)]
    beside = {
        choice.comments[column]: prepared.sentences[choice.sentences[row]].shown.id
        for row, column in best_matching(links)
        if links[row, column] > 0
    }
    order = dict.fromkeys([*beside, *choice.comments])
    return [replace(prepared.comments[place].shown, sentence_id=beside.get(place)) for place in order]


def _kept_comments(prepared: PreparedDay, kept: Kept) -> list[ShownComment]:
    renamed = {name: one.shown.id for (name, _), one in zip(kept.sentences, prepared.sentences, strict=True)}
    pairs = zip(kept.comments, prepared.comments, strict=True)
    return [replace(one.shown, sentence_id=renamed.get(beside or "")) for (_, beside), one in pairs]


def remember(
    memory: Memory, entry: Entry | None, keywords: Terms, settings: Settings, model: Model, known: KnownEntities
) -> Memory:
    """Return what later days inherit. It depends on the entry alone, so sealing a day changes none of them.

    `known` saves parsing, and is left holding the entities of this entry's sentences.
    """
    shown = entry.sentences if entry else ()
    entities = {one.text: known.get(one.text) or entities_of(one.text, "", model.parser(settings)) for one in shown}
    known.clear()
    known |= entities
    if not entry or not shown:
        return memory
    sentences = tuple(SentenceCandidate(one, Claim.of(one.text, terms_of(one.text))) for one in shown)
    threader = threader_for(DaySentences(entry.event, entry.day, keywords, sentences), memory, settings)
    threads = {thread.id: thread for thread in entry.threads}
    for one in sentences:
        threader.attach(one, entities[one.shown.text], threads.get(one.shown.thread))
    return Memory((*memory.summaries, tuple(one.claim for one in sentences))[-LOOK_BACK:], threader.live())


def reading_order(candidates: Sequence[SentenceCandidate], chosen: Sequence[int], values: Sequence[float]) -> list[int]:
    """Order the sentences: the most valuable first, each article's together, and none before its context."""
    articles = [candidates[row].shown.article_id for row in sorted(chosen, key=lambda row: (-values[row], row))]
    order = sorted(chosen, key=lambda row: (articles.index(candidates[row].shown.article_id), candidates[row].index))
    for row in list(order):
        context = [other for other in order if other in (candidates[row].supporters or ())]
        if context and order.index(context[0]) > order.index(row):
            order.remove(row)
            order.insert(order.index(context[0]) + 1, row)
    return order


def by_thread(sentences: Sequence[SentenceCandidate], threads: Sequence[str]) -> list[int]:
    """Return a new order, in which an article's sentences move up behind the thread that they go on with."""
    order: list[int] = []
    for _, run in groupby(range(len(sentences)), key=lambda place: sentences[place].shown.article_id):
        places, articles = list(run), [sentences[place].shown.article_id for place in order]
        same_thread = (at for at, earlier in enumerate(order) if threads[earlier] == threads[places[0]])
        ends = [at + 1 for at in same_thread if articles[at] not in articles[at + 1 :]]
        can_move = ends and not any(sentences[place].supporters for place in places)
        at = ends[-1] if can_move else len(order)
        order[at:at] = places
    return order


def write_notes(prepared: PreparedDay, problem: Problem, choice: Choice) -> DayNotes | None:
    rows = [row for row in range(len(prepared.sentences)) if row not in choice.sentences][:_RUNNERS_UP]
    places = [place for place in range(len(prepared.comments)) if place not in choice.comments][:_RUNNERS_UP]
    losers: list[tuple[SentenceCandidate | CommentCandidate, str]] = [
        *((prepared.sentences[row], why_not_sentence(row, problem, choice)) for row in rows),
        *((prepared.comments[place], why_not_comment(place, prepared, choice)) for place in places),
    ]
    others = [*(runner_up(loser.shown, loser.importance, reason) for loser, reason in losers), *prepared.set_aside]
    others.sort(key=lambda one: (one.type != "sentence", -one.score))
    pinned = [prepared.sentences[row].shown.id for row in problem.limits.pinned_sentences]
    pinned += [prepared.comments[place].shown.id for place in problem.limits.pinned_comments]
    if not (others or choice.sentences or choice.comments):
        return None
    return DayNotes(event=prepared.event, day=prepared.day, runners_up=tuple(others), pinned=tuple(pinned))


def why_not_sentence(row: int, problem: Problem, choice: Choice) -> str:
    if row in problem.obstacles:
        return problem.obstacles[row]
    if clashes(row, problem, choice):
        return "too like a sentence in the entry"
    costs = problem.limits.costs
    if costs[row] + costs[list(choice.sentences)].sum() > problem.limits.budget:
        return "no room: the chosen sentences add more"
    return "adds nothing to the entry"


def clashes(row: int, problem: Problem, choice: Choice) -> list[int]:
    return [one for one in choice.sentences if problem.objective.likeness(one)[row] >= problem.limits.same_news]


def why_not_comment(place: int, prepared: PreparedDay, choice: Choice) -> str:
    if not choice.sentences:
        return "the day has no summary"
    if not prepared.has_place(place, choice.sentences):
        return "speaks to no sentence in the entry"
    if any(prepared.comments[chosen].author == prepared.comments[place].author for chosen in choice.comments):
        return "its author has a comment in the entry"
    return "others score higher, or speak more closely to the summary"
