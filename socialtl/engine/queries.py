"""What the commands ask of an engine besides its entries: recaps, tracked articles, and stories to follow."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime

from socialtl.analysis import analyse_in_utc
from socialtl.engine.engine import Engine
from socialtl.engine.event.state import EventState
from socialtl.engine.policy.showable import Showable
from socialtl.model import Model
from socialtl.records import Entry, Event, Record, Subject
from socialtl.settings import Settings
from socialtl.timeline.headlines import Headlines
from socialtl.timeline.recap import ArticleIndex, Recapper, RecapRequest
from socialtl.timeline.select.ranking import without_vetoed
from socialtl.tracking import Discovery, TrackerVerdict, discover_stories


@dataclass(frozen=True)
class PreviewedArticle:
    article_id: str
    day: date
    title: str | None
    accepted: bool
    change: str | None  # "joins" or "leaves", beside the present definition
    reason: str


def recap_event(state: EventState, request: RecapRequest, model: Model) -> list[Entry]:
    index, rules = ArticleIndex(state.articles()), state.policy.rules
    recapper = Recapper(index, state.event, state.settings, model, rules, state.pool)
    return list(filter(None, map(state.redactor().redact, recapper.recap(request))))


def tracked_articles(state: EventState, model: Model) -> Iterator[dict[str, object]]:
    """Yield the tracker's verdict on each article that reached the event. Call it before anything else is computed."""
    state.days.membership.with_paragraphs = True
    verdicts, showable = state.verdicts(), _showable_subjects(state, model)
    for verdict in verdicts:
        yield {
            "event": state.event.id,
            "article_id": verdict.article_id,
            "subject": (subject := verdict.subject) and subject.id,
            "label": subject.label if subject and subject in showable else None,
            "shift": verdict.shift,
            "key_paragraphs": verdict.key_paragraphs,
            "accepted": verdict.accepted,
            "reason": verdict.reason,
        }


def _showable_subjects(state: EventState, model: Model) -> set[Subject]:
    """Return the subjects whose labels an entry could show."""
    openers = {verdict.article_id for verdict in state.verdicts() if verdict.shift}
    days = {one.day for one in state.articles() if one.article.id in openers}
    pools = (without_vetoed(pool) for day in days if (pool := state.pool(day)))
    return {subject for pool in pools for subject in Headlines(pool, state.settings, model).subjects()}


def preview_event(
    event: Event, records: list[Record], now: datetime, settings: Settings, model: Model
) -> list[PreviewedArticle]:
    """Return what a new definition would make of each article that it, or the one in the records, reaches."""

    def verdicts(extra: list[Event]) -> dict[str, TrackerVerdict]:
        engine = Engine(settings, model, only=event.id)
        engine.add([*records, *extra])
        engine.set_clock(now)
        return {one.article_id: one for state in engine.states() for one in state.verdicts()}

    before, after = verdicts([]), verdicts([event])
    members, showable = {name for name, one in before.items() if one.accepted}, Showable([*records, event], now, model)
    previewed = []
    for article in (one for one in showable.articles() if one.id in members or one.id in after):
        verdict = after.get(article.id) or TrackerVerdict(article.id, False, "the definition does not reach it")
        change = None if verdict.accepted == (article.id in members) else "joins" if verdict.accepted else "leaves"
        day, title = article.day(event.zone), showable.title_of(article)
        previewed.append(PreviewedArticle(article.id, day, title, verdict.accepted, change, verdict.reason))
    return sorted(previewed, key=lambda one: (one.day, one.article_id))


def discover_events(engine: Engine, records: list[Record], now: datetime, least: int) -> tuple[list[Discovery], int]:
    """Return the stories of `least` articles or more that no event follows, and how many articles were searched."""
    engine.add(records)
    engine.set_clock(now)
    allowed = Showable(records, now, engine.model).whole_articles()  # a seed repeats its article
    articles = list(filter(None, map(analyse_in_utc, allowed)))
    followed = {one.article.id for state in engine.states() for one in state.articles()}
    taken_ids = {state.event.id for state in engine.states()}
    return discover_stories(articles, followed, taken_ids, engine.model.tracker.idf, least), len(articles)
