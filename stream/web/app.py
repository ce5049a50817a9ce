"""The aiohttp application."""

from aiohttp import web

from stream.web import api, assets, live, pages
from stream.web.desk.app import Desk, make_desk
from stream.web.guards import add_headers, guard
from stream.web.site import SITE, STORE, Site
from stream.web.store import TimelineStore

__all__ = ["Desk", "make_app"]
routes = web.RouteTableDef()


def make_app(store: TimelineStore, desk: Desk | None = None, site: Site | None = None) -> web.Application:
    app = web.Application(middlewares=[guard])
    app[STORE], app[SITE] = store, site or Site()
    for table in (routes, assets.routes, pages.routes, api.routes, live.routes):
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
