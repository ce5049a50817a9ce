"""How the server is reached, and what its handlers share."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.resources import files
from ipaddress import ip_address
from typing import Any
from urllib.parse import quote, urlsplit

from aiohttp import web

from socialtl.errors import UsageError
from socialtl.formats.write import Timeline, link_of, render
from stream.web.store import TimelineStore

EVENT = "{event:[^/]+}"

asset_routes = web.RouteTableDef()
_STYLES = {"site.css": "site.css", "desk.css": "desk/desk.css"}
_SCRIPTS = {"live.js": "live.js", "desk.js": "desk.js", "idiomorph.js": "vendor/idiomorph.js"}

POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src data:; "
    "form-action 'self'; base-uri 'none'"
)


@dataclass(frozen=True)
class Site:
    """Where the server listens, the address that a proxy gives it, and any other names that editors use."""

    host: str = "127.0.0.1"
    port: int = 8080
    public_url: str | None = None
    names: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.public_url and not link_of(self.public_url):
            raise UsageError("--public-url must be an http or https address, such as https://example.org/timelines/")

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


def event_path(event: str) -> str:
    return f"events/{quote(event, safe='')}"


def event_address(request: web.Request, event: str) -> str:
    base = link_of(request.config_dict[SITE].public_url) or f"{request.scheme}://{quote(request.host, safe=':[]')}"
    return f"{base.rstrip('/')}/{event_path(event)}"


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


def render_page(template: str, root: str, **values: Any) -> str:
    return render(template, __package__, root=root, stamp=assets_hash(), event_path=event_path, **values)


def page(request: web.Request, template: str, status: int = 200, **values: Any) -> web.Response:
    return web.Response(text=render_page(template, root_of(request), **values), status=status, content_type="text/html")


def _host_name(authority: str) -> str:
    with suppress(ValueError):
        return urlsplit(f"//{authority}").hostname or ""
    return ""


def _is_address(name: str) -> bool:
    with suppress(ValueError):
        return bool(ip_address(name))
    return False


@cache
def _assets() -> dict[str, tuple[str, str]]:
    styles = {name: ("text/css", render(path, __package__)) for name, path in _STYLES.items()}
    scripts = {name: files(__package__).joinpath("static", path).read_text("utf-8") for name, path in _SCRIPTS.items()}
    return styles | {name: ("text/javascript", text) for name, text in scripts.items()}


@cache
def assets_hash() -> str:
    """Return a hash for the assets' addresses, so that a new release is fetched afresh."""
    return sha256(repr(_assets()).encode()).hexdigest()[:10]


@asset_routes.get(f"/static/{{name:{'|'.join(map(re.escape, [*_STYLES, *_SCRIPTS]))}}}", name="asset")
async def asset(request: web.Request) -> web.Response:
    media_type, text = _assets()[request.match_info["name"]]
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
