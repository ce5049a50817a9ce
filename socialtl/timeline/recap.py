"""Chooses the best days of an event, with full hindsight."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property
from itertools import islice

import numpy as np

from socialtl import scoring
from socialtl.analysis import AnalysedArticle, Sentence
from socialtl.editorial import Rules
from socialtl.model import Model
from socialtl.records import Entry, Event
from socialtl.records.outputs import RECAP_DAYS, count_key_days
from socialtl.scoring import CONTEXT_DAYS, DayMentions, KeywordTerms, SentencePool, score_pool
from socialtl.settings import Settings
from socialtl.timeline.compose import compose_day
from socialtl.timeline.day import DayPool, Memory, PreparedDay
from socialtl.timeline.memory import PastDay, remember
from socialtl.timeline.prepare import prepare_day
from socialtl.timeline.select.ranking import without_vetoed

_OPENING = 10  # sentences of a report that can speak for its day without naming it
_STALENESS_DIVISOR = 3  # a recap's days lie far apart, so likeness to an earlier one is less often a repeat
_ROOM_FOR_DETAIL = 0.15  # of cosine: a key day may go on about its main news
_DANGLING = 2.0  # more than any sentence can add, so none takes the room of one that needs no other
_LEAST_LEAD, _LEAST_MERIT = 0.03, 0.3  # the heads are taught the news of the day, and doubt a later telling of it
_SHORTLIST = 3  # a recap has many days, and parsing is most of the cost of each


class ArticleIndex:
    def __init__(self, articles: Sequence[AnalysedArticle]) -> None:
        self.articles = sorted(articles, key=lambda one: (one.day, one.article.id))
        self._bearing: dict[date, list[AnalysedArticle]] = {}
        for one in self.articles:
            named = {mention.day for sentence in one.sentences for mention in sentence.mentions}
            for day in named.union(one.day + timedelta(ahead) for ahead in range(-1, CONTEXT_DAYS + 1)):
                self._bearing.setdefault(day, []).append(one)

    def around(self, day: date) -> tuple[AnalysedArticle, ...]:
        """Return the articles that mention the day, or were published close to it."""
        return tuple(self._bearing.get(day, ()))

    @staticmethod
    def candidates(day: date, articles: Sequence[AnalysedArticle]) -> list[Sentence]:
        """Return the standalone sentences of the day that name it or open a report.

        "Yesterday" reads oddly under the day that it means, so such sentences stand in only where no other is certain.
        """
        standalone = [sentence for one in articles for sentence in one.sentences if sentence.standalone]
        own = [one for one in standalone if one.day == day and (one.index < _OPENING or _names(one, day))]
        if any(one.moved_by is None for one in own):  # the parse may yet refuse the others
            return own
        return own + [
            replace(one, day=day, moved_by=mention.start)
            for one in standalone
            for mention in one.mentions
            if len(one.mentions) == 1 and mention.kind == "relative" and mention.day == day
            if mention.sure and not mention.background
        ]


def _names(sentence: Sentence, day: date) -> bool:
    return any(mention.day == day for mention in sentence.mentions)


@dataclass(frozen=True)
class RecapRequest:
    days: int
    sentences: int | None = None  # for each day, in place of the word limit
    first: date = date.min
    last: date = date.max


def rank_days(articles: Sequence[DayMentions], event: Event, model: Model) -> list[date]:
    """Return every day of the event that was written on or about, best first."""
    days, features = scoring.day_features(articles)
    scores = model.scorers["day"].score(scoring.DAY_FEATURES, features)
    return [days[row] for row in np.argsort(-scores, kind="stable") if event.covers(days[row])]


def spread_over_story(ranked: Sequence[date], pinned: Container[date]) -> tuple[date, ...]:
    """Put first the days that catch a reader up: pinned ones, the best of each stretch of the story, then the best."""
    wanted, in_order = count_key_days(len(ranked)), sorted(ranked)
    stretches = wanted - wanted // 3
    stretch = {day: place * stretches // len(ranked) for place, day in enumerate(in_order)}
    best_of_each = set({stretch[day]: day for day in reversed(ranked)}.values())
    key_days = sorted(ranked, key=lambda day: (day not in pinned, day not in best_of_each))[:wanted]
    return tuple(sorted(ranked, key=lambda day: day not in key_days)[:RECAP_DAYS])


def recap_model(model: Model) -> Model:
    """Return the model with the scorers and the bars of a recap."""
    weights = replace(
        model.objective,
        staleness=model.objective.staleness / _STALENESS_DIVISOR,
        dangling=_DANGLING,
        least_lead=_LEAST_LEAD,
        least_merit=_LEAST_MERIT,
    )
    similarity = replace(model.similarity, retold=model.similarity.retold + _ROOM_FOR_DETAIL)
    return replace(model.for_recaps(), objective=weights, similarity=similarity)


@dataclass(frozen=True)
class Recapper:
    article_index: ArticleIndex
    event: Event
    settings: Settings
    model: Model
    rules: Rules
    live_pool: Callable[[date], DayPool | None] = lambda day: None  # brings the day's comments and subjects
    prepared: dict[tuple[date, int | None], PreparedDay] = field(default_factory=dict)  # kept between requests

    @cached_property
    def _model(self) -> Model:
        return recap_model(self.model)

    def recap(self, request: RecapRequest) -> list[Entry]:
        """Return entries in date order. A day with nothing new to show gives its place to the next best."""
        keyword_terms = KeywordTerms.of(self.event.keywords)
        mentions = [DayMentions.of(one, keyword_terms) for one in self.article_index.articles]
        ranked = rank_days(mentions, self.event, self.model)
        pinned = sorted(pin.day for pin in self.rules.pins if pin.day)
        wanted = (day for day in dict.fromkeys([*pinned, *ranked]) if request.first <= day <= request.last)
        waiting = (ready for day in wanted if (ready := self.prepare(day, request.sentences)).sentences)
        chosen: list[PreparedDay] = []
        entries: list[Entry] = []
        while len(entries) < request.days:
            more = list(islice(waiting, request.days - len(entries)))
            if not more:
                break
            shown = {entry.day for entry in entries}
            chosen = sorted([*(day for day in chosen if day.day in shown), *more], key=lambda day: day.day)
            entries = list(self.compose(chosen))
        return entries

    def compose(self, days: Sequence[PreparedDay]) -> Iterator[Entry]:
        memory, model = Memory(), self._model
        for day in days:
            entry, _, chosen = compose_day(day, memory, self.settings, model)
            memory = remember(memory, PastDay(day.day, chosen, entry), self.settings, model, day.known_entities())
            if entry and entry.sentences:
                yield entry.with_digest()

    def prepare(self, day: date, sentence_limit: int | None) -> PreparedDay:
        if (day, sentence_limit) not in self.prepared:
            self.prepared[day, sentence_limit] = self._prepare(day, sentence_limit)
        return self.prepared[day, sentence_limit]

    def _prepare(self, day: date, sentence_limit: int | None) -> PreparedDay:
        live = self.live_pool(day) or DayPool(self.event, day, (), rules=self.rules)
        pool = without_vetoed(replace(live, articles=self.article_index.around(day)))
        sentences = self.rules.allowed(self.article_index.candidates(day, pool.articles))
        comments = [comment.terms for comment in pool.comments]
        rivals = SentencePool(day, sentences, pool.articles, self.event.keywords, comments)
        importances = score_pool(rivals, self._model)
        if sentence_limit and sentences:
            importances = importances / np.array([one.words for one in sentences]) ** self.model.objective.brevity
            importances /= importances.max()
        settings = self.settings.model_copy(update={"shortlist": min(self.settings.shortlist, _SHORTLIST)})
        scores = dict(zip(sentences, importances.tolist(), strict=True))
        return prepare_day(pool, settings, self._model, scores, sentence_limit)
