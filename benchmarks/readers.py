"""What one change costs `serve` while readers have the page open. They do what the page's script does."""

import asyncio
import resource
import time
from itertools import cycle, islice
from urllib.parse import urljoin

from aiohttp import ClientSession, ClientTimeout, TCPConnector
from selectolax.lexbor import LexborHTMLParser

from benchmarks.measuring import cpu_seconds, report
from benchmarks.release import both, compare
from socialtl.records import Notice
from tests.web.serving import ServeProcess


class Reader:
    def __init__(self, session, site, event, address):
        self._session, self._live, self._address = session, f"{site}live?event={event}", address
        self.listening, self.refreshed = asyncio.Event(), asyncio.Event()

    async def run(self):
        async with self._session.get(self._address, raise_for_status=True) as response:
            again = LexborHTMLParser(await response.text()).css_first("main").attributes.get("data-refresh")
        shown = None
        async with self._session.get(self._live, raise_for_status=True) as stream:
            async for line in stream.content:
                if line.strip() and shown not in (None, line):
                    async with self._session.get(urljoin(self._address, again), raise_for_status=True) as response:
                        await response.read()
                    self.refreshed.set()
                shown = line if line.strip() else shown
                self.listening.set()


async def _one_change(server, event, queries, change):
    """The server's CPU seconds until every reader has the new page, and the longest that `/healthz` then took."""
    async with ClientSession(connector=TCPConnector(limit=0), timeout=ClientTimeout()) as session:
        readers = [Reader(session, server.url, event, f"{server.url}events/{event}{query}") for query in queries]
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(one.run()) for one in readers]
            await asyncio.gather(*(one.listening.wait() for one in readers))
            before, longest = cpu_seconds(server.process.pid), 0
            await asyncio.to_thread(change)
            while not all(one.refreshed.is_set() for one in readers):
                started = time.monotonic()
                await asyncio.to_thread(server.request, "/healthz")
                longest = max(longest, time.monotonic() - started)
                await asyncio.sleep(0.1)
            spent = cpu_seconds(server.process.pid) - before
            for task in tasks:
                task.cancel()
    return spent, longest


def measure_readers(deployment, entries):
    """The change is the takedown of a recent day's lead."""
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    leads = (entry.sentences[0].article_id for entry in reversed(entries))

    def measure(queries):
        notice = Notice(type="article", id=next(leads), status="canceled")
        with ServeProcess(deployment.config, deployment.folder) as server:
            cost = asyncio.run(_one_change(server, entries[0].event, queries, lambda: deployment.send([notice])))
        deployment.settle()
        return cost

    days = [f"?day={entry.day}" for entry in islice(cycle(entries), 500)]
    for name, queries in (("on the latest days", [""] * 500), ("each on another day", days)):
        today, released = both(lambda queries=queries: measure(queries)[0])
        compare(f"  one change with 500 readers {name}", today, released, "s of CPU")
    spent, longest = measure([""] * 1_100)
    report("  with 1,100 readers", f"{spent:.2f} s of CPU; /healthz took at most {longest:.2f} s")
