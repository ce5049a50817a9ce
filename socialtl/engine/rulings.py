"""Brings an event's days into line with the decisions in force."""

from collections.abc import Iterable

from socialtl.engine.calendar import Calendar
from socialtl.engine.days import Days
from socialtl.engine.fold import Mark, Urgency
from socialtl.engine.holdings import Holdings
from socialtl.records import Decision
from socialtl.timeline.rules import Rules


class Rulings:
    def __init__(self, holdings: Holdings, calendar: Calendar, days: Days) -> None:
        self._holdings, self._calendar, self._days = holdings, calendar, days
        self.in_force: tuple[Decision, ...] = ()
        self._vetoed: list[object] = []

    def apply(self, decisions: tuple[Decision, ...], cause: int) -> None:
        """Also call it when a vetoed article changes, as its wire copies are found by its text."""
        changed = set(decisions) ^ set(self.in_force)
        self.in_force = decisions
        banned = {one.article for one in decisions if one.article and one.action != "pin"}
        pinned = {one.article for one in decisions if one.article and one.action == "pin" and one.event}
        self._days.labels = dict.fromkeys(pinned, True) | dict.fromkeys(banned, False)
        # An event may hold an article only because an earlier definition took it in, and that must leave no trace.
        routed = {one.article for one in decisions if one.event and one.action == "veto"}
        held = (self._holdings.articles[one].record for one in sorted(banned) if one in self._holdings.articles)
        held = (one for one in held if one.id in routed or self._calendar.event.id in self._calendar.matcher.match(one))
        vetoed = [analysed for article in held if (analysed := self._calendar.analysed(article))]
        self._days.rules = Rules(decisions, vetoed)
        if (texts := [one.article for one in vetoed]) != self._vetoed:
            self._vetoed = list(texts)
            self._touch_all(cause)
        for decision in changed:
            self._touch_target(decision, Mark(Urgency.AT_ONCE, cause))

    def _touch_target(self, decision: Decision, mark: Mark) -> None:
        kind, value = decision.target
        if decision.day:
            self._days.touch(decision.day, mark)
        elif kind == "comment":
            self._touch_comments([value], mark)
        elif kind == "author":
            comments = self._holdings.comments.items()
            self._touch_comments([key for key, copy in comments if Rules.matches_comment(decision, copy.record)], mark)
        elif kind == "article":
            self._touch_comments(self._holdings.threads.get(value, ()), mark)
            if copy := self._holdings.articles.get(value):
                self._days.touch_articles(self._calendar.day_of(copy.record), mark)
        elif kind == "event" or decision.action != "pin":
            self._touch_all(mark.cause)  # the text may be repeated or quoted on any day
        if decision.action == "pin" and kind in ("sentence", "phrase", "article"):
            articles = (one.article for one in self._days.membership.judged())
            pinned = (one for one in articles if any(Rules.matches_sentence(decision, s) for s in one.sentences))
            self._days.touch_days_of(pinned, mark)

    def _touch_comments(self, ids: Iterable[str], mark: Mark) -> None:
        for copy in filter(None, map(self._holdings.comments.get, ids)):
            self._days.touch(self._calendar.home_of(copy.record), mark)

    def _touch_all(self, cause: int) -> None:
        for day in self._days.fold:
            self._days.touch(day, Mark(Urgency.KNOCK_ON, cause))
