"""What a worker keeps of records that it has no use for."""

import time

import orjson

from benchmarks.corpus import article_texts, story
from benchmarks.deploying import PATIENCE, deployed, ready_worker, send_raw
from benchmarks.measuring import megabytes, peak_megabytes, report
from socialtl.records import parse_record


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
