"""Turns a prepared day into its entry, given what the days before it showed."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from socialtl.lang import Entity, Parser, entities_of
from socialtl.model import Model
from socialtl.records import DayNotes, Entry, Kept, ShownComment
from socialtl.records.outputs import Chosen
from socialtl.settings import Settings
from socialtl.timeline.choice import DayChoice, choose
from socialtl.timeline.day import Memory, PreparedDay, SentenceCandidate
from socialtl.timeline.memory import Remembered
from socialtl.timeline.notes import write_notes
from socialtl.timeline.objective.connectivity import best_matching
from socialtl.timeline.threads import Placed
from socialtl.timeline.variants.continuity import threader_type

Threaded = dict[int, Placed]  # by a sentence's row, in the order of reading


class ComposedDay(NamedTuple):
    entry: Entry | None
    notes: DayNotes | None
    remembered: Remembered = ()


def compose_day(prepared: PreparedDay, memory: Memory, settings: Settings, model: Model) -> ComposedDay:
    """Choose, order and thread a day's sentences and comments. The entry is closed, and has no digest yet."""
    chosen, arranger = choose(prepared, memory, settings, model), _Arranger(prepared, memory, settings, model)
    automatic = arranger.arrange(chosen.automatic)
    remembered = [
        (Chosen.of(prepared.sentences[row].shown, *automatic[row]), prepared.sentences[row].shown.text)
        for row in automatic
    ]
    if prepared.hidden:
        return ComposedDay(None, None, remembered)
    if kept := prepared.kept:
        threads, comments = arranger.as_frozen(kept), _kept_comments(prepared, kept)
        notes: DayNotes | None = DayNotes(
            event=prepared.event, day=prepared.day, runners_up=prepared.doubts, frozen=True
        )
    else:
        is_unchanged = chosen.choice.sentences == chosen.automatic and len(chosen.pinned) <= 1
        threads = automatic if is_unchanged else arranger.arrange(chosen.choice.sentences, len(chosen.pinned))
        comments, notes = _paired_comments(prepared, chosen, list(threads)), write_notes(prepared, chosen)
    notes = notes and replace(notes, chosen=tuple(one for one, _ in remembered))
    if not threads and not comments:
        return ComposedDay(None, notes, remembered)
    headline = prepared.sentences[next(iter(threads))].headline if threads else None
    entry = Entry(
        event=prepared.event,
        day=prepared.day,
        status="closed",
        headline=headline.text if headline else None,
        headline_article_id=headline.article_id if headline else None,
        sentences=tuple(replace(prepared.sentences[row].shown, thread=one.thread.id) for row, one in threads.items()),
        comments=tuple(comments),
        threads=tuple({one.thread.id: one.thread for one in threads.values()}.values()),
        subjects=prepared.subjects,
    )
    return ComposedDay(entry, notes, remembered)


class _Arranger:
    """Puts a day's sentences in order, and gives each its thread."""

    def __init__(self, prepared: PreparedDay, memory: Memory, settings: Settings, model: Model) -> None:
        self._prepared, self._memory, self._settings, self._parser = prepared, memory, settings, model.parser(settings)

    def arrange(self, rows: Sequence[int], pins: int = 0) -> Threaded:
        """Keep the lead or the pins in front, and what later articles added at the end."""
        candidates, front = self._prepared.sentences, list(rows[: max(pins, 1)])
        late = [row for row in rows[len(front) :] if candidates[row].role == "late"]
        rows = reading_order(candidates, front, [row for row in rows[len(front) :] if row not in late])
        threads = self._threaded(rows, late)
        order = by_thread([candidates[row] for row in rows], [threads[row].thread.id for row in rows])
        return {row: threads[row] for row in [*front, *(rows[at] for at in order), *late]}

    def as_frozen(self, kept: Kept) -> Threaded:
        """Keep the freeze's threads. One whose label is gone takes the name that its sentence now gives."""
        rows, frozen = self._prepared.frozen_rows, {thread.id: thread for thread in kept.threads}
        threads = self._threaded(rows)
        for row, (_, name) in zip(rows, kept.sentences, strict=True):
            own = threads[row].thread
            thread = frozen.get(name, own)
            threads[row] = Placed(thread if thread.label else replace(own, id=thread.id, since=thread.since))
        return threads

    def _threaded(self, rows: Sequence[int], late: Sequence[int] = ()) -> Threaded:
        prepared, parser = self._prepared, self._parser
        threader = threader_type(self._settings)(
            prepared.with_only(prepared.sentences[row] for row in rows), self._memory
        )
        placed = {}
        for row in [*rows, *late]:
            sentence = prepared.sentences[row]
            placed[row] = threader.attach(sentence, _entities(sentence, parser), prepared.meanings[row], parser)
        return {row: one._replace(thread=threader.current(one.thread)) for row, one in placed.items()}


def _entities(sentence: SentenceCandidate, parser: Parser) -> tuple[Entity, ...]:
    return sentence.entities or entities_of(sentence.shown.text, sentence.before, parser)


def _paired_comments(prepared: PreparedDay, chosen: DayChoice, rows: list[int]) -> list[ShownComment]:
    """Return the comments in the order of the sentences that they speak to, then the rest by importance."""
    options, places = chosen.options, chosen.choice.comments
    links = (options.connectivity * options.evident)[rows][:, list(places)]
    pairs = ((row, column) for row, column in best_matching(links) if links[row, column] > 0)
    beside = {places[column]: prepared.sentences[rows[row]].shown.id for row, column in pairs}
    order = dict.fromkeys([*beside, *places])
    return [replace(options.comments[place].shown, sentence_id=beside.get(place)) for place in order]


def _kept_comments(prepared: PreparedDay, kept: Kept) -> list[ShownComment]:
    places = zip(kept.sentences, prepared.frozen_rows, strict=True)
    renamed = {name: prepared.sentences[row].shown.id for (name, _), row in places}
    pairs = zip(kept.comments, prepared.frozen_comments, strict=True)
    return [replace(one, sentence_id=renamed.get(beside or "")) for (_, beside), one in pairs]


def reading_order(candidates: Sequence[SentenceCandidate], front: Sequence[int], rest: Sequence[int]) -> list[int]:
    """Order the rest: the most valuable first, each article's together, and none before its context."""
    ranked = [*front, *sorted(rest, key=lambda row: (-candidates[row].value, row))]
    articles = [candidates[row].shown.article_id for row in ranked]
    order = sorted(rest, key=lambda row: (articles.index(candidates[row].shown.article_id), candidates[row].index))
    for row in list(order):
        context = [other for other in [*front, *order] if other in (candidates[row].supporters or ())]
        if context and context[0] in order[order.index(row) :]:
            order.remove(row)
            order.insert(order.index(context[0]) + 1, row)
    return [*front, *order]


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
