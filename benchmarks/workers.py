"""A worker on a real broker, which shares the machine's cores with it."""

import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median, quantiles
from tempfile import mkdtemp

import orjson

from benchmarks.corpus import START, UKRAINE, article_texts, read, story, story_files
from benchmarks.measuring import command_cost, megabytes, peak_megabytes, report
from socialtl.records import Event, Notice, parse_record
from stream.kafka.clients import open_admin, open_consumer
from stream.kafka.config import KafkaConfig
from stream.kafka.documents import watch
from stream.kafka.offsets import Barrier
from stream.kafka.publisher import Publisher
from stream.kafka.reading import partitions_of
from tests.broker import LocalBroker
from tests.stream.deployment import Deployment
from tests.workers import environment, eventually

PATIENCE = 1_800


@contextmanager
def deployed(folder):
    with (
        LocalBroker(Path(mkdtemp(dir=folder))) as broker,
        Deployment(KafkaConfig(broker=broker.address), folder) as one,
    ):
        yield one


def ready_worker(deployment, *options):
    worker = deployment.start(*options)
    worker.wait_until_it_says("caught up", deployment.config.partitions)
    return worker


def send_raw(deployment, kind, records, per_message=1):
    topic, partitions = deployment.config.input_topic(kind), deployment.config.partitions
    with Publisher(deployment.config) as publisher:
        for number, start in enumerate(range(0, len(records), per_message)):
            publisher.send_message(topic, number % partitions, orjson.dumps(records[start : start + per_message]))


def seconds_into_tables(deployment):
    """From when a new worker begins to read, until its backlog is in the tables."""
    worker = deployment.start()
    worker.wait_until_it_says('"running"')
    started = time.monotonic()
    with open_admin(deployment.config) as admin:
        barrier = Barrier(deployment.config, published=False)
        eventually(lambda: barrier.poll(admin), PATIENCE)
    return time.monotonic() - started, worker


def throughput(data, folder):
    size = {"articles": 300, "comments": 200_000, "days": 30}
    articles, comments = story(data, **size)
    built = command_cost("build", *story_files(data, folder, "throughput", **size), cores=1)
    for per_message in (1, 100):
        with deployed(folder) as deployment:
            send_raw(deployment, "article", articles)
            seconds_into_tables(deployment)[1].stop()
            send_raw(deployment, "comment", comments, per_message)
            if per_message == 1:
                topic = deployment.config.input_topic("comment")
                counting = [
                    sys.executable,
                    "-m",
                    "benchmarks.counting_agent",
                    deployment.config.broker,
                    topic,
                    str(len(comments)),
                ]
                name, baseline = "an agent that only counts", float(subprocess.check_output(counting))
            else:
                name, baseline = "build on one core", len(comments) / built.wall
            rate = len(comments) / seconds_into_tables(deployment)[0]
            report(
                f"comments a second into the tables, {per_message} a message",
                f"{rate:,.0f}: {rate / baseline:.0%} of {name} ({baseline:,.0f})",
            )


