"""Strips what may not be shown from a document. It needs no optimiser, so it never waits for one."""

import operator
from collections.abc import Callable, Container, Iterator
from dataclasses import Field, dataclass, fields, is_dataclass, replace
from typing import Any, TypeVar

from socialtl.engine.policy.policy import Policy, basis_hash
from socialtl.engine.store import DayIndex
from socialtl.lang import terms_of
from socialtl.records import DayNotes, Entry, Overview, RunnerUp, ShownComment, ShownSentence, Subject, Thread
from socialtl.text.phrases import folded, holds_phrase
from socialtl.tracking import subject_id

Part = TypeVar("Part")
CREDITS = ("title", "url", "source", "correction")  # what a shown sentence takes from its article

# Every other string in a document is taken for text that readers see, so a new field is screened unless it is listed.
IDENTIFIERS = frozenset(
    """type id event status article_id headline_article_id sentence_id thread marks published timezone digest
    pinned by headline_by""".split()
)


def screen(part: Part, policy: Policy, basis: Container[str] | None = ()) -> Part | None:
    """Walk a document or a part of one. A part that may not be shown is left out, and any other such text is emptied.

    `basis` is that of the day's seal, if it has one.
    """

    def screened(value: Any) -> Any:
        if isinstance(value, str):
            return value if policy.allows_text(value) else None
        if isinstance(value, tuple):
            return tuple(one for one in map(screened, value) if one is not None)
        return screen(value, policy, basis) if is_dataclass(value) else value

    if not _allows(part, policy, basis):
        return None
    changes = {
        field.name: "" if left is None and field.default is not None else left
        for field, value in _shown_fields(part)
        if (left := screened(value)) != value
    }
    if isinstance(part, Entry) and part.headline and not _allows_headline(part, changes, policy):
        changes["headline"] = None
    return replace(part, **changes) if changes else part  # type: ignore[type-var]


def _allows_headline(entry: Entry, changes: dict[str, Any], policy: Policy) -> bool:
    """Return whether the headline's article still has that title, and its lead stands: it states the lead's news."""
    if entry.headline_by:
        return not entry.headline_article_id or policy.allows_article(entry.headline_article_id)
    leads = (
        [one.id for one in sentences[:1]] for sentences in (entry.sentences, changes.get("sentences", entry.sentences))
    )
    return operator.eq(*leads) and policy.allows_title(entry.headline or "", entry.headline_article_id or "")


