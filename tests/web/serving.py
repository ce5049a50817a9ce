"""A real server on a free port of loopback, fed from a queue."""

import asyncio
import queue
import subprocess
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlencode, urlsplit

from selectolax.lexbor import LexborHTMLParser

from socialtl.engine.desk import Replica
from socialtl.model_file import load_model
from socialtl.records import Change, DayNotes, Overview, Position, Version
from socialtl.records.outputs import entry_key
from socialtl.settings import Settings
from stream.storage.interface import InputBatch
from stream.web.app import serve
from stream.web.desk.app import Desk
from stream.web.desk.replies import pack
from stream.web.site import Site
from tests.broker import free_port
from tests.workers import COMMAND, environment, eventually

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
    """Uses the desk as a browser with no script does."""

    def __init__(self, server, name="Noé; Ito"):
        self.server = server
        eventually(lambda: server.request("/desk/").status == 403)
        self.greeting = server.request("/desk/sign-in", {"name": name, "token": TOKEN}).headers["Set-Cookie"]
        self.cookie = self.greeting.partition(";")[0]
        self.proof = self.page("/desk/").css_first("[name=proof]").attributes["value"]

    def page(self, path=DESK_PAGE):
        return LexborHTMLParser(self.server.request(path, Cookie=self.cookie).text)

    def post(self, fields, path="/desk/act", **headers):
        return self.server.request(path, {"proof": self.proof} | fields, **{"Cookie": self.cookie} | headers)

    def send(self, *records, **typed):
        return self.post({"records": pack(*records)} | typed)

    def press(self, within, label, **typed):
        """Presses the first button with this label in a page, a part of one, or a reply."""
        within = LexborHTMLParser(within.text) if isinstance(within, SimpleNamespace) else within
        button = next(one for one in within.css("button") if one.text().startswith(label))
        form = button.parent
        while form.tag != "form":
            form = form.parent
        named = [one.attributes for one in (*form.css("input[name]"), button) if "name" in one.attributes]
        sent = (one for one in named if one.get("type") != "checkbox" or "checked" in one)
        path = "/desk/" + form.attributes["action"].rpartition("/")[2]
        return self.post({one["name"]: one.get("value") or "" for one in sent} | typed | {"proof": self.proof}, path)


class ServeProcess(Client):
    """`socialtl serve` with its desk, on a real broker."""

    def __init__(self, config, folder, *options):
        self.port, self.log = free_port(), folder / f"serve-{time.monotonic_ns()}.log"
        self._command = [*COMMAND, "serve", "--port", str(self.port), *options]
        self._variables = environment(config) | {"SOCIALTL_DESK_TOKEN": TOKEN}
        super().__init__(f"http://127.0.0.1:{self.port}/")

    def __enter__(self):
        with self.log.open("wb") as output:
            self.process = subprocess.Popen(self._command, env=self._variables, stderr=output, cwd=self.log.parent)
        eventually(lambda: "Serving" in self.log.read_text() or self.process.poll() is not None)
        eventually(lambda: self.request("/desk/").status == 403)
        return self

    def __exit__(self, *error):
        self.process.terminate()
        assert self.process.wait(30) == 0 and "Traceback" not in self.log.read_text(), self.log.read_text()


class MemoryBackend:
    """A log of records in a list. What is sent also goes to the queue `sent`."""

    def __init__(self, records=(), **settings):
        self.settings, self.sent, self.refusal, self.problem = Settings(**settings), queue.Queue(), None, None
        self.records, self.signed_out, self.published = list(records), [], dict
        self._replica, self._read = Replica(self.settings, load_model(), lambda: self.records), 0

    def _since(self, start):
        return [Version(one, Position(count).arrival()) for count, one in enumerate(self.records[start:], start + 1)]

    def send(self, records):
        if self.refusal:
            raise self.refusal
        self.records += records
        for record in records:
            self.sent.put(record)

    def sign_out(self, session_id):
        self.signed_out.append(session_id)

    def control(self):
        read = 0
        while True:
            yield InputBatch(versions := self._since(read), list(self.signed_out), True)
            read += len(versions)
            time.sleep(0.01)

    def trouble(self):
        return self.problem

    async def catch_up(self):
        self._replica.add(versions := self._since(self._read), datetime.now(UTC))
        self._read += len(versions)
        return True, self._read

    async def ask(self, method, *arguments):
        await self.catch_up()
        return method(self._replica, *arguments)

    async def explain(self, event, question):
        return await self.ask(Replica.explain, event, question, list(self.published().values()))

    def close(self):
        pass


class Server(Client):
    def __init__(self, documents, token=None, caught_up=True, backend=None, sign_on=None, **site):
        self.backend, self.documents = backend or MemoryBackend(), {}
        self.backend.published, self.has_heartbeat = lambda: self.documents, False
        self._changes, listening = queue.Queue(), queue.Queue()
        desk = Desk(token, self.backend, sign_on) if token else None
        self._loop = asyncio.new_event_loop()
        serving = serve(self._feed(), Site(**{"port": 0} | site), listening.put, desk)
        self._task = self._loop.create_task(serving)
        self._thread = threading.Thread(target=self._run)
        self._thread.start()
        super().__init__(listening.get(timeout=30))
        self.apply(*map(put, documents), *[None] * caught_up)

    def apply(self, *changes):
        """Returns once the store has them."""
        for change in changes:
            self._changes.put(change)
            self.documents |= {change[:2]: change} if change else {}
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
        while True:
            try:
                change = self._changes.get(timeout=0.5)
            except queue.Empty:
                yield from [None] * self.has_heartbeat
                continue
            if change is _STOP:
                return
            self.has_heartbeat |= change is None
            yield change
            self._changes.task_done()
