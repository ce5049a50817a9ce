"""Turns a prepared day into its entry, given what the days before it showed."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from math import inf
from typing import NamedTuple

from socialtl.lang.en.claims import Claim
from socialtl.lang.en.entities import Entity
from socialtl.lang.en.terms import terms_of
from socialtl.lang.en.triples import entities_of
from socialtl.model import Model
from socialtl.records import DayNotes, Entry, Kept, ShownComment
from socialtl.settings import Settings
from socialtl.timeline.day import LOOK_BACK, DaySentences, KnownEntities, Memory, PreparedDay, SentenceCandidate
from socialtl.timeline.notes import write_notes
from socialtl.timeline.objective.connectivity import best_matching
from socialtl.timeline.objective.problem import Problem, pose_problem
from socialtl.timeline.optimiser import Choice, optimise, with_comments
from socialtl.timeline.threads import Threader


class ComposedDay(NamedTuple):
    entry: Entry | None
    notes: DayNotes | None


def compose_day(prepared: PreparedDay, memory: Memory, settings: Settings, model: Model) -> ComposedDay:
    """The entry is closed and has no digest yet."""
    threader = Threader(prepared, memory, settings)
    if kept := prepared.kept:
        sentences, comments = list(prepared.sentences), _kept_comments(prepared, kept)
        frozen = {thread.id: thread for thread in kept.threads}
        places = zip(sentences, kept.sentences, strict=True)
        threads = [threader.attach(one, _entities(one, settings), frozen.get(thread)) for one, (_, thread) in places]
        notes: DayNotes | None = DayNotes(event=prepared.event, day=prepared.day, frozen=True)
    else:
        problem = pose_problem(prepared, memory, settings, model)
        choice = choose(prepared, problem)
        rows = reading_order(prepared.sentences, choice.sentences, _news_values(prepared, problem))
        sentences = [prepared.sentences[row] for row in rows]
        threads = [threader.attach(one, _entities(one, settings)) for one in sentences]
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


def choose(prepared: PreparedDay, problem: Problem) -> Choice:
    """Algorithm 1, and then the comments once more, from those that have a place beside the chosen summary."""
    sentences = optimise(problem.objective, problem.limits).sentences
    fitting = [place for place in range(len(prepared.comments)) if prepared.has_place(place, sentences)]
    return with_comments(problem.objective, problem.limits, sentences, fitting)


def _news_values(prepared: PreparedDay, problem: Problem) -> list[float]:
    """The main news is important, widely reported and not yesterday's. A pin leads whatever it scores."""
    objective, weights = problem.objective, problem.objective.weights
    reach = weights.coverage * objective.coverage.gains(()) - weights.staleness * objective.staleness
    return [inf if one.pinned else one.importance + gain for one, gain in zip(prepared.sentences, reach, strict=True)]


def _entities(sentence: SentenceCandidate, settings: Settings) -> tuple[Entity, ...]:
    return sentence.entities or entities_of(sentence.shown.text, sentence.before, settings)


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


def remember(
    memory: Memory, entry: Entry | None, keywords: tuple[str, ...], settings: Settings, known: KnownEntities
) -> Memory:
    """Return what later days inherit. It depends on the entry alone, so sealing a day changes none of them.

    `known` saves parsing, and is left holding the entities of this entry's sentences.
    """
    shown = entry.sentences if entry else ()
    entities = {one.text: known.get(one.text) or entities_of(one.text, "", settings) for one in shown}
    known.clear()
    known |= entities
    if not entry or not shown:
        return memory
    sentences = tuple(
        SentenceCandidate(one, Claim.of(one.text, terms_of(one.text)), 0, False, 0, None, "", None, None)
        for one in shown
    )
    threader = Threader(DaySentences(entry.event, entry.day, keywords, sentences), memory, settings)
    threads = {thread.id: thread for thread in entry.threads}
    for one in sentences:
        threader.attach(one, entities[one.shown.text], threads.get(one.shown.thread))
    return Memory((*memory.summaries, tuple(one.claim for one in sentences))[-LOOK_BACK:], threader.live())


def reading_order(candidates: Sequence[SentenceCandidate], chosen: Sequence[int], values: Sequence[float]) -> list[int]:
    """The most valuable first, each article's together and in its order, and none before its context."""
    articles = [candidates[row].shown.article_id for row in sorted(chosen, key=lambda row: (-values[row], row))]
    order = sorted(chosen, key=lambda row: (articles.index(candidates[row].shown.article_id), candidates[row].index))
    for row in list(order):
        context = [other for other in order if other in (candidates[row].supporters or ())]
        if context and order.index(context[0]) > order.index(row):
            order.remove(row)
            order.insert(order.index(context[0]) + 1, row)
    return order


def by_thread(sentences: Sequence[SentenceCandidate], threads: Sequence[str]) -> list[int]:
    """New places, in which an article's sentences move up behind the thread that they go on with."""
    order: list[int] = []
    for _, run in groupby(range(len(sentences)), key=lambda place: sentences[place].shown.article_id):
        places, articles = list(run), [sentences[place].shown.article_id for place in order]
        ends = [
            at + 1
            for at, earlier in enumerate(order)
            if threads[earlier] == threads[places[0]] and articles[at] not in articles[at + 1 :]
        ]
        can_move = ends and not any(sentences[place].supporters for place in places)
        at = ends[-1] if can_move else len(order)
        order[at:at] = places
    return order
