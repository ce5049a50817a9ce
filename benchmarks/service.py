"""`socialtl run`, and how the memory of each service grows with the days."""

import time
from pathlib import Path
from tempfile import mkdtemp

from benchmarks.corpus import story
from benchmarks.deploying import PATIENCE, deployed, ready_worker, send_raw
from benchmarks.desk import wait_for_search
from benchmarks.measuring import megabytes, peak_megabytes, report
from benchmarks.stories import covid_files, takedown_seconds
from socialtl.records import parse_record
from tests.folder.deployment import FolderDeployment
from tests.web.serving import Editor, ServeProcess
from tests.workers import eventually

_SEALING = "--words", 80  # other settings seal every closed day, as a week would


def service(data, folder):
    with FolderDeployment(Path(mkdtemp(dir=folder))) as deployment:
        started, process = time.monotonic(), deployment.start(*covid_files(data))
        site = process.site
        eventually(lambda: site.request("/events/covid").status == 200, PATIENCE)
        first = time.monotonic() - started
        entries = deployment.settle(PATIENCE)
        cost = f"{time.monotonic() - started:.0f} s, {peak_megabytes(process.process.pid):,.0f} MB"
        report("run, COVID story, until its first day is served; until all are", f"{first:.0f} s; {cost}")
        report("  removed text gone from the timeline", f"{takedown_seconds(deployment, entries):.2f} s")


def old_days(data, folder):
    """Memory once every day is sealed, after a restart. `run` and `serve` have their desks on."""
    few, many = (_sizes(story(data, articles=3 * days, comments=100 * days, days=days), folder) for days in (60, 600))
    for name, size in many.items():
        report(f"{name} with 600 old days, against 60", f"{size:,.0f} MB: {size / few[name] - 1:+.0%}")


def _sizes(parts, folder):
    sizes = {}
    with deployed(folder) as kafka, FolderDeployment(Path(mkdtemp(dir=folder))) as alone:
        for kind, records in zip(("article", "comment"), parts, strict=True):
            send_raw(kafka, kind, records, 10)
            alone.send([parse_record(one) for one in records])
        for options in ((), _SEALING, _SEALING):
            worker, run = ready_worker(kafka, *options), alone.start(*options)
            run.wait_until_it_says("Serving")
            eventually(lambda run=run: run.site.request("/readyz").status == 200)
            for name, deployment, process in (("a worker", kafka, worker), ("run", alone, run)):
                deployment.settle(seconds=PATIENCE)
                sizes[name] = megabytes(process.process.pid)
                process.stop()
        with ServeProcess(kafka.config, folder) as server:
            wait_for_search(Editor(server), "story")
            sizes["serve"] = megabytes(server.process.pid)
    return sizes
