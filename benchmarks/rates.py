"""How fast a worker takes records in, and how soon it scores them."""

import subprocess
import sys
import threading
import time
from datetime import timedelta
from statistics import median, quantiles

import orjson

from benchmarks.corpus import START, read, story, story_files
from benchmarks.deploying import deployed, seconds_into_tables, send_raw
from benchmarks.measuring import command_cost, report
from benchmarks.release import both, compare
from socialtl.records import Event
from stream.kafka.clients import open_consumer, whole_spans
from stream.kafka.publisher import Publisher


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
    """200 events, each seeded by one article, on an untagged feed. Stories of one kind reach each other's events."""
    general = [one for name in ("cnn", "xsum") for one in read(data / f"abstracts/{name}/pairs.jsonl.gz")]
    general = [one | {"published": START + timedelta(minutes=5 * n)} for n, one in enumerate(general)]
    shootings = read(data / "tracking/gun_violence/articles.jsonl.gz")[1_500:2_100]
    today, released = both(lambda: _follow_many(general, folder))
    compare("articles a second with 200 events, general news, into the tables", today[0], released[0], "")
    compare("  with every day computed", today[1], released[1], "")
    report("  shootings alone", "{:,.0f}; {:,.0f}".format(*_follow_many(shootings, folder)))


def _follow_many(feed, folder):
    with deployed(folder) as deployment:
        seeds = feed[:: len(feed) // 200][:200]
        deployment.send([Event(id=f"e{n}", seeds=(seed["text"],)) for n, seed in enumerate(seeds)])
        seconds_into_tables(deployment)[1].stop()
        send_raw(deployment, "article", feed)
        seconds, started = seconds_into_tables(deployment)[0], time.monotonic()
        deployment.run("status", "--wait", 590)
        return len(feed) / seconds, len(feed) / (seconds + time.monotonic() - started)


def latency(data, folder):
    """500 records a second for 40 seconds, while the days of a backlog are being closed."""
    articles, comments = story(data, articles=100, comments=20_000, days=2, name="live", seed=1)
    live = [one for n, article in enumerate(articles) for one in (article, *comments[n * 200 : n * 200 + 200])]
    sent, delays = {}, []
    with deployed(folder) as deployment, open_consumer(deployment.config) as scores:
        send_raw(deployment, "article", story(data, articles=6_000, comments=0, days=600)[0], 10)
        seconds_into_tables(deployment)
        scores.assign(list(whole_spans(scores, [deployment.config.output("scores")])))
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
