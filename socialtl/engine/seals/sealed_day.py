"""What a sealed day shows: its seal, as removals, corrections and decisions have changed it.

The model is asked only when there is a gap to fill or something to bring in. Even then nothing else moves.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from socialtl.analysis import is_news
from socialtl.editorial import Rules, follows, read_fingerprint
from socialtl.engine.policy.redaction import CREDITS, Redactor, linked
from socialtl.engine.seals.basis import ChangesSinceSeal, DayItems
from socialtl.lang import Claim, terms_of
from socialtl.model import Model
from socialtl.moderation import Gate
from socialtl.records import Comment, DayNotes, Entry, Kept, Seal, ShownComment, ShownSentence
from socialtl.records.control import comment_mark
from socialtl.records.times import format_moment
from socialtl.settings import Settings
from socialtl.text.phrases import count_words
from socialtl.timeline.day import doubts_about, show_sentence

Shown = TypeVar("Shown", bound=ShownSentence | ShownComment)
Compute = Callable[[], tuple[Entry | None, DayNotes | None]]  # the day as it would be with no seal


class SealedDay:
    def __init__(self, seal: Seal, items: DayItems, settings: Settings, model: Model) -> None:
        self._seal, self._items, self._policy, self._settings = seal, items, items.policy, settings
        self._similarity, self._gate = model.similarity, Gate(settings, model)
        self._redactor = Redactor(items.policy, items.day_index, seal.basis)
        self._since = ChangesSinceSeal(seal, items)
        self._freeze = items.policy.rules.frozen(items.day)

    def show(self, notes: DayNotes | None, compute: Compute | None) -> tuple[Entry | None, DayNotes | None]:
        """Return the entry and notes, given the published `notes`. With no `compute`, gaps stay open."""
        blank = Entry.blank(self._seal.event, self._items.day)
        sealed = self._seal.entry or blank
        if not (entry := self._redactor.survivors(self._corrected(sealed))):
            return None, None
        if self._freeze:
            entry = _within(self._freeze, entry)
        if compute and self._may_gain(sealed, entry):
            fresh, fresh_notes = compute()
            notes = fresh_notes or notes
            entry = self._amended(sealed, entry, fresh or blank, fresh_notes.pinned if fresh_notes else ())
        if sealed.sentences and not entry.sentences:
            entry = replace(entry, comments=tuple(filter(self._is_pinned, entry.comments)))
        return linked(entry), self._notes(entry, notes)

    def _corrected(self, entry: Entry) -> Entry:
        current = {one.id: self._current(one) for one in entry.sentences}
        new_ids: dict[str | None, str] = {name: one.id for name, one in current.items()}
        comments = (replace(one, sentence_id=new_ids.get(one.sentence_id, one.sentence_id)) for one in entry.comments)
        sentences = {one.text or one.id: one for one in current.values()}  # a correction can make two into one
        return _with_sentences(replace(entry, comments=tuple(comments)), tuple(sentences.values()))

    def _current(self, shown: ShownSentence) -> ShownSentence:
        """Return the sentence as its article has it now, or with no text if the article no longer gives it."""
        if not shown.text or not (article := self._policy.store.article(shown.article_id)):
            return shown
        if self._policy.is_redated(shown):
            return replace(shown, text="")
        if self._policy.is_as_sealed(article, shown.text, self._seal.basis):
            credits: dict[str, Any] = {name: getattr(article, name) or None for name in CREDITS}
            return replace(shown, published=format_moment(article.published), **credits)
        analysed, fingerprint = self._items.day_index.analysed(article), read_fingerprint(shown.id)
        sentences = analysed.sentences if analysed and is_news(article) else ()
        found = max(sentences, key=lambda one: (one.text == shown.text, follows(fingerprint, one)), default=None)
        if found and (found.text == shown.text or (follows(fingerprint, found) and found.day == self._items.day)):
            return replace(show_sentence(found, Rules()), thread=shown.thread)
        return replace(shown, text="")

    def _may_gain(self, sealed: Entry, entry: Entry) -> bool:
        if self._freeze:
            return len(entry.items) < len(self._freeze.sentences) + len(self._freeze.comments)
        has_room = sealed.status == "open" or len(entry.items) < len(sealed.items)
        lost_headline = sealed.headline_article_id is not None and not entry.headline
        return has_room or lost_headline or bool(self._since.ended_pins) or self._since.bring_anything()

    def _amended(self, sealed: Entry, entry: Entry, fresh: Entry, pinned: Sequence[str]) -> Entry:
        most_words = max(self._settings.words, _size(entry.sentences))
        most_comments = max(self._settings.featured, len(entry.comments))
        spare = len(fresh.items) if sealed.status == "open" else 0  # it was sealed early, as its records were gone
        sentences = self._merged(entry.sentences, fresh.sentences, len(sealed.sentences) + spare, pinned, most_words)
        comments = self._merged(entry.comments, fresh.comments, len(sealed.comments) + spare, pinned, most_comments)
        labelled = [one for one in entry.threads if one.label]
        threads = *entry.threads, *fresh.threads, *labelled  # of two with one id, the later counts
        lead, entry = _lead(entry), _with_sentences(replace(entry, comments=comments, threads=threads), sentences)
        needs_headline = not entry.headline and (sealed.headline_article_id or _lead(entry) != lead)
        if needs_headline and _lead(entry) == _lead(fresh):
            return replace(entry, headline=fresh.headline, headline_article_id=fresh.headline_article_id)
        return entry

    def _merged(
        self, kept: Sequence[Shown], fresh: Sequence[Shown], places: int, pinned: Sequence[str], room: int
    ) -> tuple[Shown, ...]:
        """Return the sentences, or the comments, that the day keeps and gains. It had `places` of them."""
        fresh_ids = {one.id for one in fresh}
        chosen: list[Shown] = [one for one in kept if one.id in fresh_ids or not self._was_only_pinned(one)]
        newcomers = [one for one in fresh if all(one.id != other.id for other in kept)]
        wanted = [one for one in newcomers if self._freeze or self._is_wanted(one, pinned)]
        for one in wanted:
            staying = [other for other in chosen if other in wanted or self._freeze or self._is_pinned(other)]
            trial = [other for other in chosen if other in staying or not self._clash(one, other)]
            trial.insert(fresh.index(one), one)
            # What the model would not choose today makes way first, and then the last.
            leaving = [other for other in trial if other != one and other not in staying]
            leaving.sort(key=lambda other: other.id not in fresh_ids)
            while leaving and _size(trial) > room:
                trial.remove(leaving.pop())
            chosen = trial if self._freeze or _size(trial) <= room else chosen
        for one in (one for one in newcomers if one not in wanted):
            fits = len(chosen) < places and _size([*chosen, one]) <= room
            if fits and not any(self._clash(one, other) for other in chosen):
                chosen.append(one)
        return tuple(chosen)

    def _is_pinned(self, shown: ShownSentence | ShownComment) -> bool:
        return self._items.is_pinned(shown, self._since.pins)

    def _was_only_pinned(self, shown: ShownSentence | ShownComment) -> bool:
        return not self._freeze and self._items.is_pinned(shown, self._since.ended_pins) and not self._is_pinned(shown)

    def _is_wanted(self, shown: ShownSentence | ShownComment, pinned: Sequence[str]) -> bool:
        by_name = [pin for pin in self._since.pins if pin.sentence or pin.comment]  # its text may have been edited
        if shown.id in pinned and self._items.is_pinned(shown, [*self._since.new_pins, *by_name]):
            return True
        if isinstance(shown, ShownSentence):
            return (sentence := self._items.sentence(shown)) is not None and self._since.frees_sentence(sentence)
        return (comment := self._policy.store.comment(shown.id)) is not None and self._since.frees_comment(comment)

    def _clash(self, one: ShownSentence | ShownComment, other: ShownSentence | ShownComment) -> bool:
        """Return whether the two say the same or, for comments, have one author."""
        if isinstance(one, ShownComment):
            first, second = (self._policy.store.comment(shown.id) for shown in (one, other))
            is_near = self._similarity.are_near(frozenset(terms_of(one.text)), frozenset(terms_of(other.text)))
            return is_near or bool(first and second and first.writer and first.writer == second.writer)
        return self._similarity.say_the_same(*(Claim.of(shown.text, terms_of(shown.text)) for shown in (one, other)))

    def _notes(self, entry: Entry, notes: DayNotes | None) -> DayNotes | None:
        shown = entry.items
        pinned, ids = tuple(one.id for one in shown if self._is_pinned(one)), {one.id for one in shown}
        doubts = doubts_about((self._record_of(one) for one in entry.comments if self._is_unread(one)), self._gate)
        if not (notes or pinned or self._freeze or doubts):
            return None
        others = (*doubts, *(one for one in notes.runners_up if one.id not in ids)) if notes else doubts
        notes = DayNotes(
            event=entry.event,
            day=entry.day,
            runners_up=others,
            pinned=pinned,
            frozen=bool(self._freeze),
            chosen=notes.chosen if notes else None,
        )
        return self._redactor.screen(notes)

    def _is_unread(self, shown: ShownComment) -> bool:
        """Return whether no editor has signed it off, by a pin or a freeze."""
        is_frozen = self._freeze and comment_mark(shown.text, shown.author) in (self._freeze.marks or ())
        return not (is_frozen or self._policy.rules.pins_comment(self._record_of(shown)))

    def _record_of(self, shown: ShownComment) -> Comment:
        """Return the comment, or what the entry knows of it if the input has expired."""
        return self._policy.store.comment(shown.id) or Comment(
            id=shown.id, published=self._policy.now, text=shown.text, author=shown.author, article_id=shown.article_id
        )


def _within(freeze: Kept, entry: Entry) -> Entry:
    """Return what the freeze keeps of the entry. Its ids may be those of sentences before a correction."""
    fingerprints, comments = [read_fingerprint(name) for name, _ in freeze.sentences], dict(freeze.comments)

    def is_kept(shown: ShownSentence) -> bool:
        own = read_fingerprint(shown.id)
        return any(one.article == own.article and one.resemblance(own) for one in fingerprints)

    featured = tuple(one for one in entry.comments if one.id in comments)
    return _with_sentences(replace(entry, comments=featured), tuple(filter(is_kept, entry.sentences)))


def _with_sentences(entry: Entry, sentences: tuple[ShownSentence, ...]) -> Entry:
    """Return the entry with other sentences. Its headline states the news of its lead, so it goes if that changes."""
    changed = replace(entry, sentences=sentences)
    return changed if _lead(changed) == _lead(entry) else replace(changed, headline=None)


def _lead(entry: Entry) -> str | None:
    return entry.sentences[0].text if entry.sentences else None


def _size(items: Sequence[ShownSentence | ShownComment]) -> int:
    """Return how much of their limit the items take: a sentence its words, and a comment one place."""
    return sum(count_words(one.text) if isinstance(one, ShownSentence) else 1 for one in items)
