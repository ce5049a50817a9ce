"""The aiohttp application, and what holds for every request: a known host, readable errors and no caching."""

from aiohttp import web
from aiohttp.typedefs import Handler

from stream.web import api, live, pages
from stream.web.api import json_response
from stream.web.desk.app import Desk, make_desk
from stream.web.site import POLICY, SITE, STORE, Site, asset_routes, check_host, page
from stream.web.store import TimelineStore

routes = web.RouteTableDef()

_ALWAYS_ANSWERED = ("healthz", "readyz", "asset")
_WORTH_COMPRESSING = 2_000


def make_app(store: TimelineStore, desk: Desk | None = None, site: Site | None = None) -> web.Application:
    app = web.Application(middlewares=[guard])
    app[STORE], app[SITE] = store, site or Site()
    for table in (routes, asset_routes, pages.routes, api.routes, live.routes):
        app.add_routes(table)
    if desk:
        app.add_subapp("/desk", make_desk(desk))
    else:
        app.router.add_route("*", "/desk{rest:(/.*)?}", _desk_is_off)
    app.on_response_prepare.append(add_headers)
    app.on_shutdown.append(_end_streams)
    return app


@routes.get("/healthz", name="healthz")
async def healthz(request: web.Request) -> web.Response:
    return web.Response(text="ok\n")


@routes.get("/readyz", name="readyz")
async def readyz(request: web.Request) -> web.Response:
    return web.Response(text="ready\n") if request.app[STORE].ready else web.Response(text="catching up\n", status=503)


async def _desk_is_off(request: web.Request) -> web.Response:
    raise web.HTTPNotFound(text="The editor’s desk is off until the server is given a token.")


async def _end_streams(app: web.Application) -> None:
    app[STORE].set_ready(False)


@web.middleware
async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        if request.match_info.route.name not in _ALWAYS_ANSWERED:
            _admit(request)
        response = await handler(request)
    except web.HTTPError as error:
        response = _explain(request, error)
    # The size of a compressed page can give away a secret in it, and the desk's pages hold one.
    on_desk = len(request.match_info.apps) > 1
    if isinstance(response, web.Response) and not on_desk and (response.content_length or 0) > _WORTH_COMPRESSING:
        response.enable_compression()
    return response


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers.update(
        {"Content-Security-Policy": POLICY, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"}
    )
    if request.config_dict[SITE].is_public:
        response.headers["Access-Control-Allow-Origin"] = "*"


def _admit(request: web.Request) -> None:
    if not request.app[SITE].is_public:
        check_host(request)
    if not request.app[STORE].ready:
        raise web.HTTPServiceUnavailable(
            text="The timelines are loading. This page will try again.", headers={"Retry-After": "2", "Refresh": "2"}
        )


def _explain(request: web.Request, error: web.HTTPError) -> web.Response:
    if request.path.startswith("/api/"):
        response = json_response({"error": error.text}, error.status)
    else:
        response = page(request, "message.html", error.status, message=error.text)
    for name, value in error.headers.items():
        response.headers.setdefault(name, value)
    return response
