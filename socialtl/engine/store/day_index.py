"""An event's items by day, in the zone of its definition, with their analyses."""

from collections import defaultdict
from collections.abc import Container, Sequence
from datetime import date, timedelta

from socialtl.analysis import AnalysedArticle, SetAside, try_article
from socialtl.engine.store.items import ItemStore
from socialtl.model import Model
from socialtl.records import Article, Comment, Event, Item
from socialtl.scoring import AnalysedComment, try_comments
from socialtl.tracking import Matcher

_DAYS_OF_ANALYSED_COMMENTS = 8  # comments keep coming for the last few days alone, and their analysis is large


class DayIndex:
    """An event's items by day. Everything here is derived, so a new definition gets a new index."""

    def __init__(self, event: Event, store: ItemStore, model: Model, settle_days: int) -> None:
        self.event, self._store, self._model = event, store, model
        self._zone, self._settle_days = event.zone, settle_days
        self.matcher = Matcher([event], model)
        self._articles: defaultdict[date, set[str]] = defaultdict(set)
        self._unattached: defaultdict[date, set[str]] = defaultdict(set)  # comments that may stand on their own day
        self._updated_on: defaultdict[date, dict[str, date]] = defaultdict(dict)  # of each day's articles, if later
        self._blogs: set[str] = set()  # those whose comments have been entered
        self._analysed_articles: dict[str, AnalysedArticle | SetAside] = {}
        self._recent_comments: dict[date, dict[str, AnalysedComment]] = {}
        self.in_memory: dict[date, None] = {}  # the days that have anything there, the longest there first
        for item, _ in store:
            self.enter(item)

    def enter(self, item: Item) -> None:
        if isinstance(item, Article):
            self._articles[self.day_of(item)].add(item.id)
            if updated := item.later_update(self._zone):
                self._updated_on[self.day_of(item)][item.id] = updated
            for blog in {item.part_of, item.live and item.id} - self._blogs:
                self._enter_comments_of(blog)
            self.in_memory[self.day_of(item)] = None
        elif self.event.id in item.events or not item.article_id or item.article_id in self._blogs:
            self._unattached[self.day_of(item)].add(item.id)
            self.in_memory[self.day_of(item)] = None

    def _enter_comments_of(self, blog_id: str | None) -> None:
        if blog_id:
            self._blogs.add(blog_id)
            for comment in filter(None, map(self._store.comment, self._store.thread(blog_id))):
                self.enter(comment)

    def leave(self, item: Item) -> None:
        (self._articles if isinstance(item, Article) else self._unattached)[self.day_of(item)].discard(item.id)
        if isinstance(item, Article):
            self._analysed_articles.pop(item.id, None)
            self._updated_on[self.day_of(item)].pop(item.id, None)
        else:
            for analysed in self._recent_comments.values():
                analysed.pop(item.id, None)

    def page_out(self, day: date) -> None:
        """Move the day's items to disk, and drop their analyses."""
        articles = list(self._articles.get(day, ()))
        self._store.page_out("comment", list(self._comment_ids(day)))
        self._store.page_out("article", articles)
        for article_id in articles:
            self._analysed_articles.pop(article_id, None)
        self._recent_comments.pop(day, None)
        del self.in_memory[day]

    def day_of(self, item: Item) -> date:
        return item.day(self._zone)

    def home_of(self, comment: Comment) -> date:
        return self.day_of(self._store.dated_by(comment))

    def blog_of(self, article: Article) -> Article | None:
        return self._store.article(article.part_of)

    def article_days(self) -> list[date]:
        return list(self._articles)

    def comment_days(self) -> list[date]:
        return list(self._unattached)

    def articles_on(self, day: date) -> list[Article]:
        return [self._store.articles[article_id].record for article_id in self._articles.get(day, ())]

    def sources_of(self, day: date) -> list[str]:
        """Return the ids of the articles that can add to a day: its own, those until it settles, then updated ones."""
        days = (day + timedelta(ahead) for ahead in range(self._settle_days + 1))
        earlier = (self._updated_on.get(day - timedelta(back + 1), {}) for back in range(self._settle_days))
        updated = sorted(article_id for updates in earlier for article_id, when in updates.items() if when >= day)
        return [article_id for one in days for article_id in sorted(self._articles.get(one, ()))] + updated

    def reach_of(self, day: date) -> list[date]:
        """Return the days to which an article of this day can add."""
        ahead = (max(self._updated_on.get(day, {}).values(), default=day) - day).days
        return [day - timedelta(back) for back in range(-min(ahead, self._settle_days), self._settle_days + 1)]

    def held_comments(self, day: date) -> list[Comment]:
        """Return all the day's comments, shown or not, in order of id."""
        own_articles = self._articles.get(day, set()) - self._blogs
        comments = (self._store.comments[comment_id].record for comment_id in sorted(self._comment_ids(day)))
        return [one for one in comments if one.article_id in own_articles or self.home_of(one) == day]

    def _comment_ids(self, day: date) -> set[str]:
        return self._unattached.get(day, set()).union(*map(self._store.thread, self._articles.get(day, ())))

    def analysed(self, article: Article) -> AnalysedArticle | None:
        if article.id not in self._analysed_articles:
            self._analysed_articles[article.id] = try_article(article, self._zone)
            self.in_memory[self.day_of(article)] = None
        result = self._analysed_articles[article.id]
        return result if isinstance(result, AnalysedArticle) else None

    def analysed_by_id(self, article_id: str) -> AnalysedArticle | None:
        if isinstance(known := self._analysed_articles.get(article_id), AnalysedArticle):
            return known
        article = self._store.article(article_id)
        return self.analysed(article) if article else None

    def set_aside(self) -> dict[str, str]:
        """Return the reason for each article that could not be analysed."""
        return {key: result.reason for key, result in self._analysed_articles.items() if isinstance(result, SetAside)}

    def last_pooled(self, day: date) -> Container[str]:
        """Return the ids of the comments that the day last had, less any that has changed or had a notice since."""
        return self._recent_comments.get(day, ())

    def analysed_comments(self, day: date, comments: Sequence[Comment]) -> tuple[AnalysedComment, ...]:
        known = self._recent_comments.pop(day, {})
        fresh = [one for one in comments if one.id not in known]
        known |= {one.comment.id: one for one in try_comments(fresh, self._model) if isinstance(one, AnalysedComment)}
        analysed = self._recent_comments[day] = {one.id: known[one.id] for one in comments if one.id in known}
        self.in_memory[day] = None
        if len(self._recent_comments) > _DAYS_OF_ANALYSED_COMMENTS:
            del self._recent_comments[next(iter(self._recent_comments))]
        return tuple(analysed.values())
