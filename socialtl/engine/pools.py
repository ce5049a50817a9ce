"""What goes into a day, and which days an article goes into."""

from datetime import date, datetime, timedelta

from socialtl.engine.calendar import Calendar
from socialtl.engine.membership import Membership
from socialtl.records import Volume
from socialtl.scoring.sentences import CONTEXT_DAYS
from socialtl.text.analysis import AnalysedArticle
from socialtl.timeline.pool import DayPool
from socialtl.timeline.rules import Rules


def days_told_of(article: AnalysedArticle, settle_days: int) -> set[date]:
    """Its own day, and the unsettled ones that it mentions."""
    earliest = article.day - timedelta(settle_days)
    mentioned = (mention.day for sentence in article.sentences for mention in sentence.mentions)
    return {article.day, *(day for day in mentioned if earliest <= day < article.day)}


def days_informed_by(article: AnalysedArticle) -> list[date]:
    """The later days for which it is context."""
    return [article.day + timedelta(ahead) for ahead in range(1, CONTEXT_DAYS + 1)]


def gather(
    day: date, now: datetime, calendar: Calendar, membership: Membership, rules: Rules, settle_days: int
) -> tuple[DayPool | None, Volume]:
    """The day's pool, if it has anything that could be shown, and how much was published on it."""
    own = membership.members(day)
    comments = calendar.visible_comments(day, now, {one.verdict.article_id for one in own})
    volume = Volume(day=day, articles=len(own), comments=len(comments))
    later = [
        one
        for ahead in range(1, settle_days + 1)
        for one in membership.members(day + timedelta(ahead))
        if day in days_told_of(one.article, settle_days)
    ]
    if not (own or later or comments):
        return None, volume
    earlier = [one for back in range(1, CONTEXT_DAYS + 1) for one in membership.members(day - timedelta(back))]
    members = sorted([*earlier, *own, *later], key=lambda one: (one.article.day, one.verdict.article_id))
    pool = DayPool(
        event=calendar.event,
        day=day,
        articles=tuple(one.article for one in members),
        comments=calendar.analysed_comments(day, comments),
        key_paragraphs=frozenset((v.article_id, number) for _, v in members for number in v.key_paragraphs),
        subjects=tuple(verdict.subject for _, verdict in own if verdict.shift and verdict.subject),
        rules=rules,
    )
    return pool, volume
