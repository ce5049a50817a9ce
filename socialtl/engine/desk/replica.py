"""A copy of the events' items that answers editors' questions. It computes a day only to explain it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime

from socialtl.analysis import text_of
from socialtl.engine.desk.search import Found, Query, Search, outside
from socialtl.engine.desk.targets import TargetInfo, Targets
from socialtl.engine.engine import Engine, Reread
from socialtl.engine.event import EventState
from socialtl.engine.explain import Question, explain_event
from socialtl.engine.policy import Showable
from socialtl.engine.queries import PreviewedArticle, discover_events, preview_event
from socialtl.errors import UsageError
from socialtl.model import Model
from socialtl.moderation import Gate
from socialtl.records import Change, Decision, Event, Record, Seal, Version
from socialtl.settings import Settings
from socialtl.timeline import Explanation
from socialtl.tracking import Discovery

_DAYS_IN_MEMORY = 3


class Replica:
    """`articles` reads all the control records and articles, for questions about those that no event holds."""

    def __init__(
        self, settings: Settings, model: Model, articles: Callable[[], list[Record]], reread: Reread | None = None
    ) -> None:
        self._settings, self._model, self._articles = settings, model, articles
        self._engine, self._now = Engine(settings, model, reread=reread), datetime.min

    def add(self, versions: Iterable[Version[Record]], now: datetime) -> None:
        self._now = now
        self._engine.add_versions(versions)
        self._engine.set_clock(now)
        self._engine.tidy(_DAYS_IN_MEMORY)

    def _states(self, event: str | None) -> list[EventState]:
        return [state for state in self._engine.states() if event in (None, state.event.id)]

    def search(self, event: str, text: str, everywhere: bool = False) -> list[Found]:
        """Search the event and, if asked or if an address is not found there, the articles that it has not taken."""
        query, found = Query(text), []
        for state in self._states(event):
            found = Search(state).find(query)
            if everywhere or (query.address and not found):
                found += outside(self._showable().whole_articles(), query, state)
        return found

    def articles_on(self, event: str, day: date) -> list[Found]:
        return [found for state in self._states(event) for found in Search(state).articles_on(day)]

    def article(self, event: str, article_id: str) -> list[Found]:
        return [found for state in self._states(event) for found in Search(state).whole(article_id)]

    def explain(self, event: str | None, question: Question, published: Sequence[Change]) -> list[Explanation]:
        """Explain against the published documents and seals. Their text is not kept, so no takedown can miss it."""
        found: list[Explanation] = []
        seals = (one.document for one in published if isinstance(one.document, Seal))
        self._engine.add(replace(one, entry=None, basis=()) if one.entry else one for one in seals)
        for state in self._states(event):
            state.published.adopt(one for one in published if one.event == state.event.id)
            try:
                found += explain_event(state, question, self._settings, self._model)
            finally:
                state.published.forget()
        return found

    def targets(self, wanted: Iterable[tuple[str, str, str]]) -> dict[tuple[str, str, str], TargetInfo]:
        """Describe each of these events' items, which are given by event, kind and id."""
        targets = {state.event.id: Targets(state) for state in self._engine.states()}
        described = ((key, targets[key[0]].describe(*key[1:])) for key in wanted if key[0] in targets)
        return {key: target for key, target in described if target}

    def vetoed_text(self, veto: Decision) -> str | None:
        return next(filter(None, (Targets(state).vetoed_text(veto) for state in self._states(veto.event))), None)

    def events_with(self, kind: str, name: str) -> list[str]:
        return [state.event.id for state in self._engine.states() if Targets(state).describe(kind, name)]

    def warning(self, event: str, comment_id: str) -> str | None:
        """Return what the gate has against a comment."""
        for comment in filter(None, (state.store.comment(comment_id) for state in self._states(event))):
            return Gate(self._settings, self._model).check(comment).warning
        raise UsageError("the comment is not among the story's records")

    def preview(self, event: Event) -> list[PreviewedArticle]:
        return preview_event(event, self._articles(), self._now, self._settings, self._model)

    def discover(self, least: int) -> list[Discovery]:
        return discover_events(Engine(self._settings, self._model), self._articles(), self._now, least)[0]

    def seeds(self, names: Sequence[str]) -> list[str]:
        """Return the texts of articles that are given by id or address."""
        articles, texts = self._showable().whole_articles(), []
        for query in map(Query, names):
            if not (found := next(filter(query.names, articles), None)):
                raise UsageError(f"there is no article {query.text} that may be shown in full")
            texts.append(text_of(found))
        return texts

    def _showable(self) -> Showable:
        return Showable(self._articles(), self._now, self._model)
