"""From a day as it was chosen to what readers get: the editors' edits apply, and then their review."""

from dataclasses import replace
from datetime import date

from socialtl.engine.event.days import fitted_entry
from socialtl.engine.event.editing import Editing
from socialtl.engine.event.published import Published
from socialtl.engine.event.review import with_texts_found
from socialtl.engine.policy.policy import Policy
from socialtl.engine.policy.redaction import Redactor, linked, texts_of
from socialtl.engine.store import DayIndex
from socialtl.records import DayNotes, Entry, limits
from socialtl.records.changes import lines_of
from socialtl.settings import Settings

_MOST_BYTES = limits.MESSAGE_BYTES // 3  # the notes hold two entries beside their runners-up


class Presenter:
    """It needs no optimiser, so a day can be presented again from its published documents."""

    def __init__(self, policy: Policy, day_index: DayIndex, published: Published, settings: Settings) -> None:
        self._policy, self._day_index, self._published = policy, day_index, published
        self._event, self._control = policy.event, policy.store.control
        self._editing = Editing(policy, day_index, settings)

    def days(self) -> set[date]:
        """Return the days that an edit or an approval can give an entry, whatever was chosen for them."""
        reviewed = self._control.decisions.reviewed_days(self._event.id) if self._event.review else ()
        return {*reviewed, *(one.day for one in self._control.edits.of(self._event.id) if one.day)}

    def cite(self, day: date) -> None:
        """Note the items that the day's edits and approvals need, so that an archived event still takes them."""
        edits = self._control.edits.of(self._event.id)
        self._published.cite(day, (("article", one.article) for one in edits if one.day == day))
        for approval in self._control.decisions.approvals(self._event.id, day):
            self._published.index(approval.draft)

    def present(
        self, day: date, chosen: Entry | None, notes: DayNotes | None, redactor: Redactor
    ) -> tuple[Entry | None, DayNotes | None]:
        """Return the entry and the notes to publish."""
        blank, no_notes = Entry.blank(self._event.id, day), DayNotes(event=self._event.id, day=day)
        if notes and (notes.unedited or notes.draft):
            notes = None if (bare := replace(notes, unedited=None, draft=None)) == no_notes else bare
        if not (self._event.review or self._control.edits.of(self._event.id)) or not self._policy.allows_day(day):
            return chosen, notes
        self.cite(day)
        edited = self._editing.apply(chosen or blank, notes.pinned if notes else ())
        draft = shown = chosen if edited == chosen else self._finished(edited)
        if self._event.review:
            shown = self._approved(day, draft, redactor)
        if shown == chosen == draft:
            return chosen, notes
        waiting = fitted_entry(draft or blank, _MOST_BYTES) if lines_of(draft) != lines_of(shown) else None
        return shown, replace(notes or no_notes, unedited=fitted_entry(chosen or blank, _MOST_BYTES), draft=waiting)

    def _approved(self, day: date, draft: Entry | None, redactor: Redactor) -> Entry | None:
        approvals = self._control.decisions.approvals(self._event.id, day)
        if not (approvals and (approved := approvals[-1].draft)):
            return None
        likely = *texts_of(draft), *self._editing.own_words(approved)
        found = with_texts_found(approved, likely, self._policy, self._day_index)
        left = redactor.redact(self._editing.without_hidden(found))
        return left and self._finished(left)

    def _finished(self, entry: Entry) -> Entry | None:
        return linked(replace(fitted_entry(entry), status=self._policy.status_of(entry.day)))
