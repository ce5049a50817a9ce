"""The web server, on a short and on a long timeline."""

import asyncio
import time
from datetime import UTC, datetime

from aiohttp.test_utils import TestClient, TestServer

from benchmarks.corpus import story
from benchmarks.measuring import report
from socialtl.engine.engine import Engine
from socialtl.records import parse_record
from stream.web.app import make_app
from stream.web.site import Site
from stream.web.store import TimelineStore


async def page_times(changes):
    """The first request after a change, and the next."""
    store = TimelineStore()
    for change in changes:
        store.put(change.key, change.document)
    store.set_ready(True)
    async with TestClient(TestServer(make_app(store, None, Site()))) as client:
        await (await client.get("/events/story")).read()
        store.remove("entry", next(change.key for change in changes if change.kind == "entry"))
        times = []
        for _ in range(2):
            started = time.monotonic()
            await (await client.get("/events/story", raise_for_status=True)).read()
            times.append((time.monotonic() - started) * 1000)
    return times


def pages(data, folder):
    for days in (10, 1_000):
        engine = Engine()
        engine.add(
            parse_record(one) for part in story(data, articles=3 * days, comments=20 * days, days=days) for one in part
        )
        fresh, cached = asyncio.run(page_times(engine.advance(datetime.now(UTC))))
        report(f"an event's page, {days:,} days", f"{fresh:.0f} ms after a change, then {cached:.0f} ms")
