"""What a worker reports to Prometheus, and its health and readiness pages."""

from collections.abc import Callable

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, Counter, Gauge, Histogram, generate_latest

from socialtl.errors import SocialtlError

RECORDS = Counter("socialtl_records", "Records taken in.", ["type"])
DEAD_LETTERS = Counter("socialtl_dead_letters", "Records refused or set aside.")
ENTRIES = Counter("socialtl_entries", "Revisions and withdrawals written to the timeline topic.")
FAILED_DAYS = Counter("socialtl_failed_days", "Days whose computation raised an error.")
LAG = Gauge("socialtl_lag_messages", "Messages that have not had their full effect, for all workers.", ["topic"])
WAITING = Gauge("socialtl_waiting_comments", "Comments whose article has not come.")
NEWEST_ENTRY = Gauge("socialtl_newest_entry_timestamp_seconds", "When an entry of this worker's events last changed.")
_SECONDS = 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 15, 60
DAY_SECONDS = Histogram("socialtl_day_seconds", "Time to compute a day.", buckets=_SECONDS)


async def serve_metrics(host: str, port: int, is_ready: Callable[[], bool]) -> web.AppRunner:
    async def health(request: web.Request) -> web.Response:
        return web.Response(text="alive\n")

    async def readiness(request: web.Request) -> web.Response:
        return web.Response(text="ready\n") if is_ready() else web.Response(status=503, text="catching up\n")

    async def metrics(request: web.Request) -> web.Response:
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    app = web.Application()
    app.add_routes([web.get("/healthz", health), web.get("/readyz", readiness), web.get("/metrics", metrics)])
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        raise SocialtlError(f"cannot serve metrics on {host} port {port}: {error.strerror}") from None
    return runner
