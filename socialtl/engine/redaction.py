"""Strips what may no longer be shown from published documents. It needs no optimiser, so it never waits for one."""

from dataclasses import dataclass, replace
from datetime import datetime

from socialtl.engine.calendar import Calendar
from socialtl.engine.holdings import Holdings
from socialtl.engine.ledger import BLANK
from socialtl.records import DayNotes, Entry, RunnerUp, ShownSentence, Subject
from socialtl.timeline.phrases import folded
from socialtl.timeline.rules import Rules


@dataclass
class Redactor:
    """An item that the event does not hold gets the benefit of the doubt: it may still be on its way."""

    holdings: Holdings
    calendar: Calendar
    rules: Rules
    now: datetime

    def entry(self, entry: Entry) -> Entry | None:
        sentences = tuple(self._credited(one) for one in entry.sentences if self._allows_sentence(one))
        kept_ids = {one.id for one in sentences}
        comments = tuple(
            one if one.sentence_id in kept_ids else replace(one, sentence_id=None)
            for one in entry.comments
            if self._allows_comment(one.id, one.text, one.author, one.article_id)
        )
        if self.rules.hides_day(entry.day) or not (sentences or (comments and not entry.sentences)):
            return None
        broken = {one.thread for one in entry.sentences if one.id not in kept_ids}
        threads = tuple(
            replace(thread, label="") if thread.id in broken else thread
            for thread in entry.threads
            if any(one.thread == thread.id for one in sentences)
        )
        subjects = tuple(subject for subject in entry.subjects if self._allows_subject(subject, entry))
        return replace(entry, sentences=sentences, comments=comments, threads=threads, subjects=subjects).sealed()

    def notes(self, notes: DayNotes) -> DayNotes | None:
        if self.rules.hides_day(notes.day):
            return None
        return replace(notes, runners_up=tuple(filter(self._allows_runner_up, notes.runners_up)))

    def _allows_runner_up(self, one: RunnerUp) -> bool:
        if one.type == "comment":
            return self._allows_comment(one.id, one.text, one.credit, one.article_id)
        return self._allows_sentence(one)

    def _allows_sentence(self, shown: ShownSentence | RunnerUp) -> bool:
        article_id = shown.article_id or ""
        if self.calendar.is_withdrawn(article_id, self.now):
            return False
        copy = self.holdings.articles.get(article_id)
        if not copy:
            return not self.rules.forbids_text(shown.text)
        article = self.calendar.analysed(copy.record)
        if not article or self.rules.forbids_article(article):
            return False
        return any(one.text == shown.text and not self.rules.forbids_sentence(one) for one in article.sentences)

    def _credited(self, shown: ShownSentence) -> ShownSentence:
        """Without a headline or a note that has since been changed or vetoed."""
        copy = self.holdings.articles.get(shown.article_id)
        title, correction = (copy.record.title, copy.record.correction) if copy else (shown.title, shown.correction)
        url, source = (None if self.rules.forbids_text(text or "") else text for text in (shown.url, shown.source))
        return replace(
            shown,
            url=url,
            source=source,
            title=self._current(shown.title, title),
            correction=self._current(shown.correction, correction),
        )

    def _current(self, shown: str | None, current: str | None) -> str | None:
        same = shown and current and shown.split() == current.split()
        return shown if shown and same and not self.rules.forbids_text(shown) else None

    def _allows_comment(self, comment_id: str, text: str, author: str | None, article_id: str | None) -> bool:
        mode = self.calendar.event.comments
        if mode == "off" or self.holdings.is_down("comment", comment_id) or self.rules.forbids_text(text):
            return False
        if article_id and self.calendar.is_withdrawn(article_id, self.now):
            return False
        copy = self.holdings.comments.get(comment_id)
        if not copy:
            return True
        comment = copy.record
        unchanged = comment.text.split() == text.split() and (author or "").strip() in (comment.author or "")
        return unchanged and comment.text != BLANK and not self.rules.forbids_comment(comment)

    def _allows_subject(self, subject: Subject, entry: Entry) -> bool:
        """A label's words come from the article that opened the subject, so some allowed article must have them."""
        words = folded(subject.label.replace(",", " ")).split()
        return not self.rules.forbids_text(subject.label) and any(
            all(word in text for word in words)
            for article in self.calendar.visible_articles(entry.day, self.now)
            if (analysed := self.calendar.analysed(article)) and not self.rules.forbids_article(analysed)
            if (text := folded(f"{article.title or ''} {article.text or ''}"))
        )
