"""Applies the decisions in force to an event's policy, and marks the days that they make stale."""

from collections.abc import Iterable

from socialtl.editorial import Rules, article_hash, read_fingerprint
from socialtl.engine.event.days import Days
from socialtl.engine.event.fold import DirtyMark, Urgency
from socialtl.engine.event.membership import TrackedArticle
from socialtl.engine.policy.policy import Policy
from socialtl.engine.store import DayIndex
from socialtl.records import Comment, Decision, Fingerprint


class DecisionApplier:
    def __init__(self, policy: Policy, day_index: DayIndex, days: Days) -> None:
        self._policy, self._store, self._day_index, self._days = policy, policy.store, day_index, days
        self._fingerprints: set[Fingerprint] = set()
        self._has_run = False

    def apply(self, cause: int) -> None:
        """Bring the rules up to date. Call it after each new decision or fingerprint."""
        control = self._store.control
        decisions = control.decisions.in_force(self._policy.event.id)
        changed = set(decisions) ^ set(self._policy.rules.decisions)
        banned = {one.article for one in decisions if one.article and one.action != "pin"}
        pinned = {one.article for one in decisions if one.article and one.action == "pin" and one.event}
        self._days.labels = dict.fromkeys(pinned, True) | dict.fromkeys(banned, False)
        fingerprints = {one for one in control.fingerprints if one.article in banned}
        self._policy.rules = Rules(decisions, fingerprints)
        if fingerprints != self._fingerprints:
            self._fingerprints = fingerprints
            self._touch_all(cause)
        for decision in changed if self._has_run else ():  # at first every day is stale anyway
            self._touch_target(decision, DirtyMark(Urgency.AT_ONCE, cause))
        self._has_run = True

    def _touch_target(self, decision: Decision, mark: DirtyMark) -> None:
        kind, value = decision.target
        if decision.day:
            self._days.touch(decision.day, mark)
        elif kind == "comment":
            self._touch_comments([self._store.comment(value)], mark)
        elif kind == "author":
            self._touch_comments(self._store.written_by(value), mark)
        elif kind == "article":
            for name in (value, *self._store.posts(value)):
                self._touch_comments(map(self._store.comment, self._store.thread(name)), mark)
                if article := self._store.article(name):
                    self._days.touch_articles(self._day_index.day_of(article), mark)
        elif kind == "event" or decision.action != "pin":
            self._touch_all(mark.cause)  # the text may be repeated or quoted on any day
        if decision.action == "pin" and kind in ("sentence", "phrase", "article"):
            pinned = [one for one in self._days.membership.judged() if self._may_pin(decision, one)]
            self._days.touch_days_of(pinned, mark)
        # A sealed day may show what the event no longer holds.
        self._days.touch_sealed(self._days.fold, mark._replace(urgency=Urgency.KNOCK_ON))

    def _may_pin(self, pin: Decision, judged: TrackedArticle) -> bool:
        """Return whether the pin may be on the article. One on disk is not read for this: its days will find out."""
        article_id = judged.verdict.article_id
        if pin.article:
            return pin.article == article_id
        if pin.sentence and (mark := read_fingerprint(pin.sentence).article):
            return mark == article_hash(article_id)
        analysed = self._day_index.analysed_by_id(article_id) if judged.day in self._day_index.in_memory else None
        return not analysed or any(Rules.matches_sentence(pin, sentence) for sentence in analysed.sentences)

    def _touch_comments(self, comments: Iterable[Comment | None], mark: DirtyMark) -> None:
        for day in {self._day_index.home_of(comment) for comment in comments if comment}:
            self._days.touch_comments(day, mark)

    def _touch_all(self, cause: int) -> None:
        for day in self._days.fold:
            self._days.touch(day, DirtyMark(Urgency.KNOCK_ON, cause))
