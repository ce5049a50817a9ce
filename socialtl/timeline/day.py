"""Computing a day: `prepare_day` needs the day alone, and `compose_day` needs what the days before it showed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from socialtl.records import DayNotes, Entry, Kept, ShownComment, Thread
from socialtl.scoring.model import Model
from socialtl.settings import Settings
from socialtl.timeline.matching import best_matching
from socialtl.timeline.memory import LOOK_BACK, Memory
from socialtl.timeline.notes import write_notes
from socialtl.timeline.optimiser import Choice, optimise, with_comments
from socialtl.timeline.pool import DayPool, Ranking
from socialtl.timeline.prepared import PreparedDay, SentenceCandidate
from socialtl.timeline.preparing import prepare_day
from socialtl.timeline.problem import Problem, pose_problem
from socialtl.timeline.threads import Threader
from socialtl.timeline.triples import entities_of

__all__ = ["ComposedDay", "DayPool", "Memory", "PreparedDay", "Ranking", "choose", "compose_day", "prepare_day"]


class ComposedDay(NamedTuple):
    entry: Entry | None
    notes: DayNotes | None
    memory: Memory


def compose_day(prepared: PreparedDay, memory: Memory, settings: Settings, model: Model) -> ComposedDay:
    """The entry is closed and has no digest yet."""
    if kept := prepared.kept:
        sentences, comments = list(prepared.sentences), _kept_comments(prepared, kept)
        notes: DayNotes | None = DayNotes(event=prepared.event, day=prepared.day, frozen=True)
    else:
        problem = pose_problem(prepared, memory, settings, model)
        choice = choose(prepared, problem)
        choice = replace(choice, sentences=_reading_order(prepared.sentences, choice.sentences))
        sentences = [prepared.sentences[row] for row in choice.sentences]
        comments, notes = _paired_comments(prepared, choice), write_notes(prepared, problem, choice)
    if not sentences and not comments:
        return ComposedDay(None, notes, memory)
    threader = Threader(prepared, memory, settings)
    threads = [
        threader.attach(one, one.entities or entities_of(one.shown.text, one.before, settings), thread)
        for one, thread in zip(sentences, _kept_threads(kept, len(sentences)), strict=True)
    ]
    entry = Entry(
        event=prepared.event,
        day=prepared.day,
        status="closed",
        sentences=tuple(replace(one.shown, thread=thread.id) for one, thread in zip(sentences, threads, strict=True)),
        comments=tuple(comments),
        threads=tuple(dict.fromkeys(threads)),
        subjects=prepared.subjects,
    )
    return ComposedDay(entry, notes, _remember(memory, sentences, threader))


def choose(prepared: PreparedDay, problem: Problem) -> Choice:
    """Algorithm 1, and then the comments once more, from those that have a place beside the chosen summary."""
    sentences = optimise(problem.objective, problem.limits).sentences
    fitting = [place for place in range(len(prepared.comments)) if prepared.has_place(place, sentences)]
    return with_comments(problem.objective, problem.limits, sentences, fitting)


def _reading_order(candidates: Sequence[SentenceCandidate], chosen: Sequence[int]) -> tuple[int, ...]:
    """The most important first, each article's together and in its order, and none before its context."""
    articles = [candidates[row].shown.article_id for row in chosen]
    order = sorted(chosen, key=lambda row: (articles.index(candidates[row].shown.article_id), candidates[row].index))
    for row in list(order):
        context = [other for other in order if other in (candidates[row].supporters or ())]
        if context and order.index(context[0]) > order.index(row):
            order.remove(row)
            order.insert(order.index(context[0]) + 1, row)
    return tuple(order)


def _paired_comments(prepared: PreparedDay, choice: Choice) -> list[ShownComment]:
    """In the order of the sentences that they speak to, then the rest by importance."""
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
    return [
        replace(one.shown, sentence_id=renamed.get(beside or ""))
        for (_, beside), one in zip(kept.comments, prepared.comments, strict=True)
    ]


def _kept_threads(kept: Kept | None, sentences: int) -> list[Thread | None]:
    if not kept:
        return [None] * sentences
    threads = {thread.id: thread for thread in kept.threads}
    return [threads.get(thread) for _, thread in kept.sentences]


def _remember(memory: Memory, sentences: Sequence[SentenceCandidate], threader: Threader) -> Memory:
    if not sentences:
        return memory
    summary = tuple(sentence.claim for sentence in sentences)
    return Memory((*memory.summaries, summary)[-LOOK_BACK:], threader.live())
