"""Which articles belong to an event: the tracker, folded over the days of publication."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

from socialtl.analysis import AnalysedArticle
from socialtl.engine.event.fold import Fold
from socialtl.engine.policy.policy import Policy
from socialtl.engine.store import DayIndex
from socialtl.model import Model
from socialtl.records import Article
from socialtl.records.times import instant_of
from socialtl.scoring import DayMentions, KeywordTerms
from socialtl.settings import Settings
from socialtl.tracking import (
    TrackerCandidate,
    TrackerState,
    TrackerVerdict,
    keyword_use,
    keywords_of,
    start_tracking,
    track_day,
)


@dataclass(frozen=True, slots=True)
class TrackedArticle:
    """What is kept of a tracked article. It holds no text, so the article can lie on disk."""

    verdict: TrackerVerdict
    day: date
    told: frozenset[date]  # its own day, and the near ones that it mentions or, once updated, reports
    mentions: DayMentions
    content: int  # a hash of the record
    pooled: bool  # it belongs, or would without its veto. The automatic choice must not feel a veto

    def effect(self) -> tuple[object, ...]:
        """Return all that a timeline could tell apart."""
        return self.content, self.verdict.accepted, self.verdict.shift and self.verdict.subject


class Standing(NamedTuple):
    label: bool | None  # True if tagged or pinned, False if vetoed
    keyword: bool
    is_alike: bool


class Membership:
    def __init__(self, day_index: DayIndex, policy: Policy, settings: Settings, model: Model) -> None:
        self._day_index, self._policy, self._settings, self._model = day_index, policy, settings, model
        self._keyword_terms = KeywordTerms.of(day_index.event.keywords)
        self._keywords = keywords_of(day_index.event)
        self._judged: dict[date, list[TrackedArticle]] = {}
        self.fold: Fold[TrackerState] = Fold(start_tracking(day_index.event, model.tracker.idf))
        self.with_paragraphs = False  # timelines do not use key paragraphs
        self.due_at: dict[date, datetime] = {}  # when the next hidden article of a day comes due

    def judged(self) -> Iterator[TrackedArticle]:
        return (one for day in self.fold for one in self._judged.get(day, ()))

    def pooled(self, day: date) -> list[TrackedArticle]:
        return [one for one in self._judged.get(day, ()) if one.pooled]

    def track(self, day: date, labels: Mapping[str, bool], cause: int) -> list[TrackedArticle]:
        """Judge a day's articles again. Gives those that joined, left or changed."""
        articles = self._released(day) if self._can_matter(day) else []
        candidates = [candidate for article in articles if (candidate := self._candidate(article, labels))]
        judged: list[TrackedArticle] = []
        state = None
        if candidates:
            event, model, earlier = self._day_index.event, self._model, self.fold.before(day)
            verdicts, state = track_day(earlier, day, candidates, event, self._settings, model, self.with_paragraphs)
            unvetoed = verdicts
            if any(one.label is False for one in candidates):
                pins = {name: label for name, label in labels.items() if label}
                others = (self._candidate(one.article.article, pins) or one for one in candidates)
                unvetoed = track_day(earlier, day, list(others), event, self._settings, model)[0]
            for one, verdict, other in zip(candidates, verdicts, unvetoed, strict=True):
                judged.append(
                    self._kept(one.article, verdict, other.accepted if one.label is False else verdict.accepted)
                )
        before, self._judged[day] = self.pooled(day), judged
        self.fold.record(day, state, cause)
        after = self.pooled(day)
        return [*_unmatched(before, after), *_unmatched(after, before)]

    def _can_matter(self, day: date) -> bool:
        return any(map(self._day_index.event.covers, self._day_index.reach_of(day)))

    def _released(self, day: date) -> list[Article]:
        """Return the day's released articles by time and id, with the vetoed ones, which the tracker learns from."""
        policy, articles = self._policy, self._day_index.articles_on(day)
        with policy.noting_due_time(self.due_at, day):
            released = [article for article in articles if policy.is_released("article", article.id)]
        return sorted(released, key=lambda article: (instant_of(article.published, policy.event.zone), article.id))

    def _candidate(self, article: Article, labels: Mapping[str, bool]) -> TrackerCandidate | None:
        label, keyword, is_alike = self.standing(article, labels)
        by_blog, matcher = False, self._day_index.matcher
        if blog := self._day_index.blog_of(article):  # what takes in a blog takes in its posts
            of_blog = self.standing(blog, labels)
            by_blog, is_alike = of_blog.keyword, is_alike or of_blog.is_alike
            label = label if label is False or of_blog.label is None else of_blog.label
        if article.part_of and article.part_of in labels and label is not False:
            label = labels[article.part_of]
        is_routed = self._day_index.event.id in article.events or label or keyword or by_blog or is_alike
        if not (is_routed and (analysed := self._day_index.analysed(article))):
            return None
        use = (
            "central" if by_blog or (keyword and label) else keyword_use(analysed, self._keywords) if keyword else None
        )
        return TrackerCandidate(analysed, "excluded" if matcher.excluding(article) else use, label)

    def standing(self, article: Article, labels: Mapping[str, bool]) -> Standing:
        """Match the article against the definition again, since the event may hold what an earlier one took in."""
        matcher, is_tagged = self._day_index.matcher, self._day_index.event.id in article.events
        keyword = bool(matcher.by_keyword(article)) and not (article.live and matcher.excluding(article))
        is_alike = not (keyword or is_tagged) and bool(matcher.by_likeness(article))
        return Standing(labels.get(article.id, is_tagged or None), keyword, is_alike)

    def _kept(self, article: AnalysedArticle, verdict: TrackerVerdict, pooled: bool) -> TrackedArticle:
        reach = timedelta(self._settings.settle_days)
        mentioned = (mention.day for sentence in article.sentences for mention in sentence.mentions)
        later = (sentence.day for sentence in article.sentences if article.day < sentence.day <= article.day + reach)
        told = frozenset({article.day, *later, *(day for day in mentioned if article.day - reach <= day < article.day)})
        mentions = DayMentions.of(article, self._keyword_terms)
        return TrackedArticle(verdict, article.day, told, mentions, hash(article.article), pooled)


def _unmatched(these: list[TrackedArticle], those: list[TrackedArticle]) -> Iterator[TrackedArticle]:
    effects = {one.verdict.article_id: one.effect() for one in those}
    return (one for one in these if one.effect() != effects.get(one.verdict.article_id))
