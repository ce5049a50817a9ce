"""The desk's routes, under /desk/, and the decision that each of its buttons sends."""

from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from urllib.parse import unquote

from aiohttp import web
from aiohttp.typedefs import Handler

from socialtl.errors import BadRecordError, SocialtlError
from socialtl.formats.write import Timeline
from socialtl.records import DayNotes, Decision, Entry, Kept, parse_record
from stream.web.desk.session import COOKIE, SESSION_SECONDS, Session, same
from stream.web.pages import Watch, stream_versions
from stream.web.site import EVENT, POLICY, STORE, check_host, page
from stream.web.view import VIEW, Page, read_query

DAYS_ON_A_PAGE = 7
_REMEMBERED_DECISIONS = 500
_LONGEST_NAME = 80
routes = web.RouteTableDef()

_ITEM_ACTIONS = ("pin", "veto", "unpin", "unveto")
_BUTTONS = {(action, kind) for action in _ITEM_ACTIONS for kind in ("sentence", "comment", "article")}
_BUTTONS |= {("freeze", "day"), ("unfreeze", "day")}


@dataclass(frozen=True)
class Desk:
    """The desk's token, and a `send` that returns once a decision is stored or raises SocialtlError."""

    token: str = field(repr=False)
    send: Callable[[Decision], Awaitable[None]]


_DESK = web.AppKey("desk", Desk)
_SENT = web.AppKey("sent", deque[tuple[date, Decision]])  # vetoed text is gone from the page: this is the way to undo


def make_desk(desk: Desk) -> web.Application:
    app = web.Application(middlewares=[_guard])
    app[_DESK], app[_SENT] = desk, deque(maxlen=_REMEMBERED_DECISIONS)
    app.add_routes(routes)
    app.on_response_prepare.append(_add_headers)
    return app


@web.middleware
async def _guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    check_host(request)
    if request.method == "POST" and _is_cross_site(request):
        raise web.HTTPForbidden(text="The desk takes no requests from other sites.")
    if request.match_info.route.name == "sign_in":
        return await handler(request)
    session = _session(request)
    if session is None:
        return page(request, "desk/sign_in.html", 403, problem=None)
    if request.method == "POST" and not same((await _form(request)).get("proof"), session.proof):
        raise web.HTTPForbidden(text="That form is from another session. Go back, reload the page and try again.")
    return await handler(request)


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update({"Content-Security-Policy": f"{POLICY}; frame-ancestors 'none'", "X-Frame-Options": "DENY"})
    response.headers.popall("Access-Control-Allow-Origin", None)


def _is_cross_site(request: web.Request) -> bool:
    if site := request.headers.get("Sec-Fetch-Site"):
        return site != "same-origin"
    origin = request.headers.get("Origin")  # over plain HTTP, browsers send only this
    return origin is not None and origin.partition("://")[2] != request.host


def _session(request: web.Request) -> Session | None:
    return Session.resume(request.app[_DESK].token, request.cookies.get(COOKIE, ""))


async def _form(request: web.Request) -> dict[str, str]:
    try:
        return {name: value for name, value in (await request.post()).items() if isinstance(value, str)}
    except (ValueError, LookupError):
        raise web.HTTPBadRequest(text="The form cannot be read.") from None


def _see(address: str) -> web.Response:
    return web.Response(status=303, headers={"Location": address})


@routes.post("/sign-in", name="sign_in")
async def sign_in(request: web.Request) -> web.Response:
    form, token = await _form(request), request.app[_DESK].token
    name = form.get("name", "").strip()[:_LONGEST_NAME]
    if not same(form.get("token", "").strip(), token):
        return page(request, "desk/sign_in.html", 403, problem="That is not the desk’s token.")
    if not name:
        return page(request, "desk/sign_in.html", 400, problem="Give your name: it is recorded with each decision.")
    response, cookie = _see("./"), (COOKIE, Session.begin(token, name).cookie)
    secure = request.headers.get("Origin", "").startswith("https:")
    # With no path, the cookie is for this folder, wherever a proxy has put it.
    response.set_cookie(*cookie, max_age=SESSION_SECONDS, path="", secure=secure, httponly=True, samesite="Strict")
    return response


@routes.post("/sign-out")
async def sign_out(request: web.Request) -> web.Response:
    response = _see("./")
    response.del_cookie(COOKIE, path="")
    return response


