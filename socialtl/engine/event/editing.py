"""Lays the editors' edits over a day that has been chosen: their own words, their order, and moved sentences."""

from collections.abc import Container, Iterator
from dataclasses import replace
from datetime import date
from typing import TypeVar

from socialtl.editorial import find_sentence, read_fingerprint
from socialtl.engine.policy.policy import Policy
from socialtl.engine.store import DayIndex
from socialtl.records import Edit, Entry, ShownSentence, Subject, Thread
from socialtl.settings import Settings
from socialtl.text.phrases import count_words
from socialtl.timeline.day import show_sentence
from socialtl.timeline.select.ranking import may_quote

Labelled = TypeVar("Labelled", Thread, Subject)


class Editing:
    """One event's edits. Words that may not be shown count as not written, so the automatic ones come back."""

    def __init__(self, policy: Policy, day_index: DayIndex, settings: Settings) -> None:
        self._policy, self._day_index, self._settings = policy, day_index, settings
        self._event, self._edits = policy.event.id, policy.store.control.edits

    def apply(self, entry: Entry, pinned: Container[str]) -> Entry:
        """Return the edited entry. Its references are left for `linked` to mend."""
        sentences = self._ordered(entry.day, self._after_moves(entry, pinned), pinned)
        edited = self._with_labels(replace(entry, sentences=sentences))
        if entry.sentences and not sentences:
            edited = replace(edited, comments=tuple(one for one in entry.comments if one.id in pinned))
        if sentences[:1] != entry.sentences[:1] and not entry.headline_by:
            edited = replace(edited, headline=None)  # it states the news of the old lead
        if headline := self._edits.get(self._event, "headline", entry.day):
            if text := self._words(headline):
                basis = headline.article if self._policy.store.article(headline.article) else None
                edited = replace(edited, headline=text, headline_article_id=basis, headline_by="desk")
            elif entry.headline_by:
                edited = replace(edited, headline=None)
        note = self._edits.get(self._event, "note", entry.day)
        return replace(edited, note=self._words(note)) if note else edited

    def own_words(self, entry: Entry) -> Iterator[str]:
        """Yield the present words of the edits that could bear on an entry."""
        of_day = (self._edits.get(self._event, part, entry.day) for part in ("headline", "note"))
        of_labels = (one for part in ("thread", "subject") for one in self._edits.of(self._event, part))
        return filter(None, map(self._words, (*of_day, *of_labels)))

    def without_hidden(self, entry: Entry) -> Entry:
        def shown(part: str, one: Labelled) -> Labelled:
            edit = self._edits.get(self._event, part, one.id)
            return replace(one, label="") if edit and edit.hidden else one

        threads = tuple(shown("thread", one) for one in entry.threads)
        return replace(entry, threads=threads, subjects=tuple(shown("subject", one) for one in entry.subjects))

    def _words(self, edit: Edit | None) -> str | None:
        if not (edit and edit.text) or (edit.article and not self._policy.allows_article(edit.article)):
            return None
        return edit.text if self._policy.allows_text(edit.text) else None

    def _after_moves(self, entry: Entry, pinned: Container[str]) -> list[ShownSentence]:
        """Return the sentences less those that leave, and with those that come. Unpinned ones make room for them."""
        articles, moves = {one.article_id for one in entry.sentences}, self._edits.of(self._event, "sentence")
        articles.update(one.article for one in moves if one.day == entry.day and one.article)
        sentences, room = list(entry.sentences), self._settings.words
        found = ((self._moved(one), one) for one in moves if one.day and one.article in articles)
        arrived = []
        for shown, move in {shown.id: (shown, move) for shown, move in found if shown}.values():  # the newest of each
            others = [one for one in sentences if one.id not in (shown.id, move.id)]
            if move.day != entry.day:
                sentences = others
            elif others == sentences:
                arrived.append(shown)
                trial = [*sentences, shown]
                spare = [one for one in trial if one not in arrived and one.id not in pinned]
                while spare and _words_in(trial) > room:
                    trial.remove(spare.pop())
                sentences = trial if _words_in(trial) <= room else sentences
        return sentences

    def _moved(self, move: Edit) -> ShownSentence | None:
        """Return the sentence as its article has it now, if it may be shown."""
        policy, fingerprint = self._policy, read_fingerprint(move.id or "")
        article = self._day_index.analysed_by_id(move.article or "")
        if not (article and may_quote(article.article, self._settings)):
            return None
        found = find_sentence(fingerprint, article.sentences)
        if not (found and policy.allows_shown_sentence(found.text, article.article.id)):
            return None
        shown = show_sentence(found, policy.rules)
        return replace(shown, thread=move.thread or shown.id[:12])

    def _ordered(self, day: date, sentences: list[ShownSentence], pinned: Container[str]) -> tuple[ShownSentence, ...]:
        """Put the sentences in the editor's order. Of those that it does not name, pins go first and others last."""
        order = self._edits.get(self._event, "order", day)
        named = list(map(read_fingerprint, order.sentences)) if order else []

        def place(shown: ShownSentence) -> int:
            own = read_fingerprint(shown.id)
            closeness = [one.resemblance(own) if one.article == own.article else 0 for one in named]
            return closeness.index(max(closeness)) if any(closeness) else -1 if shown.id in pinned else len(named)

        return tuple(sorted(sentences, key=place) if named else sentences)

    def _with_labels(self, entry: Entry) -> Entry:
        own, threads, sentences = {one.id: one for one in entry.threads}, {}, []
        for sentence in entry.sentences:
            name, given = self._merged(sentence.thread)
            first = own.get(sentence.thread) or Thread(id=name, label="", since=entry.day)
            threads[name] = _labelled(own.get(name) or replace(first, id=name), given)
            sentences.append(replace(sentence, thread=name))
        subjects = []
        for subject in entry.subjects:
            edit = self._edits.get(self._event, "subject", subject.id)
            if not (edit and edit.into):  # a subject that joins an earlier one no longer begins here
                subjects.append(_labelled(subject, self._words(edit)))
        edited = replace(entry, sentences=tuple(sentences), threads=tuple(threads.values()), subjects=tuple(subjects))
        return self.without_hidden(edited)

    def _merged(self, thread: str) -> tuple[str, str | None]:
        """Return the thread that this one has joined in the end, and the last label that editors gave on the way."""
        path, label = [thread], None
        while edit := self._edits.get(self._event, "thread", path[-1]):
            label = self._words(edit) or label
            if not edit.into:
                break
            if edit.into in path:  # two editors merged them into each other
                return min(path[path.index(edit.into) :]), label
            path.append(edit.into)
        return path[-1], label


def _labelled(one: Labelled, label: str | None) -> Labelled:
    if not label:
        return one
    return replace(one, label=label, by="desk", article_id=one.article_id if isinstance(one, Subject) else None)


def _words_in(sentences: list[ShownSentence]) -> int:
    return sum(count_words(one.text) for one in sentences)
