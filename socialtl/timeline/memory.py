"""What a day leaves for the days after it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from socialtl.lang import Claim, Entity, entities_of, terms_of
from socialtl.model import Model
from socialtl.records import Entry, Thread
from socialtl.records.outputs import Chosen
from socialtl.settings import Settings
from socialtl.timeline.day import LOOK_BACK, KnownEntities, KnownThread, Memory, Said
from socialtl.timeline.variants.continuity import threader_type

Remembered = Sequence[tuple[Chosen, str]]  # each with its text
_MOST_THREADS = 500  # the longest idle is forgotten first. Its id would come back, with a new first day


class PastDay(NamedTuple):
    day: date
    chosen: Remembered
    entry: Entry | None  # only its labels count, so that a name which may not be shown is not handed on


def remember(memory: Memory, past: PastDay, settings: Settings, model: Model, known: KnownEntities) -> Memory:
    """Return what later days inherit. A seal holds all that it depends on, so sealing a day changes none of them.

    `known` saves parsing, and is left holding the entities of these sentences.
    """
    day, chosen, entry = past
    entities = {text: known.get(text) or entities_of(text, "", model.parser(settings)) for _, text in chosen}
    known.clear()
    known |= entities
    if not chosen:
        return memory
    texts = [text for _, text in chosen]
    meanings = zip(texts, model.encoder(settings).encode(texts), strict=True)
    said = tuple(Said.of(day, Claim.of(text, terms_of(text)), meaning) for text, meaning in meanings)
    summaries = (*memory.summaries, said)[-LOOK_BACK:]
    threads = {one.thread.id: one for one in memory.threads}
    today: defaultdict[str, list[Entity]] = defaultdict(list)
    for (one, text), telling in zip(chosen, said, strict=True):
        if one.marks:
            first = KnownThread(Thread(id=one.thread, label="", since=one.since), one.marks)
            threads[one.thread] = threads.pop(one.thread, first).continued(one.marks, telling)
            today[one.thread] += entities[text]
    labelled = {thread.id: thread for thread in (entry.threads if entry else ()) if thread.label}
    for name, old in threads.items():
        if name in today:
            days = (*old.days, tuple(today[name]))[-threader_type(settings).remembered_days :]
            threads[name] = replace(
                old, thread=replace(labelled.get(name, old.thread), since=old.thread.since), days=days
            )
        elif old.days and old.last and old.last.day < summaries[0][0].day:
            threads[name] = replace(old, days=())
    return Memory(summaries, tuple(threads.values())[-_MOST_THREADS:])