@routes.get("")
@routes.get("/")
async def index(request: web.Request) -> web.Response:
    store = request.config_dict[STORE]
    timelines, watch = [store.timeline(event) for event in store.events()], Watch.of(store, desk=True)
    doubted = {one.event: _doubted_days(one, store.notes(one.event)) for one in timelines}
    return page(
        request, "desk/index.html", timelines=timelines, doubted=doubted, session=_session(request), watch=watch
    )


@routes.get("/live", allow_head=False)
async def live(request: web.Request) -> web.StreamResponse:
    return await stream_versions(request, with_notes=True)


@routes.get(f"/events/{EVENT}")
async def event(request: web.Request) -> web.Response:
    store, name = request.config_dict[STORE], _known_event(request)
    timeline, notes = store.timeline(name), store.notes(name)
    sent = [(day, decision) for day, decision in request.app[_SENT] if decision.event == name]
    # A day whose entry is withdrawn stays on the desk, for its runners-up and its undoing.
    days = {day: Entry(event=name, day=day, status="closed", sentences=()) for day in {*notes, *dict(sent)}}
    days |= {entry.day: entry for entry in timeline.entries}
    timeline = replace(timeline, entries=tuple(days[day] for day in sorted(days)))
    window = Page(timeline, read_query(VIEW, request.query), DAYS_ON_A_PAGE)
    values = {"timeline": timeline, "window": window, "notes": notes, "sent": sent, "session": _session(request)}
    doubted, watch = _doubted_days(timeline, notes), Watch.of(store, name, desk=True)
    return page(request, "desk/event.html", 200, doubted=doubted, watch=watch, **values)


def _doubted_days(timeline: Timeline, notes: Mapping[date, DayNotes]) -> list[date]:
    """Return the days, latest first, that show a comment which waits for an editor."""
    held = {one.id for own in notes.values() for one in own.held}
    return [entry.day for entry in reversed(timeline.entries) if any(one.id in held for one in entry.comments)]


@routes.post(f"/events/{EVENT}")
async def decide(request: web.Request) -> web.Response:
    form, session = await _form(request), _session(request)
    timeline, day = request.config_dict[STORE].timeline(_known_event(request)), read_query(VIEW, form).day
    if not day or not session:
        raise web.HTTPBadRequest(text="The form names no day.")
    decision = read_decision(form, timeline, day, session.name)
    try:
        await request.app[_DESK].send(decision)
    except SocialtlError as error:
        raise web.HTTPBadGateway(text=f"The decision may not have been stored, so send it again: {error}") from None
    request.app[_SENT].append((day, decision))
    return _see(Page(timeline, read_query(VIEW, request.query), DAYS_ON_A_PAGE).to(f"day-{day}", day=day))


def _known_event(request: web.Request) -> str:
    if request.match_info["event"] not in request.config_dict[STORE].events():
        raise web.HTTPNotFound(text="There is no such event.")
    return request.match_info["event"]


def read_decision(form: Mapping[str, str], timeline: Timeline, day: date, editor: str) -> Decision:
    """Read a button's value, ACTION:KIND:ID. The id is percent-encoded, so that a browser leaves it as it is."""
    action, _, rest = form.get("decide", "").partition(":")
    kind, _, target = rest.partition(":")
    if (action, kind) not in _BUTTONS or not target:
        raise web.HTTPBadRequest(text="The desk has no such decision.")
    fields = {
        "type": "decision",
        "action": "clear" if action.startswith("un") else action,
        "ends": action.removeprefix("un") if action.startswith("un") else None,
        "event": timeline.event,
        kind: day if kind == "day" else unquote(target),
        "by": editor,
        "reason": form.get("reason", "").strip(),
        "updated": datetime.now(UTC),
        "keeps": _kept(timeline, day, target) if action == "freeze" else None,
    }
    try:
        decision = parse_record(fields)
    except BadRecordError as error:
        raise web.HTTPBadRequest(text=f"The decision is wrong. {error}") from None
    assert isinstance(decision, Decision)
    return decision


def _kept(timeline: Timeline, day: date, digest: str) -> Kept:
    """Return what a freeze keeps. It names the entry's digest, so that it keeps what the editor saw and no newer."""
    for entry in timeline.entries:
        if (entry.day, entry.digest) == (day, digest):
            return Kept.of(entry)
    raise web.HTTPConflict(text="That day changed while you read it, so it was not frozen. Go back and look again.")
