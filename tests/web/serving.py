"""A real server on a free port of loopback, fed from a queue."""

import asyncio
import queue
import threading
from contextlib import suppress
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlencode, urlsplit

from selectolax.lexbor import LexborHTMLParser

from socialtl.records import Change, DayNotes, Overview
from socialtl.records.outputs import entry_key
from stream.web.app import serve_until_cancelled
from stream.web.desk.app import Desk
from stream.web.site import Site
from tests.web.story import day

TOKEN = "a-token-only-for-these-tests"
DESK_PAGE = "/desk/events/fire"
_STOP = object()


def put(document, at=None):
    if isinstance(document, Overview):
        return Change("overview", document.event, document, at)
    kind = "notes" if isinstance(document, DayNotes) else "entry"
    return Change(kind, entry_key(document.event, document.day), document, at)


def withdraw(entry):
    return Change("entry", entry_key(entry.event, entry.day), None)


class Client:
    def __init__(self, url):
        self.url, self.port = url, urlsplit(url).port

    def request(self, path, form=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=30)
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        if form is None:
            connection.request("GET", path, headers=headers)
        else:
            connection.request(
                "POST", path, urlencode(form), {"Content-Type": "application/x-www-form-urlencoded"} | headers
            )
        response = connection.getresponse()
        text = response.read().decode(errors="replace")
        connection.close()
        return SimpleNamespace(status=response.status, headers=response.headers, text=text)


class Editor:
    def __init__(self, server):
        self.server = server
        self.greeting = server.request("/desk/sign-in", {"name": "Noé; Ito", "token": TOKEN}).headers["Set-Cookie"]
        self.cookie = self.greeting.partition(";")[0]
        self.proof = self.page().css_first("[name=proof]").attributes["value"]

    def page(self):
        return LexborHTMLParser(self.server.request(DESK_PAGE, Cookie=self.cookie).text)

    def press(self, button, fields=None, **headers):
        form = {"proof": self.proof, "day": day(2), "decide": button} | (fields or {})
        return self.server.request(DESK_PAGE, form, **{"Cookie": self.cookie} | headers)


class Server(Client):
    def __init__(self, documents, token=None, caught_up=True, **site):
        self.decisions, self.refusal = queue.Queue(), None
        self._changes, listening = queue.Queue(), queue.Queue()
        desk = Desk(token, self._send) if token else None
        self._loop = asyncio.new_event_loop()
        serving = serve_until_cancelled(self._feed(), Site(**{"port": 0} | site), listening.put, desk)
        self._task = self._loop.create_task(serving)
        self._thread = threading.Thread(target=self._run)
        self._thread.start()
        super().__init__(listening.get(timeout=30))
        self.apply(*map(put, documents), *[None] * caught_up)

    def apply(self, *changes):
        """Returns once the store has them."""
        for change in changes:
            self._changes.put(change)
        self._changes.join()

    def stop(self):
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._task.cancel)
            self._thread.join()
            self._changes.put(_STOP)

    def _run(self):
        with suppress(asyncio.CancelledError):
            self._loop.run_until_complete(self._task)
        self._loop.close()

    def _feed(self):
        for change in iter(self._changes.get, _STOP):
            yield change
            self._changes.task_done()

    async def _send(self, decision):
        if self.refusal:
            raise self.refusal
        self.decisions.put(decision)
