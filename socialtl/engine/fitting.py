"""Keeps a published document within one Kafka message, whatever its items are like."""

from dataclasses import replace

import orjson

from socialtl.records import DayNotes, Entry, limits


def fitted_entry(entry: Entry) -> Entry:
    """Only pins can bring in enough text to pass the limit. The last of it goes, since text is never cut."""
    while len(orjson.dumps(entry)) > limits.MESSAGE_BYTES:
        if entry.comments:
            entry = replace(entry, comments=entry.comments[:-1])
        else:
            threads = {sentence.thread for sentence in entry.sentences[:-1]}
            kept = tuple(thread for thread in entry.threads if thread.id in threads)
            entry = replace(entry, sentences=entry.sentences[:-1], threads=kept)
    return entry


def fitted_notes(notes: DayNotes) -> DayNotes:
    return replace(notes, runners_up=tuple(one for one in notes.runners_up if len(one.text) <= limits.LINE_CHARACTERS))
