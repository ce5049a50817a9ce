"""The editor's desk, through HTTP, on a deployment that already has its timeline."""

import time
from urllib.parse import urlencode

from benchmarks.deploying import PATIENCE
from benchmarks.measuring import megabytes, report
from socialtl.records import Decision
from tests.web.serving import Editor, ServeProcess
from tests.workers import eventually


def seconds(work):
    started = time.monotonic()
    work()
    return time.monotonic() - started


def wait_for_search(editor, event):
    eventually(lambda: "still reading" not in editor.page(f"/desk/events/{event}/search?day=2014-03-08").html, PATIENCE)


def measure_desk(deployment, entries):
    entry, started = entries[len(entries) // 2], time.monotonic()
    home, sentence = f"/desk/events/{entry.event}", entry.sentences[-1]
    with ServeProcess(deployment.config, deployment.folder) as server:
        editor = Editor(server)

        def get(path, **query):
            return editor.page(f"{home}{path}?{urlencode(query)}").html

        report("  desk: ready for decisions", f"{time.monotonic() - started:.1f} s")
        wait_for_search(editor, entry.event)
        size = megabytes(server.process.pid)
        report("  desk: ready for search", f"{time.monotonic() - started:.0f} s, {size:,.0f} MB")
        for name, work in {
            "a page of days": lambda: get(""),
            "search for a common word": lambda: get("/search", q="people"),
            "search for a word that nothing has": lambda: get("/search", q="zyzzyva"),
            "the first Why?": lambda: get("/why", sentence=sentence.id),
            "the next Why?": lambda: get("/why", sentence=entries[-2].sentences[0].id),
            "a pin, until it is stored": lambda: editor.send(
                Decision(action="pin", event=entry.event, sentence=sentence.id)
            ),
        }.items():
            report(f"  desk: {name}", f"{seconds(work):.2f} s")
