"""What a day leaves for the days after it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from socialtl.lang import Claim, entities_of, terms_of
from socialtl.model import Model
from socialtl.records import Event, ShownSentence, Thread
from socialtl.records.outputs import Chosen
from socialtl.settings import Settings
from socialtl.timeline.day import LOOK_BACK, DaySentences, KnownEntities, Memory, Said, SentenceCandidate
from socialtl.timeline.variants.continuity import threader_for

Remembered = Sequence[tuple[Chosen, str]]  # each with its text


def remember(
    memory: Memory, event: Event, day: date, chosen: Remembered, settings: Settings, model: Model, known: KnownEntities
) -> Memory:
    """Return what later days inherit. It depends on the chosen texts alone, so sealing a day changes none of them.

    `known` saves parsing, and is left holding the entities of these sentences.
    """
    entities = {text: known.get(text) or entities_of(text, "", model.parser(settings)) for _, text in chosen}
    known.clear()
    known |= entities
    if not chosen:
        return memory
    shown = (
        ShownSentence(id=one.id, text=text, article_id=one.article_id, published="", thread="") for one, text in chosen
    )
    sentences = tuple(SentenceCandidate(one, Claim.of(one.text, terms_of(one.text))) for one in shown)
    threader = threader_for(DaySentences(event.id, day, event.keywords, sentences), memory, settings)
    for sentence, (one, text) in zip(sentences, chosen, strict=True):
        threader.follow(sentence, entities[text], Thread(id=one.thread, label="", since=one.since))
    meanings = model.encoder(settings).encode(text for _, text in chosen)
    said = tuple(Said.of(day, one.claim, meaning) for one, meaning in zip(sentences, meanings, strict=True))
    return replace(memory, summaries=(*memory.summaries, said)[-LOOK_BACK:], threads=threader.live())
