"""The desk's pages for starting, changing and ending a story, and for those that nobody follows yet."""

import re
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from typing import Any
from urllib.parse import urlencode
from zoneinfo import available_timezones

from aiohttp import web

from socialtl.engine import PreviewedArticle
from socialtl.engine.desk import Replica
from socialtl.errors import SocialtlError, UsageError
from socialtl.records import Event
from socialtl.records.times import day_of, format_moment
from socialtl.text import folded
from socialtl.tracking import Discovery
from stream.web.desk.pages import known_view
from stream.web.desk.replies import DeskReply, Form, desk_page, pack, read_form, unpack
from stream.web.desk.state import STATE, DeskState
from stream.web.site import EVENT

routes = web.RouteTableDef()

_LEAST_ARTICLES = 4
_PREVIEWED = 40  # articles in each list
_TEXTS = ("title", "timezone", "start", "end", "comments")
_LISTS = ("keywords", "exclude")
_SWITCHES = ("review", "archived")
_LABELS = {"start": "First day", "end": "Last day", "timezone": "Time zone", "exclude": "Excluded words", "id": "Id"}
_FIELD = re.compile(r"`({0})`|\b({0})(?=[.\d]*:)".format("|".join(_LABELS)))


@routes.get("/new")
async def new(request: web.Request) -> web.Response:
    return _form_page(request, {"timezone": "UTC", **request.query, "story": ""})


@routes.get(f"/events/{EVENT}/settings")
async def settings(request: web.Request) -> web.Response:
    view = known_view(request)
    return _form_page(request, _fields(view.event) | {"story": pack(Event(id=view.id, updated=view.event.updated))})


@routes.post("/preview")
async def preview(request: web.Request) -> web.Response:
    state, form = request.app[STATE], await read_form(request)
    try:
        event = await read_story(state, form)
        now = datetime.now(UTC)
        articles: list[PreviewedArticle] = await state.ask(Replica.preview, replace(event, updated=now))
    except (DeskReply, SocialtlError) as error:
        return _form_page(request, form, problem=error.message if isinstance(error, DeskReply) else str(error))
    kinds = [one.change or ("stays" if one.accepted else "out") for one in articles]
    lists = {kind: [one for one, own in zip(articles, kinds, strict=True) if own == kind][::-1] for kind in kinds}
    return _form_page(request, form, counts=Counter(kinds), lists={key: one[:_PREVIEWED] for key, one in lists.items()})


@routes.get("/discover")
async def discover(request: web.Request) -> web.Response:
    found: list[Discovery] = await request.app[STATE].ask(Replica.discover, _LEAST_ARTICLES)
    links = ("new?" + urlencode(_fields(one.event) | {"examples": "\n".join(one.seed_ids)}) for one in found)
    return desk_page(request, "discover.html", found=list(zip(found, links, strict=True)))


def _form_page(request: web.Request, form: Form, **values: Any) -> web.Response:
    view = request.app[STATE].view(seen.id) if (seen := _seen(form)) else None
    today = day_of(datetime.now(UTC), view.event.zone) if view else None
    return desk_page(request, "story.html", form=form, view=view, today=today, zones=_zones(), **values)


@cache
def _zones() -> list[str]:
    return sorted(available_timezones())


def _fields(event: Event) -> dict[str, str]:
    times = {name: format_moment(time) for name in ("start", "end") if (time := getattr(event, name))}
    lists = {name: ", ".join(getattr(event, name)) for name in _LISTS}
    switches = {name: "on" for name in _SWITCHES if getattr(event, name)}
    return (
        {"title": event.title or "", "timezone": event.timezone, "comments": event.comments} | times | lists | switches
    )


def _seen(form: Form) -> Event | None:
    """Return the id and time of the definition that the form was filled from. None for a new story."""
    seen = unpack(form["story"], {})[0] if form.get("story") else None
    return seen if isinstance(seen, Event) else None


async def read_story(state: DeskState, form: Form) -> Event:
    """Return the definition in the form, with the `updated` of the one that it changes."""
    seen, title = _seen(form), form.get("title", "")
    stored = state.control.event(seen.id) if seen else Event(id="")
    name = seen.id if seen else form.get("id", "").strip() or re.sub(r"\W+", "-", folded(title)).strip("-")[:60]
    if not name or (stored.title and not title.strip()):
        raise DeskReply("Give the story a title.", 400)
    if not seen and name in state.events():
        raise DeskReply(f"There is already a story with the id {name}. Give this one another.", 409)
    try:
        examples = [line for line in map(str.strip, form.get("examples", "").splitlines()) if line]
        added = await state.ask(Replica.seeds, examples) if examples else []
    except UsageError as error:
        raise DeskReply(f"Nothing was sent: {error}.", 400) from None
    fields: dict[str, object] = {one: form.get(one, "").strip() for one in _TEXTS}
    for one in _LISTS:  # a stored keyword may have a comma in it
        typed = [word for word in re.split("[,\n]", form.get(one, "")) if word.strip()]
        fields[one] = getattr(stored, one) if form.get(one) == _fields(stored)[one] else typed
    fields |= {one: one in form for one in _SWITCHES}
    fields["seeds"] = list(dict.fromkeys([*(() if "no_seeds" in form else stored.seeds), *added]))
    fields["end"] = form.get("ends_on") or fields["end"]
    try:
        [event] = unpack(pack(Event(id=name, updated=seen.updated if seen else None)), fields)
    except DeskReply as reply:
        raise DeskReply(_FIELD.sub(lambda found: _LABELS[found[1] or found[2]], reply.message), 400) from None
    assert isinstance(event, Event)
    return replace(event, given=None)
