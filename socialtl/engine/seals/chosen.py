"""What later days remember of a day that is not computed again: the sentences chosen at its close."""

from socialtl.editorial import sentence_id
from socialtl.engine.store import DayIndex
from socialtl.records import DayNotes, Entry, Seal
from socialtl.records.outputs import Chosen
from socialtl.timeline.memory import Remembered


def chosen_in(entry: Entry | None, record: Seal | DayNotes | None) -> tuple[Chosen, ...]:
    """Return what the seal or the notes say was chosen, or else what the entry shows."""
    if record and record.chosen is not None:
        return record.chosen
    threads = {thread.id: thread for thread in entry.threads} if entry else {}
    return tuple(
        Chosen.of(one, threads[one.thread]) for one in (entry.sentences if entry else ()) if one.thread in threads
    )


def with_texts(chosen: tuple[Chosen, ...], entry: Entry | None, day_index: DayIndex) -> Remembered:
    """Find each sentence in the entry or, if a decision has kept it out of that, in its article."""
    shown = {one.id: one.text for one in entry.sentences} if entry else {}

    def text_of(one: Chosen) -> str:
        if one.id in shown:
            return shown[one.id]
        article = day_index.analysed_by_id(one.article_id)
        return next((own.text for own in (article.sentences if article else ()) if sentence_id(own) == one.id), "")

    return [(one, text) for one in chosen if (text := text_of(one))]
