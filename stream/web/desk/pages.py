"""What editors see: the queue, an event's days, search, threads and decisions."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from aiohttp import web
from pydantic import TypeAdapter

from socialtl.engine import Question
from socialtl.engine.desk import MOST_FOUND, EventView, InForce, Replica
from socialtl.errors import SocialtlError
from socialtl.formats.write import Timeline
from socialtl.records import Decision
from socialtl.records.versions import updated_key
from stream.web.desk.buttons import Buttons
from stream.web.desk.replies import DeskReply, desk_page
from stream.web.desk.state import STATE
from stream.web.pages import Watch, stream_versions
from stream.web.site import EVENT, STORE
from stream.web.view import VIEW, Page, read_query

DAYS_ON_A_PAGE = 7
DECISIONS_ON_A_PAGE = 200
_LONGEST_QUERY = 2_000
routes = web.RouteTableDef()


@dataclass(frozen=True)
class _Lookup:
    q: str = ""
    everywhere: bool = False
    day: date | None = None
    article: str | None = None
    sentence: str | None = None
    comment: str | None = None
    start: int = 0
    key: str | None = None


_LOOKUP = TypeAdapter(_Lookup)


def known_view(request: web.Request) -> EventView:
    if request.match_info["event"] not in request.app[STATE].events():
        raise web.HTTPNotFound(text="There is no such story.")
    return request.app[STATE].view(request.match_info["event"])


def _live_page(request: web.Request, template: str, view: EventView | None, **values: Any) -> web.Response:
    state, event = request.app[STATE], view.id if view else None
    watch = Watch.at("desk/live", event, state.version(event))
    return desk_page(request, template, view=view, watch=watch, trouble=state.trouble, buttons=Buttons, **values)


@routes.get("/live", allow_head=False)
async def live(request: web.Request) -> web.StreamResponse:
    return await stream_versions(request, request.app[STATE].version, lambda: request.config_dict[STORE].ready)


@routes.get("")
@routes.get("/")
async def index(request: web.Request) -> web.Response:
    views = [request.app[STATE].view(event) for event in request.app[STATE].events()]
    views.sort(key=lambda one: max((*one.entries, *one.notes), default=date.max), reverse=True)
    return _live_page(request, "index.html", None, views=views)


@routes.get(f"/events/{EVENT}")
async def days(request: web.Request) -> web.Response:
    view, asked = known_view(request), read_query(VIEW, request.query)
    timeline = _working_timeline(request, view, asked.day)
    return _live_page(request, "days.html", view, timeline=timeline, window=Page(timeline, asked, DAYS_ON_A_PAGE))


def _working_timeline(request: web.Request, view: EventView, wanted: date | None = None) -> Timeline:
    """Return the drafts in the place of their entries, and a blank for each other day that an editor may need."""
    published = request.config_dict[STORE].timeline(view.id)
    decided = (day for one in view.standing for day in one.days)
    shown = {*view.entries, *view.notes, *decided, *(one.day for one in published.overview.volumes), wanted}
    return replace(published, entries=tuple(map(view.working, sorted(filter(None, shown)))))


@routes.get(f"/events/{EVENT}/search")
async def search(request: web.Request) -> web.Response:
    state, event, asked = request.app[STATE], known_view(request).id, read_query(_LOOKUP, request.query)
    found, problem = [], None
    try:
        if len(asked.q) > _LONGEST_QUERY:
            problem = f"A search has at most {_LONGEST_QUERY:,} characters."
        elif asked.article:
            found = await state.ask(Replica.article, event, asked.article)
        elif asked.q.strip():
            found = await state.ask(Replica.search, event, asked.q, asked.everywhere)
        elif asked.day:
            found = await state.ask(Replica.articles_on, event, asked.day)
    except SocialtlError as error:
        problem = str(error)
    return _live_page(
        request, "search.html", known_view(request), asked=asked, found=found, problem=problem, most=MOST_FOUND
    )


@routes.get(f"/events/{EVENT}/why")
async def why(request: web.Request) -> web.Response:
    state, asked = request.app[STATE], read_query(_LOOKUP, request.query)
    question = Question(sentence=asked.sentence, comment=asked.comment)
    state.require_replica()
    found = [] if question.is_open else await state.backend.explain(known_view(request).id, question)
    exact = [one for one in found if one.id in (asked.sentence, asked.comment)] or found
    raise DeskReply(exact[0].in_words if exact else "It is not shown because its article is not in the story.")


@routes.get(f"/events/{EVENT}/threads")
async def threads(request: web.Request) -> web.Response:
    view = known_view(request)
    return _live_page(request, "threads.html", view, timeline=_working_timeline(request, view))


@routes.get("/decisions")
@routes.get(f"/events/{EVENT}/decisions")
async def decisions(request: web.Request) -> web.Response:
    view = known_view(request) if "event" in request.match_info else None
    listed = [(view, one) for one in view.standing] if view else _all_standing(request)
    start = max(read_query(_LOOKUP, request.query).start, 0)
    more = start + DECISIONS_ON_A_PAGE if len(listed) > start + DECISIONS_ON_A_PAGE else None
    return _live_page(request, "decisions.html", view, listed=listed[start:][:DECISIONS_ON_A_PAGE], more=more)


def _all_standing(request: web.Request) -> list[tuple[EventView, InForce]]:
    """Return what is in force anywhere, once each. A mistyped event's decisions are there too, to be undone."""
    state = request.app[STATE]
    events = {*state.events(), *(one.event or "" for one, _ in state.control.decisions)}
    every = ((view, one) for view in map(state.view, sorted(events)) for one in view.standing)
    best = {one.action: (view, one) for view, one in sorted(every, key=lambda pair: _knowledge(pair[1]))}
    return sorted(best.values(), key=lambda pair: updated_key(pair[1].action.updated), reverse=True)


def _knowledge(standing: InForce) -> tuple[bool, bool]:
    return bool(standing.waiting), bool(standing.target)


@routes.get("/vetoed")
async def vetoed(request: web.Request) -> web.Response:
    """Show one veto's text. No page has it unless an editor asks, as here."""
    state, key = request.app[STATE], read_query(_LOOKUP, request.query).key
    veto: Decision | None = next((one for one, _ in state.control.decisions if one.key == key), None)
    if not veto or veto.action != "veto" or veto not in state.control.decisions.standing(veto.event):
        raise DeskReply("That veto is no longer in force.", 404)
    text = veto.phrase or await state.ask(Replica.vetoed_text, veto)
    text = text or (veto.sentence if " " in (veto.sentence or "") else None)
    raise DeskReply(f"“{text}”" if text else "The text is not held, or its source has taken it down.")
