"""The style sheet and the script: the only responses that may be cached."""

from functools import cache
from hashlib import sha256
from importlib.resources import files

from aiohttp import web

from socialtl.formats.exports.templating import render

routes = web.RouteTableDef()


@cache
def _assets() -> dict[str, tuple[str, str]]:
    return {
        "site.css": ("text/css", render("site.css", __package__)),
        "live.js": ("text/javascript", files(__package__).joinpath("static/live.js").read_text("utf-8")),
    }


@cache
def stamp() -> str:
    """Goes into the assets' addresses, so that a new release is fetched afresh."""
    return sha256(repr(_assets()).encode()).hexdigest()[:10]


@routes.get(r"/static/{name:site\.css|live\.js}", name="asset")
async def asset(request: web.Request) -> web.Response:
    media_type, text = _assets()[request.match_info["name"]]
    return web.Response(text=text, content_type=media_type, headers={"Cache-Control": "public, max-age=86400"})
