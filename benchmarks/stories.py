"""Whole stories through a worker: time, memory, restarts and takedowns."""

import time
from datetime import UTC, datetime, timedelta

import orjson

from benchmarks.corpus import UKRAINE, story, story_files
from benchmarks.deploying import PATIENCE, deployed, ready_worker, send_raw
from benchmarks.desk import measure_desk
from benchmarks.measuring import command_cost, megabytes, peak_megabytes, report
from socialtl.records import Notice, parse_record
from stream.kafka.documents import watch
from stream.kafka.publisher import Publisher
from tests.workers import environment


def takedown_seconds(deployment, entries):
    """Cancels an article of an early, a middle and a late day, one at a time. Gives the longest wait."""
    changes, waits = watch(deployment.config, ("entry",)), []
    while next(changes):
        pass
    with Publisher(deployment.config) as publisher:
        for entry in (entries[3], entries[len(entries) // 2], entries[-3]):
            started, gone = time.monotonic(), entry.sentences[0].article_id
            publisher.send([Notice(type="article", id=gone, status="canceled")])
            for change in changes:
                if change.key.endswith(str(entry.day)) and gone.encode() + b'"' not in orjson.dumps(change.document):
                    break
            waits.append(time.monotonic() - started)
    return max(waits)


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


def covid(data, folder):
    story = data / "comments/nyt_covid_2020"
    files = [story / "articles.jsonl.gz", "--comments", story / "comments.jsonl.gz", "--event", "covid"]
    report("build, COVID story", command_cost("build", *files, output=folder / "covid.jsonl"))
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
        started, changes = time.monotonic(), watch(deployment.config, ("entry",))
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
