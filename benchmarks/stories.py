"""Whole stories through a worker: time, memory, restarts and takedowns."""

import time
from datetime import UTC, datetime, timedelta
from itertools import count

import orjson

from benchmarks.corpus import UKRAINE, story, story_files
from benchmarks.deploying import PATIENCE, deployed, ready_worker, send_raw, wait_until_stored
from benchmarks.desk import measure_desk
from benchmarks.measuring import command_cost, megabytes, peak_megabytes, report
from benchmarks.readers import measure_readers
from benchmarks.release import as_released, compare_costs
from socialtl.records import Notice, parse_record
from stream.storage.interface import NEWSROOM
from tests.workers import environment


def takedown_seconds(deployment, entries, before=lambda: None):
    """Cancels an article of an early, a middle and a late day, one at a time. Gives the longest wait."""
    changes, waits = deployment.storage.watch(("entry",)), []
    while next(changes):
        pass
    with deployment.storage.sending() as send:
        for entry in (entries[3], entries[len(entries) // 2], entries[-3]):
            before()
            started, gone = time.monotonic(), entry.sentences[0].article_id
            send([Notice(type="article", id=gone, status="canceled")], NEWSROOM)
            for change in (one for one in changes if one and one.key.endswith(str(entry.day))):
                if gone.encode() + b'"' not in orjson.dumps(change.document):
                    break
            waits.append(time.monotonic() - started)
    return max(waits)


def busy_day(data, folder):
    """Each takedown comes just after a worker has begun another event's day of 500 articles and 30,000 comments."""
    seeds = count(1)

    def keep_busy():
        deployment.settle(seconds=PATIENCE)
        seed = next(seeds)
        articles, comments = story(data, articles=500, comments=30_000, days=1, name=f"busy{seed}", seed=seed)
        send_raw(deployment, "article", articles, 10)
        send_raw(deployment, "comment", comments, 100)
        wait_until_stored(deployment)
        time.sleep(2)

    with deployed(folder) as deployment:
        send_raw(deployment, "article", story(data, articles=30, comments=0, days=10)[0])
        ready_worker(deployment)
        seconds = takedown_seconds(deployment, deployment.settle(), keep_busy)
        report("removed text gone from the timeline, while a busy day is computed", f"{seconds:.2f} s")


def long_event(data, folder):
    with deployed(folder) as deployment:
        send_raw(deployment, "article", story(data, articles=3_000, comments=0, days=1_000)[0], 10)
        deployment.start()
        entries = deployment.settle(seconds=PATIENCE)
        report(
            f"removed text gone from the timeline, {len(entries):,} days",
            f"{takedown_seconds(deployment, entries):.2f} s",
        )
        measure_desk(deployment, deployment.settle(seconds=PATIENCE))
        measure_readers(deployment, deployment.settle(seconds=PATIENCE))


def whole_story(deployment, name, files):
    worker, started = ready_worker(deployment), time.monotonic()
    deployment.run("publish", *files)
    entries = deployment.settle(seconds=PATIENCE)
    report(
        f"{name}, from publish until status is clear",
        f"{time.monotonic() - started:.0f} s, {peak_megabytes(worker.process.pid):,.0f} MB",
    )
    revisions = len(deployment.messages(deployment.config.output("timeline")))
    report("  revisions for each entry on the way", f"{revisions / len(entries):.1f}")
    return worker, entries


def covid_files(data):
    story = data / "comments/nyt_covid_2020"
    return [story / "articles.jsonl.gz", "--comments", story / "comments.jsonl.gz", "--event", "covid"]


def covid(data, folder):
    files = covid_files(data)
    built = command_cost("build", *files, output=folder / "covid.jsonl")
    with as_released():
        compare_costs("build, COVID story", built, command_cost("build", *files))
    with deployed(folder) as deployment:
        _, entries = whole_story(deployment, "worker, COVID story", files)
        assert deployment.run("tail", "--once").stdout == (folder / "covid.jsonl").read_bytes()
        report("  tail --once against build", f"the same bytes, {len(entries)} entries")
        report("  replay", command_cost("replay", environment=environment(deployment.config)))


def large_worker(data, folder):
    with deployed(folder) as deployment:
        worker, entries = whole_story(
            deployment, "worker, large story", story_files(data, folder, "ukraine", **UKRAINE)
        )
        worker.stop()
        news = {"id": "next", "events": ["ukraine"], "text": "Divers found a second wreck beneath the ferry terminal."}
        day = datetime.combine(entries[-1].day + timedelta(3), datetime.min.time(), UTC)
        deployment.send([parse_record(news | {"published": day})])
        started, changes = time.monotonic(), deployment.storage.watch(("entry",))
        deployment.start()
        next(change for change in changes if change and change.key.endswith(str(day.date())))
        report("  restart, until it publishes a new day", f"{time.monotonic() - started:.0f} s")
        entries = deployment.settle(seconds=PATIENCE)
        report("  removed text gone from the timeline", f"{takedown_seconds(deployment, entries):.2f} s")
        measure_desk(deployment, deployment.settle(seconds=PATIENCE))
        deployment.workers[-1].stop()
        for state in ("sealed by other settings", "after a restart"):
            started, worker = time.monotonic(), ready_worker(deployment, "--words", 80)
            entries = deployment.settle(seconds=PATIENCE)
            size = megabytes(worker.process.pid)
            report(f"  every day {state}", f"{time.monotonic() - started:.0f} s, {size:,.0f} MB")
            if state == "after a restart":
                report("  removed text gone from a sealed day", f"{takedown_seconds(deployment, entries):.2f} s")
            worker.stop()
