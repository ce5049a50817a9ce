"""The commands and the library on files."""

import random
from datetime import timedelta
from statistics import mean

import orjson

from benchmarks.corpus import START, UKRAINE, story, story_files, write
from benchmarks.measuring import command_cost, cpu_time, report
from socialtl.engine.engine import Engine
from socialtl.lang.en.splitting import split_sentences
from socialtl.model_file import load_model
from socialtl.records import parse_record
from socialtl.settings import Settings

_PARSED_SAMPLE = 400


def start_up(data, folder):
    report("socialtl --help", min((command_cost("--help") for _ in range(5)), key=lambda cost: cost.wall))
    ten = write(folder / "ten.jsonl", story(data, articles=10, comments=0, days=3)[0])
    report("build, ten articles", min((command_cost("build", ten) for _ in range(3)), key=lambda cost: cost.wall))


def large_story(data, folder):
    files = story_files(data, folder, "ukraine", **UKRAINE)
    one, two = (command_cost("build", *files, cores=n, output=folder / f"built-{n}.jsonl") for n in (1, 2))
    assert (folder / "built-1.jsonl").read_bytes() == (folder / "built-2.jsonl").read_bytes()
    report("build, large story, one core", one)
    report("build, large story, two cores", f"{two}: {one.wall / two.wall:.2f}x")
    everything = _parsing_everything(files[0], files[2])
    report(
        "parsing every sentence and comment, from a sample", f"{everything:,.0f} s: {everything / one.cpu:.0f}x build"
    )


def _parsing_everything(articles, comments):
    texts = [[orjson.loads(line)["text"] for line in path.open("rb")] for path in (articles, comments)]
    sentences = [sentence for text in texts[0] for line in text.splitlines() for sentence in split_sentences(line)]
    parser, seconds = load_model().parser(Settings()), 0
    parser.load()
    for kind in (sentences, texts[1]):
        sample = random.Random(0).sample(kind, _PARSED_SAMPLE)
        seconds += cpu_time(lambda: [parser.parse(text) for text in sample]) * len(kind) / len(sample)  # noqa: B023
    return seconds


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