def texts_of(value: object) -> Iterator[str]:
    """Yield every text in a document that readers or editors see."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple) or is_dataclass(value):
        for one in value if isinstance(value, tuple) else (one for _, one in _shown_fields(value)):
            yield from texts_of(one)


def with_texts_changed(part: Part, change: Callable[[str], str | None]) -> Part:
    """Return the document with `change` applied to each of its `texts_of`."""

    def changed(value: Any) -> Any:
        if isinstance(value, str):
            return change(value)
        if isinstance(value, tuple):
            return tuple(map(changed, value))
        return with_texts_changed(value, change) if is_dataclass(value) else value

    changes = {one.name: changed(value) or (None if one.default is None else "") for one, value in _shown_fields(part)}
    return replace(part, **changes)  # type: ignore[type-var]


def _shown_fields(part: Any) -> Iterator[tuple[Field[Any], Any]]:
    return ((one, value) for one in fields(part) if one.name not in IDENTIFIERS and (value := getattr(part, one.name)))


def _allows(part: object, policy: Policy, basis: Container[str] | None) -> bool:
    match part:
        case Entry() | DayNotes():
            return policy.allows_day(part.day)
        case ShownSentence() | RunnerUp(type="sentence"):
            return policy.allows_shown_sentence(part.text, part.article_id or "", basis)
        case ShownComment():
            return policy.allows_shown_comment(part, basis)
        case RunnerUp():
            shown = ShownComment(id=part.id, text=part.text, author=part.credit, article_id=part.article_id)
            return policy.allows_shown_comment(shown, basis)
    return True


@dataclass
class Redactor:
    """Screens one event's documents, and also empties the labels whose words came from text that is gone."""

    policy: Policy
    day_index: DayIndex
    basis: Container[str] | None = ()

    def screen(self, part: Part) -> Part | None:
        return screen(part, self.policy, self.basis)

    def overview(self, overview: Overview) -> Overview:
        screened = self.screen(overview) or overview
        return replace(screened, title=screened.title or screened.event)

    def notes(self, notes: DayNotes) -> DayNotes | None:
        blank = Entry.blank(notes.event, notes.day)
        unedited, draft = (one and (self.redact(one) or blank) for one in (notes.unedited, notes.draft))
        screened = self.screen(replace(notes, unedited=None, draft=None))
        return screened and replace(screened, unedited=unedited, draft=draft)

    def redact(self, entry: Entry) -> Entry | None:
        """Return what may be shown of an entry, with its references mended, or None if nothing may."""
        left = self.survivors(replace(entry, sentences=tuple(map(self._without_old_credits, entry.sentences))))
        if left and entry.sentences and not left.sentences:  # with no summary, only a pin keeps a comment
            left = replace(left, comments=tuple(one for one in left.comments if self.policy.is_pinned(one.id)))
        return left and linked(left)

    def survivors(self, entry: Entry) -> Entry | None:
        """Screen an entry, and empty the labels whose words came from text that is gone."""
        if not (left := self.screen(entry)):
            return None
        orphans = set(self.orphaned_labels(entry, left))
        threads = tuple(replace(one, label="") if one in orphans else one for one in left.threads)
        return replace(left, threads=threads, subjects=tuple(one for one in left.subjects if one not in orphans))

    def _without_old_credits(self, shown: ShownSentence) -> ShownSentence:
        article = self.policy.store.article(shown.article_id)
        changed = [name for name in CREDITS if article and getattr(shown, name) != getattr(article, name)]
        return replace(shown, **dict.fromkeys(changed))  # type: ignore[arg-type]

    def orphaned_labels(self, entry: Entry, left: Entry) -> Iterator[Thread | Subject]:
        """Yield the threads and subjects whose labels no allowed text holds. `left` is screened.

        A label from release 0.1 names no article, so it is sought in those of its day.
        """
        policy, kept = self.policy, {one.id for one in left.sentences}
        shown = folded("\n".join(one.text for one in left.sentences))
        broken = {one.thread for one in entry.sentences if one.id not in kept}
        lacks_input = self.basis is None or not all(policy.store.article(one.article_id) for one in left.sentences)

        def is_trusted(label: str) -> bool:
            return lacks_input or basis_hash("label", label) in (self.basis or ())

        def has_source(thread: Thread) -> bool:
            if not (source := thread.article_id):
                return is_trusted(thread.label) or self._is_said(thread.label, self.day_index.sources_of(entry.day))
            return (
                self._is_said(thread.label, [source]) if policy.store.article(source) else policy.allows_article(source)
            )

        for thread in (one for one in left.threads if one.label and not one.by and not holds_phrase(shown, one.label)):
            if thread.id in broken or not has_source(thread):
                yield thread
        for subject in left.subjects:
            if (opener := subject.article_id) and not (
                policy.allows_article(opener) if subject.by else policy.allows_title(subject.label, opener)
            ):
                yield subject
        lost = {subject_id(one.article_id) for one in entry.sentences if not policy.allows_article(one.article_id)}
        for subject in (one for one in left.subjects if not (one.article_id or one.by)):
            openers = [one for one in self.day_index.sources_of(entry.day) if subject_id(one) == subject.id]
            is_unknown = not openers and subject.id not in lost and is_trusted(subject.label)
            if not (is_unknown or self._is_said(subject.label, openers)):
                yield subject

    def _is_said(self, label: str, article_ids: list[str]) -> bool:
        """Return whether the allowed title and sentences of one of these articles have all the label's terms."""
        terms, words, rules = set(terms_of(label)), folded(label.replace(",", " ")).split(), self.policy.rules
        for article in filter(None, map(self.policy.store.article, article_ids)):
            text = folded(f"{article.title or ''} {article.text or ''}")
            if not all(word in text for word in words) or not self.policy.allows_article(article.id):
                continue
            if not (analysed := self.day_index.analysed(article)):
                return True
            said = {term for sentence in rules.allowed(analysed.sentences) for term in sentence.terms}
            if article.title and self.policy.allows_text(article.title):
                said.update(terms_of(article.title))
            if said >= terms.intersection(analysed.terms):
                return True
        return False


def linked(entry: Entry) -> Entry | None:
    """Return the entry with its digest, and no reference to a part that it lacks. None if it shows nothing."""
    if entry.is_blank:
        return None
    ids, threads = {one.id for one in entry.sentences}, {thread.id: thread for thread in entry.threads}
    threads |= {name: replace(one, article_id=None, by=None) for name, one in threads.items() if not one.label}
    comments = tuple(one if one.sentence_id in ids else replace(one, sentence_id=None) for one in entry.comments)
    used = tuple(threads[name] for name in dict.fromkeys(one.thread for one in entry.sentences) if name in threads)
    subjects = tuple(subject for subject in entry.subjects if subject.label)
    entry = entry if entry.headline else replace(entry, headline_article_id=None, headline_by=None)
    return replace(entry, comments=comments, threads=used, subjects=subjects).with_digest()
