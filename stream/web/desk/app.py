"""The desk's application, under /desk/: who may come in, and from where."""

import asyncio
from dataclasses import dataclass, field

from aiohttp import web
from aiohttp.typedefs import Handler

from socialtl.errors import SocialtlError
from socialtl.formats.write import Brand
from stream.web.desk import pages, stories
from stream.web.desk.actions import act
from stream.web.desk.backend import Backend
from stream.web.desk.replies import SCRIPT_HEADER, SESSION, DeskReply, Form, desk_page, read_form, see
from stream.web.desk.session import (
    ATTEMPT_SECONDS,
    COOKIE,
    SESSION_SECONDS,
    Attempts,
    Session,
    SignOn,
    clean_name,
    same,
)
from stream.web.desk.state import STATE, DeskState
from stream.web.site import check_host, policy, still_loading
from stream.web.store import TimelineStore

routes = web.RouteTableDef()


@dataclass(frozen=True)
class Desk:
    token: str = field(repr=False)
    backend: Backend
    sign_on: SignOn | None = None
    guest: str | None = None  # the name under which anyone may work, with no sign-in


_DESK = web.AppKey("options", Desk)
_ATTEMPTS = web.AppKey("attempts", Attempts)


def make_desk(desk: Desk, store: TimelineStore) -> web.Application:
    app = web.Application(middlewares=[_guard])
    app[_DESK], app[_ATTEMPTS], app[STATE] = desk, Attempts(), DeskState(store, desk.backend)
    for table in (routes, pages.routes, stories.routes):
        app.add_routes(table)
    app.cleanup_ctx.append(app[STATE].running)
    app.on_response_prepare.append(_add_headers)
    return app


@web.middleware
async def _guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    check_host(request)
    is_post = request.method == "POST"
    if is_post and _is_cross_site(request):
        raise web.HTTPForbidden(text="The desk takes no requests from other sites.")
    if not request.app[STATE].ready:  # it does not yet know who has signed out
        raise still_loading()
    form = await read_form(request) if is_post else {}
    try:
        if request.match_info.route.name == "sign_in":
            return await handler(request)
        if not (session := _session(request)):
            if not form.keys() - {"proof"}:
                return desk_page(request, "sign_in.html", 403, problem=None)
            raise DeskReply(
                "You are no longer signed in, so nothing was sent. Sign in to send it.", 403, asks_sign_in=True
            )
        request[SESSION] = session
        if is_post and not same(form.get("proof"), session.proof):
            raise DeskReply("That page is from an earlier session, so nothing was sent.", 403, {"Send it now": {}})
        return await handler(request)
    except DeskReply as reply:
        return reply.response(request, form)
    except SocialtlError as error:
        return DeskReply(str(error), 503).response(request, form)


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(
        {"Content-Security-Policy": f"{policy(Brand())}; frame-ancestors 'none'", "X-Frame-Options": "DENY"}
    )
    response.headers.popall("Access-Control-Allow-Origin", None)


def _is_cross_site(request: web.Request) -> bool:
    if site := request.headers.get("Sec-Fetch-Site"):
        return site != "same-origin"
    origin = request.headers.get("Origin")  # over plain HTTP, browsers send only this
    return origin is not None and origin.partition("://")[2] != request.host


def _session(request: web.Request) -> Session | None:
    desk = request.app[_DESK]
    if name := desk.guest or (desk.sign_on and desk.sign_on.name_in(request)):
        return Session.of_proxy(desk.token, name)
    session = Session.resume(desk.token, request.cookies.get(COOKIE, ""))
    return None if not session or session.id in request.app[STATE].signed_out else session


@routes.post("/sign-in", name="sign_in")
async def sign_in(request: web.Request) -> web.Response:
    """Begin a session, and do what an expired one had asked for."""
    form = await read_form(request)
    has_action = bool(form.keys() - {"name", "token", "proof"})
    if refusal := _refusal(request, form):
        if has_action:
            raise DeskReply(f"{refusal[0]} Nothing was sent.", refusal[1], asks_sign_in=True)
        return desk_page(request, "sign_in.html", refusal[1], problem=refusal[0])
    session = request[SESSION] = Session.begin(request.app[_DESK].token, clean_name(form["name"]))
    try:
        response = await _answer(request, form) if has_action else see("./")
    except DeskReply as reply:
        response = reply.response(request, form)
    secure, cookie = request.headers.get("Origin", "").startswith("https:"), (COOKIE, session.cookie or "")
    # With no path, the cookie is for this folder, wherever a proxy has put it.
    response.set_cookie(*cookie, max_age=SESSION_SECONDS, path="", secure=secure, httponly=True, samesite="Strict")
    return response


def _refusal(request: web.Request, form: Form) -> tuple[str, int] | None:
    attempts = request.app[_ATTEMPTS]
    if attempts.are_used_up(request.remote):
        return f"There have been too many wrong tokens. Wait {ATTEMPT_SECONDS} seconds.", 429
    if not same(form.get("token", "").strip(), request.app[_DESK].token):
        attempts.fail(request.remote)
        return "That is not the desk’s token.", 403
    return None if clean_name(form.get("name", "")) else ("Give your name: it is recorded with each decision.", 400)


@routes.post("/sign-out")
async def sign_out(request: web.Request) -> web.Response:
    state, session = request.app[STATE], request[SESSION]
    state.signed_out.add(session.id)
    try:
        await asyncio.to_thread(state.backend.sign_out, session.id)
        response = see("./")
    except SocialtlError as error:
        problem = f"You are signed out here, but a copy of your cookie could work after a restart or elsewhere: {error}"
        del request[SESSION]
        response = desk_page(request, "sign_in.html", 502, problem=problem)
    response.del_cookie(COOKIE, path="")
    return response


@routes.post("/act")
async def press(request: web.Request) -> web.Response:
    return await _answer(request, await read_form(request))


async def _answer(request: web.Request, form: Form) -> web.Response:
    message, back = await act(request.app[STATE], form, request[SESSION].name)
    if SCRIPT_HEADER in request.headers:
        return desk_page(request, "reply.html", reply=DeskReply(message), kept={}, leads_to="story" in form and back)
    return see(f"./{back}")
