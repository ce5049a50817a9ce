"""An event's items as its definition and the clock show them: on which day, and whether yet."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime, timedelta

from socialtl.engine.analysis import SetAside, try_article, try_comments
from socialtl.engine.holdings import Holdings
from socialtl.engine.ledger import Item
from socialtl.engine.matching import Matcher
from socialtl.records import Article, Comment, Event
from socialtl.records.times import day_of, instant_of
from socialtl.scoring.comments import AnalysedComment
from socialtl.scoring.model import Model
from socialtl.text.analysis import AnalysedArticle

_DAYS_OF_ANALYSED_COMMENTS = 8  # comments keep coming for the last few days alone, and their analysis is large


class Calendar:
    """Everything here is derived. A new definition gets a new calendar."""

    def __init__(self, event: Event, holdings: Holdings, model: Model, settle_days: int) -> None:
        self.event, self._holdings, self._model = event, holdings, model
        self._zone, self._settling = event.zone, timedelta(settle_days)
        self.matcher = Matcher([event], model)
        self._articles: defaultdict[date, set[str]] = defaultdict(set)
        self._unattached: defaultdict[date, set[str]] = defaultdict(set)  # comments that may stand with no article
        self._analysed_articles: dict[str, AnalysedArticle | SetAside] = {}
        self._recent_comments: dict[date, tuple[AnalysedComment, ...]] = {}
        self.article_alarms: dict[date, datetime] = {}  # when the next hidden item of a day comes due
        self.comment_alarms: dict[date, datetime] = {}
        for item, _ in holdings:
            self.enter(item)

    def enter(self, item: Item) -> None:
        if isinstance(item, Article):
            self._articles[self.day_of(item)].add(item.id)
        elif self.event.id in item.events or not item.article_id:
            self._unattached[self.day_of(item)].add(item.id)

    def leave(self, item: Item) -> None:
        (self._articles if isinstance(item, Article) else self._unattached)[self.day_of(item)].discard(item.id)
        if isinstance(item, Article):
            self._analysed_articles.pop(item.id, None)

    def day_of(self, item: Item) -> date:
        return day_of(item.published, self._zone)

    def home_of(self, comment: Comment) -> date:
        """A comment belongs to its article's day, or with no article to its own."""
        article = self._holdings.articles.get(comment.article_id or "")
        return self.day_of(article.record if article else comment)

    def article_days(self) -> list[date]:
        return list(self._articles)

    def comment_days(self) -> list[date]:
        return list(self._unattached)

    def release_time(self, article: Article) -> datetime:
        return max(instant_of(moment, self._zone) for moment in (article.published, *self._holdings.embargoes(article)))

    def is_visible(self, article: Article, now: datetime) -> bool:
        return self.release_time(article) <= now and not self._holdings.is_down("article", article.id)

    def analysed(self, article: Article) -> AnalysedArticle | None:
        if article.id not in self._analysed_articles:
            self._analysed_articles[article.id] = try_article(article, self.day_of(article))
        result = self._analysed_articles[article.id]
        return result if isinstance(result, AnalysedArticle) else None

    def set_aside(self) -> dict[str, str]:
        """The reason for each article that could not be analysed."""
        return {key: result.reason for key, result in self._analysed_articles.items() if isinstance(result, SetAside)}

    def visible_articles(self, day: date, now: datetime) -> list[Article]:
        """In order of time and id."""
        articles = [self._holdings.articles[article_id].record for article_id in self._articles.get(day, ())]
        if waits := [time for time in map(self.release_time, articles) if time > now]:
            self.article_alarms[day] = min(waits)
        visible = (article for article in articles if self.is_visible(article, now))
        return sorted(visible, key=lambda article: (instant_of(article.published, self._zone), article.id))

    def held_comments(self, day: date) -> list[Comment]:
        """All whose day it is, shown or not, in order of id."""
        holdings = self._holdings
        ids = self._unattached.get(day, set()).union(
            *(holdings.threads.get(one, ()) for one in self._articles.get(day, ()))
        )
        comments = (holdings.comments[comment_id].record for comment_id in sorted(ids))
        return [comment for comment in comments if not comment.article_id or self.home_of(comment) == day]

    def visible_comments(self, day: date, now: datetime, members: set[str]) -> list[Comment]:
        """The day's comments that belong to the event, whose articles of that day are `members`."""
        visible, last_day = [], day + self._settling
        for comment in self.held_comments(day):
            if not self._belongs(comment, members, now) or self._holdings.is_down("comment", comment.id):
                continue
            if self.day_of(comment) > last_day:
                continue
            if (time := instant_of(comment.published, self._zone)) <= now:
                visible.append(comment)
            else:
                self.comment_alarms[day] = min(time, self.comment_alarms.get(day, time))
        return visible

    def _belongs(self, comment: Comment, members: set[str], now: datetime) -> bool:
        if comment.article_id in members:
            return True
        if self.event.id in comment.events:
            return not comment.article_id or not self.is_withdrawn(comment.article_id, now)
        return not comment.article_id and bool(self.matcher.by_keyword(comment))

    def is_withdrawn(self, article_id: str, now: datetime) -> bool:
        """Whether the article is known to be off limits. One that has not come is not."""
        copy = self._holdings.articles.get(article_id)
        return not self.is_visible(copy.record, now) if copy else self._holdings.is_down("article", article_id)

    def analysed_comments(self, day: date, comments: Sequence[Comment]) -> tuple[AnalysedComment, ...]:
        known = {one.comment.id: one for one in self._recent_comments.pop(day, ())}
        fresh = [one for one in comments if one.id not in known or known[one.id].comment is not one]
        for comment, result in zip(fresh, try_comments(fresh, self._model), strict=True):
            known.pop(comment.id, None)
            if isinstance(result, AnalysedComment):
                known[comment.id] = result
        analysed = self._recent_comments[day] = tuple(known[one.id] for one in comments if one.id in known)
        if len(self._recent_comments) > _DAYS_OF_ANALYSED_COMMENTS:
            del self._recent_comments[next(iter(self._recent_comments))]
        return analysed
