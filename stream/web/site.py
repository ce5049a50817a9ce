"""How the server is reached, and what its handlers share."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from importlib.resources import files
from ipaddress import ip_address
from typing import Any
from urllib.parse import quote, urlsplit

from aiohttp import web

from socialtl.formats.write import Brand, Timeline, event_path, link_of, media_policy, render
from stream.web.store import TimelineStore
from stream.web.view import Look

EVENT = "{event:[^/]+}"

asset_routes = web.RouteTableDef()
_STYLES = {"site.css": "site.css", "desk.css": "desk/desk.css"}
_SCRIPTS = {name: name for name in ("live.js", "embed.js", "desk.js")} | {"idiomorph.js": "vendor/idiomorph.js"}
_BRAND = "brand.css"

_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'"
)


@dataclass(frozen=True)
class Site:
    """Where the server listens, the address that a proxy gives it, and any other names that editors use."""

    host: str = "127.0.0.1"
    port: int = 8080
    public_url: str | None = None
    names: tuple[str, ...] = ()
    brand: Brand = field(default_factory=Brand)

    @property
    def is_public(self) -> bool:
        """Whether the readers' pages are meant for more than this machine."""
        loopback = self.host == "localhost" or (_is_address(self.host) and ip_address(self.host).is_loopback)
        return bool(self.public_url) or not loopback

    def answers_to(self, host_header: str) -> bool:
        """Return whether the host is a bare address or one of our names. DNS rebinding needs a stranger's name."""
        ours = ["localhost", self.host, urlsplit(self.public_url or "").netloc, *self.names]
        name = _host_name(host_header)
        return bool(name) and (_is_address(name) or name in map(_host_name, ours))


SITE = web.AppKey("site", Site)
STORE = web.AppKey("store", TimelineStore)


def policy(brand: Brand) -> str:
    return f"{_POLICY}; {media_policy(brand)}"


def site_address(request: web.Request) -> str:
    base = link_of(request.config_dict[SITE].public_url) or f"{request.scheme}://{quote(request.host, safe=':[]')}"
    return base.rstrip("/")


def event_address(request: web.Request, event: str) -> str:
    return f"{site_address(request)}/{event_path(event)}"


def root_of(request: web.Request) -> str:
    """Return the way up to the index. Links are relative, so that a proxy can serve the site under any path."""
    return "../" * (request.rel_url.raw_path.count("/") - 1) or "./"


def published(request: web.Request) -> Timeline:
    """Return the timeline that the address names. An event with no entry is not public, not even its title."""
    timeline = request.config_dict[STORE].timeline(request.match_info["event"])
    if not timeline.entries:
        raise web.HTTPNotFound(text="There is no timeline at this address.")
    return timeline


def all_published(request: web.Request) -> list[Timeline]:
    """Return the timelines that have entries, those with the latest news first."""
    store = request.config_dict[STORE]
    timelines = [timeline for timeline in map(store.timeline, store.events()) if timeline.entries]
    return sorted(timelines, key=lambda timeline: timeline.entries[-1].day, reverse=True)


def render_page(request: web.Request, template: str, **values: Any) -> str:
    brand, look = request.config_dict[SITE].brand, Look.of(request.query)
    return render(
        template, __package__, root=root_of(request), stamp=assets_hash(brand), brand=brand, look=look, **values
    )


def page(request: web.Request, template: str, status: int = 200, **values: Any) -> web.Response:
    return web.Response(text=render_page(request, template, **values), status=status, content_type="text/html")


def _host_name(authority: str) -> str:
    with suppress(ValueError):
        return urlsplit(f"//{authority}").hostname or ""
    return ""


def _is_address(name: str) -> bool:
    with suppress(ValueError):
        return bool(ip_address(name))
    return False


@cache
def _assets(brand: Brand) -> dict[str, tuple[str, str]]:
    styles = {name: ("text/css", render(path, __package__)) for name, path in _STYLES.items()}
    scripts = {name: files(__package__).joinpath("static", path).read_text("utf-8") for name, path in _SCRIPTS.items()}
    return (
        styles | {_BRAND: ("text/css", brand.css)} | {name: ("text/javascript", text) for name, text in scripts.items()}
    )


@cache
def assets_hash(brand: Brand) -> str:
    """Return a hash for the assets' addresses, so that a new release is fetched afresh."""
    return sha256(repr(_assets(brand)).encode()).hexdigest()[:10]


@asset_routes.get(f"/static/{{name:{'|'.join(map(re.escape, [*_STYLES, *_SCRIPTS, _BRAND]))}}}", name="asset")
async def asset(request: web.Request) -> web.Response:
    media_type, text = _assets(request.app[SITE].brand)[request.match_info["name"]]
    return web.Response(text=text, content_type=media_type, headers={"Cache-Control": "public, max-age=86400"})


def check_host(request: web.Request) -> None:
    if not request.config_dict[SITE].answers_to(request.host):
        raise web.HTTPMisdirectedRequest(
            text="This server does not know the host name that you used. Give it with --public-url or --allow-host."
        )


def still_loading() -> web.HTTPError:
    return web.HTTPServiceUnavailable(
        text="The timelines are loading. This page will try again.", headers={"Retry-After": "2", "Refresh": "2"}
    )
