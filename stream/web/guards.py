"""What holds for every request: a known host, nothing before catching up, readable errors, no caching."""

from aiohttp import web
from aiohttp.typedefs import Handler

from stream.web.api import json_response
from stream.web.site import SITE, STORE, page

POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src data:; "
    "form-action 'self'; base-uri 'none'"
)
_ALWAYS_ANSWERED = ("healthz", "readyz", "asset")
_WORTH_COMPRESSING = 2_000


def check_host(request: web.Request) -> None:
    if not request.config_dict[SITE].answers_to(request.host):
        raise web.HTTPMisdirectedRequest(
            text="This server does not know the host name that you used. Give it with --public-url or --allow-host."
        )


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
