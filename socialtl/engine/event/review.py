"""What readers get of an approved draft.

An approval is kept for good, so it holds a hash in the place of each text. The texts are found again among those that
the event may show now. One that has been corrected, edited or erased is not found, and so is not shown.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import blake2b

from socialtl.analysis import title_of
from socialtl.engine.policy.policy import Policy
from socialtl.engine.policy.redaction import CREDITS, texts_of, with_texts_changed
from socialtl.engine.store import DayIndex
from socialtl.records import Entry

_WORD_START = re.compile(r"(?<!\w)\w")


def text_mark(text: str) -> str:
    return f"{len(text)}:{blake2b(text.encode(errors='replace'), digest_size=8).hexdigest()}"


def without_texts(draft: Entry) -> Entry:
    """Return the draft as an approval holds it."""
    return with_texts_changed(draft, text_mark)


def with_texts_found(approved: Entry, likely: Iterable[str], policy: Policy, day_index: DayIndex) -> Entry:
    """Return the approved draft with the texts that are left. Items are read only for those that are not `likely`."""
    found = {text_mark(text): text for text in likely}
    if missing := set(texts_of(approved)) - found.keys():
        found |= {text_mark(text): text for text in _held_texts(approved, missing, policy, day_index)}

    sentences = tuple(replace(one, text="") if policy.is_redated(one) else one for one in approved.sentences)
    return with_texts_changed(replace(approved, sentences=sentences), found.get)


def _held_texts(approved: Entry, missing: set[str], policy: Policy, day_index: DayIndex) -> Iterator[str]:
    for comment in filter(None, (policy.store.comment(one.id) for one in approved.comments)):
        yield from filter(None, (comment.text, comment.author))
    labels = [one.label.partition(":")[0] for one in approved.threads if one.label in missing]
    lengths = {int(length) for length in labels if length.isdecimal()}
    for name in (name for kind, name in approved.sources() if kind == "article"):
        if analysed := day_index.analysed_by_id(name):
            texts = [title_of(analysed.article), *(one.text for one in analysed.sentences)]
            yield from filter(None, (*texts, *(getattr(analysed.article, credit) for credit in CREDITS)))
            for text in texts if lengths else ():  # a thread's label is some words of a sentence
                starts = (word.start() for word in _WORD_START.finditer(text))
                yield from (text[start : start + length] for start in starts for length in lengths)