def many_events(data, folder):
    """200 events, each seeded by one article, on an untagged feed. Stories of one kind all reach each other's events."""
    general = [one for name in ("cnn", "xsum") for one in read(data / f"abstracts/{name}/pairs.jsonl.gz")]
    general = [one | {"published": START + timedelta(minutes=5 * n)} for n, one in enumerate(general)]
    shootings = read(data / "tracking/gun_violence/articles.jsonl.gz")[1_500:2_100]
    for name, feed in (("general news", general), ("shootings alone", shootings)):
        seeds = feed[:: len(feed) // 200][:200]
        with deployed(folder) as deployment:
            deployment.send([Event(id=f"e{n}", seeds=(seed["text"],)) for n, seed in enumerate(seeds)])
            seconds_into_tables(deployment)[1].stop()
            send_raw(deployment, "article", feed)
            seconds, _ = seconds_into_tables(deployment)
            started = time.monotonic()
            entries = deployment.settle(seconds=PATIENCE)
            published = len(feed) / (seconds + time.monotonic() - started)
            result = f"{len(feed) / seconds:,.0f} into the tables, {published:,.0f} with {len(entries):,} entries out"
            report(f"articles a second with 200 events, {name}", result)


def latency(data, folder):
    """500 records a second for 40 seconds, while the days of a backlog are being closed."""
    articles, comments = story(data, articles=100, comments=20_000, days=2, name="live", seed=1)
    live = [one for n, article in enumerate(articles) for one in (article, *comments[n * 200 : n * 200 + 200])]
    sent, delays = {}, []
    with deployed(folder) as deployment, open_consumer(deployment.config) as scores:
        send_raw(deployment, "article", story(data, articles=6_000, comments=0, days=600)[0], 10)
        seconds_into_tables(deployment)
        scores.assign(partitions_of(scores, [deployment.config.output("scores")]))
        scores.seek_to_end()
        scores.poll(200)
        sender = threading.Thread(target=_send_steadily, args=(deployment.config, live, sent))
        sender.start()
        while sender.is_alive() or sent:
            for message in (one for batch in scores.poll(50).values() for one in batch):
                ids = {score.get("id") or score["article_id"] for score in orjson.loads(message.value)}
                delays += [time.monotonic() - sent.pop(one) for one in ids if one in sent]
        closed = len(deployment.entries())
    result = (
        f"{quantiles(delays, n=100)[98] * 1000:.0f} ms (median {median(delays) * 1000:.0f} ms; {closed} days closed)"
    )
    report("score out after record in, 99th percentile at 500 a second", result)


def _send_steadily(config, records, sent):
    with Publisher(config) as publisher:
        started = time.monotonic()
        for number, record in enumerate(records):
            time.sleep(max(started + number / 500 - time.monotonic(), 0))
            sent[record["id"]] = time.monotonic()
            publisher.send_message(
                config.input_topic(record.get("type", "article")), number % config.partitions, orjson.dumps(record)
            )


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


def unmatched_feed(data, folder):
    """Growth between two equal lots, so that buffers and caches are already warm."""
    texts = [text[:300] for text in article_texts(data)[:1_000]]
    with deployed(folder) as deployment:
        deployment.run("follow", "other", "--keywords", "no-such-word")
        worker = ready_worker(deployment)
        for kind, count in (("article", 100_000), ("comment", 200_000)):
            sizes = []
            for lot in range(2):
                records = [
                    {
                        "id": f"{lot}-{n}",
                        "article_id": f"0-{n // 2}",
                        "published": "2024-03-13",
                        "text": texts[n % 1_000],
                    }
                    for n in range(count)
                ]
                for start in range(0, count, 10_000):
                    send_raw(deployment, kind, records[start : start + 10_000], 100)
                    deployment.settle(seconds=PATIENCE)
                sizes.append(megabytes(worker.process.pid))
            report(
                f"memory kept for each {kind} that matches no event",
                f"{(sizes[1] - sizes[0]) * 2**20 / count:.0f} bytes",
            )


def orphans(data, folder):
    """A million comments whose articles never come, mixed into a story."""
    articles, comments = story(data, articles=100, comments=5_000, days=10)
    with deployed(folder) as deployment:
        worker, started = ready_worker(deployment), time.monotonic()
        for lot, article in enumerate(articles):
            stray = {"published": "2024-03-13", "text": "Where is the article that I answer?"}
            send_raw(
                deployment,
                "comment",
                [stray | {"id": f"{lot}-{n}", "article_id": f"{lot}-{n // 10}"} for n in range(10_000)],
                500,
            )
            deployment.send([parse_record(one) for one in (*comments[lot * 50 : lot * 50 + 50], article)])
        deployment.assert_same_as_build(seconds=PATIENCE)
        letters = orjson.loads(deployment.run("status").stdout)["dead_letters"]
        cost = f"{time.monotonic() - started:.0f} s, {peak_megabytes(worker.process.pid):,.0f} MB"
        report("a million comments whose articles never come", f"{cost}, {letters:,} dead letters, entries as build's")
