"""Which articles belong to an event: the tracker, folded over the days of publication."""

from collections.abc import Iterator, Mapping
from datetime import date, datetime, timedelta
from typing import NamedTuple

from socialtl.engine.calendar import Calendar
from socialtl.engine.fold import Fold
from socialtl.records import Article
from socialtl.scoring.model import Model
from socialtl.settings import Settings
from socialtl.text.analysis import AnalysedArticle
from socialtl.tracking.tracker import Candidate, TrackerState, Verdict, start_tracking, track_day


class Judged(NamedTuple):
    article: AnalysedArticle
    verdict: Verdict

    def differs(self, other: "Judged | None") -> bool:
        """Whether a timeline could tell the two apart."""
        return other is None or self.article is not other.article or self._outcome() != other._outcome()

    def _outcome(self) -> tuple[object, ...]:
        return self.verdict.key_paragraphs, self.verdict.shift and self.verdict.subject


class Membership:
    def __init__(self, calendar: Calendar, settings: Settings, model: Model) -> None:
        self._calendar, self._settings, self._model = calendar, settings, model
        self.fold: Fold[TrackerState] = Fold(start_tracking(calendar.event, model.idf))
        self._judged: dict[date, list[Judged]] = {}

    def judged(self) -> Iterator[Judged]:
        return (one for day in self.fold for one in self._judged[day])

    def members(self, day: date) -> list[Judged]:
        return [one for one in self._judged.get(day, ()) if one.verdict.accepted]

    def track(self, day: date, now: datetime, labels: Mapping[str, bool], cause: int) -> list[AnalysedArticle]:
        """Judge a day's articles again. Gives those that joined, left or changed."""
        before = self.members(day)
        self._judged.pop(day, None)
        articles = self._calendar.visible_articles(day, now) if self._can_matter(day) else []
        candidates = [candidate for article in articles if (candidate := self._candidate(article, labels))]
        state = None
        if candidates:
            event, idf = self._calendar.event, self._model.idf
            verdicts, state = track_day(self.fold.before(day), day, candidates, event, self._settings, idf)
            self._judged[day] = [
                Judged(one.article, verdict) for one, verdict in zip(candidates, verdicts, strict=True)
            ]
        self.fold.record(day, state, cause)
        after = self.members(day)
        return [*_unmatched(before, after), *_unmatched(after, before)]

    def _can_matter(self, day: date) -> bool:
        covers = self._calendar.event.covers
        return any(covers(day - timedelta(back)) for back in range(self._settings.settle_days + 1))

    def _candidate(self, article: Article, labels: Mapping[str, bool]) -> Candidate | None:
        """The definition is applied again here, since the event may hold what an earlier one took in."""
        matcher = self._calendar.matcher
        tagged = self._calendar.event.id in article.events
        label = labels.get(article.id, tagged or None)
        keyword = bool(matcher.by_keyword(article))
        if not (tagged or label or keyword or matcher.by_likeness(article)):
            return None
        analysed = self._calendar.analysed(article)
        return Candidate(analysed, keyword, label) if analysed else None


def _unmatched(these: list[Judged], those: list[Judged]) -> Iterator[AnalysedArticle]:
    by_id = {one.verdict.article_id: one for one in those}
    return (one.article for one in these if one.differs(by_id.get(one.verdict.article_id)))
