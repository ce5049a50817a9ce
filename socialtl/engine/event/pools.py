"""Gathers the articles and comments that go into a day."""

from datetime import date, datetime, timedelta
from functools import cache

from socialtl.engine.event.membership import Membership
from socialtl.engine.policy.policy import Policy
from socialtl.engine.store.day_index import DayIndex
from socialtl.records import Comment, Volume
from socialtl.scoring.sentences.word_features import CONTEXT_DAYS
from socialtl.timeline.day import DayPool


class Pools:
    def __init__(self, day_index: DayIndex, membership: Membership, policy: Policy, settle_days: int) -> None:
        self._day_index, self._membership, self._policy, self._settle_days = day_index, membership, policy, settle_days
        self.due_at: dict[date, datetime] = {}  # when the clock next releases something on a day

    def gather(self, day: date) -> tuple[DayPool | None, Volume]:
        """The day's pool, if it has anything that could be shown, and how much was published on it."""
        day_index, members_on = self._day_index, self._membership.members
        own = members_on(day)
        comments = self._released_comments(day, {one.verdict.article_id for one in own})
        volume = Volume(day=day, articles=len(own), comments=len(comments))
        following = (day + timedelta(ahead) for ahead in range(1, self._settle_days + 1))
        later = [one for when in following for one in members_on(when) if day in one.told]
        if not (own or later or comments):
            return None, volume
        earlier = [one for back in range(1, CONTEXT_DAYS + 1) for one in members_on(day - timedelta(back))]
        members = sorted([*earlier, *own, *later], key=lambda one: (one.day, one.verdict.article_id))
        verdicts = [one.verdict for one in members]
        pool = DayPool(
            event=day_index.event,
            day=day,
            articles=tuple(filter(None, (day_index.analysed_by_id(one.article_id) for one in verdicts))),
            comments=day_index.analysed_comments(day, comments),
            key_paragraphs=frozenset((one.article_id, number) for one in verdicts for number in one.key_paragraphs),
            subjects=tuple(one.verdict.subject for one in own if one.verdict.shift and one.verdict.subject),
            rules=self._policy.rules,
        )
        return pool, volume

    def _released_comments(self, day: date, members: set[str]) -> list[Comment]:
        """The day's comments that belong to the event, whose articles of that day are `members`."""
        day_index, policy, last_day = self._day_index, self._policy, day + timedelta(self._settle_days)
        allows_article = cache(policy.allows_article)

        def belongs(comment: Comment) -> bool:
            if comment.article_id in members:
                return True
            if day_index.event.id in comment.events:
                return not comment.article_id or allows_article(comment.article_id)
            return not comment.article_id and bool(day_index.matcher.by_keyword(comment))

        in_time = (one for one in day_index.held_comments(day) if day_index.day_of(one) <= last_day)
        with policy.noting_due_time(self.due_at, day):
            return [one for one in in_time if belongs(one) and policy.is_released("comment", one.id)]
