"""The JSON API. Entries are as they are published."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any

import orjson
from aiohttp import web
from pydantic import Field, TypeAdapter

from socialtl.formats.write import Timeline
from stream.web.site import EVENT, all_published, event_address, published
from stream.web.view import read_query

routes = web.RouteTableDef()


@dataclass(frozen=True)
class _Selection:
    first: Annotated[date, Field(alias="from")] = date.min
    last: Annotated[date, Field(alias="to")] = date.max
    thread: str | None = None


_SELECTION = TypeAdapter(_Selection)


def json_response(value: object, status: int = 200) -> web.Response:
    return web.Response(body=orjson.dumps(value), status=status, content_type="application/json")


@routes.get("/api/events")
async def events(request: web.Request) -> web.Response:
    return json_response([_summary(request, timeline) for timeline in all_published(request)])


@routes.get(f"/api/events/{EVENT}")
async def event(request: web.Request) -> web.Response:
    timeline = published(request)
    details = {
        "threads": [{"id": found.id, "label": found.label, "days": found.days} for found in timeline.threads.values()],
        "shifts": [{"day": day, "id": subject.id, "label": subject.label} for day, subject in timeline.shifts],
        "volumes": timeline.overview.volumes,
        "recap": sorted(timeline.key_days),
    }
    return json_response(_summary(request, timeline) | details)


@routes.get(f"/api/events/{EVENT}/entries")
async def entries(request: web.Request) -> web.Response:
    wanted = read_query(_SELECTION, request.query)
    found = [entry for entry in published(request).entries if wanted.first <= entry.day <= wanted.last]
    if wanted.thread:
        found = [entry for entry in found if any(sentence.thread == wanted.thread for sentence in entry.sentences)]
    return json_response(found)


@routes.get(f"/api/events/{EVENT}/entries/{{day}}")
async def entry(request: web.Request) -> web.Response:
    for found in published(request).entries:
        if str(found.day) == request.match_info["day"]:
            return json_response(found)
    raise web.HTTPNotFound(text="There is no entry for that day. Days are written YYYY-MM-DD.")


def _summary(request: web.Request, timeline: Timeline) -> dict[str, Any]:
    return {
        "id": timeline.event,
        "title": timeline.title,
        "timezone": timeline.overview.timezone,
        "url": event_address(request, timeline.event),
        "first_day": timeline.entries[0].day,
        "last_day": timeline.entries[-1].day,
        "days": len(timeline.entries),
    }
