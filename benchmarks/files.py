"""The commands and the library on files."""

import random
import subprocess
from datetime import timedelta
from functools import partial
from html import escape
from pathlib import Path
from statistics import mean

import orjson

from benchmarks.corpus import START, UKRAINE, story, story_files, write
from benchmarks.measuring import command_cost, cpu_time, report
from benchmarks.release import as_released, both, compare, compare_costs
from socialtl.engine.engine import Engine
from socialtl.formats.read.messages import decode_message
from socialtl.records import parse_record
from socialtl.records.times import parse_moment
from socialtl.text.caches import clear_caches
from tests.workers import COMMAND

_POST = '<article class="live-post"><time datetime="{}"></time><p>{}</p></article>'


def start_up(data, folder):
    def quickest(*arguments):
        return both(lambda: min(command_cost(*arguments).wall for _ in range(5)))

    compare("socialtl --help", *quickest("--help"), "s")
    ten = write(folder / "ten.jsonl", story(data, articles=10, comments=0, days=3)[0])
    compare("build, ten articles", *quickest("build", ten), "s")


def timeline17(data, folder):
    """Each event from its file to the last entry, start-up included."""
    events = sorted(data.glob("timelines/t17/*/articles.jsonl.gz"))
    for command in (["build"], ["recap", "--days", 20, "--sentences", 2]):
        costs = [both(partial(command_cost, *command, one)) for one in events]
        for unit, part in (("s", "wall"), ("s of CPU", "cpu")):
            means = (mean(getattr(one, part) for one in own) for own in zip(*costs, strict=True))
            compare(f"{command[0]}, a Timeline17 event, mean", *means, unit)


def large_story(data, folder):
    files = story_files(data, folder, "ukraine", **UKRAINE)
    one, two = (command_cost("build", *files, cores=n, output=folder / f"built-{n}.jsonl") for n in (1, 2))
    assert (folder / "built-1.jsonl").read_bytes() == (folder / "built-2.jsonl").read_bytes()
    with as_released():
        compare_costs("build, large story, two cores", two, command_cost("build", *files, cores=2))
    report("  on one core", f"{one}: {one.wall / two.wall:.2f} times as long")


def one_more(data, folder):
    for kind, articles, comments in (("comment", 100, 100_005), ("article", 1_005, 0)):
        records = [one for part in story(data, articles=articles, comments=comments, days=1) for one in part]
        files = write(folder / "day.jsonl", records[:-5]), write(folder / "more.jsonl", records[-5:])
        script = "-I", Path(__file__).with_name("one_more.py"), *files
        costs = both(lambda script=script: float(subprocess.check_output([COMMAND[0], *script])))
        compare(f"one more {kind} on a day of {(comments or articles) - 5:,}", *costs, "s of CPU")


def scaling(data, folder):
    usual = {"articles": 100, "comments": 10_000, "days": 10}
    events = [one for n in range(10) for part in story(data, **usual, name=f"e{n}", seed=n + 1) for one in part]
    inputs = {
        "comments": story_files(data, folder, "comments", **usual | {"comments": 100_000}),
        "days": story_files(data, folder, "days", **{name: 10 * size for name, size in usual.items()}),
        "events": [write(folder / "events.jsonl", events), "--keywords", "no-such-word"],
    }
    base = command_cost("build", *story_files(data, folder, "usual", **usual), cores=1)
    report("build, 100 articles and 10,000 comments over 10 days", base)
    for name, files in inputs.items():
        cost = command_cost("build", *files, cores=1)
        report(
            f"  ten times the {name}",
            f"{cost.cpu / base.cpu:.1f}x the time, {cost.megabytes / base.megabytes:.1f}x the memory",
        )


def other_commands(data, folder):
    files = story_files(data, folder, "days", articles=1_000, comments=100_000, days=100)
    for command in (["convert"], ["score"], ["track"], ["recap", "--days", 10], ["build", "--format", "html"]):
        report(f"{' '.join(map(str, command))}, 1,000 articles and 100,000 comments", command_cost(*command, *files))


def revisions(data, folder):
    """Late records come one at a time, for closed days, after the rest has been published."""
    articles, comments = story(data, articles=400, comments=20_000, days=20)
    rng, now, engine = random.Random(0), START + timedelta(30), Engine()
    late = {"article": rng.sample(articles, 20), "comment": rng.sample(comments, 100)}
    late_ids = {one["id"] for group in late.values() for one in group}
    engine.add(parse_record(one) for one in articles + comments if one["id"] not in late_ids)
    engine.advance(now)
    for kind, records in late.items():
        counts = []
        for record in records:
            engine.add([parse_record(record)])
            counts.append(sum(change.kind == "entry" for change in engine.advance(now)))
        report(f"entries revised for each late {kind}", f"{mean(counts):.2f} (most {max(counts)})")


def live_blog(data, folder):
    """A blog gains a post every ten minutes, and each copy holds all its posts or the latest twenty."""
    articles = story(data, articles=100, comments=0, days=3)[0]
    paragraphs = [line for one in articles for line in one["text"].splitlines() if len(line) > 100][:500]
    times = [(START + timedelta(minutes=10 * number)).isoformat() for number in range(500)]
    posts = [_POST.format(time, escape(text)) for time, text in zip(times, paragraphs, strict=True)]
    blog = {"id": "live", "published": times[0], "title": "Live", "events": ["story"]}
    for name, window in (("all its posts", 500), ("the latest 20", 20)):
        copies = [blog | {"updated": time, "html": "".join(posts[at::-1][:window])} for at, time in enumerate(times)]
        few, many = (command_cost("build", write(folder / "blog.jsonl", copies[:count])).cpu for count in (50, 500))
        report(f"build, 50 and 500 copies with {name}", f"{few:.1f} s, {many:.1f} s: {many / few:.1f}x")
        _, few, many = (cpu_time(partial(_follow, copies[:count])) for count in (1, 50, 500))  # the first loads
        report(
            "  each read from a message, and then its days computed", f"{few:.1f} s, {many:.1f} s: {many / few:.1f}x"
        )


def _follow(copies):
    clear_caches()
    engine = Engine()
    for copy in copies:
        engine.add(decode_message(orjson.dumps(copy), "article"))
        engine.advance(parse_moment(copy["updated"]))
