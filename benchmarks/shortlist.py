"""What the shortlist costs in the objective and saves in time, and how long the busiest day takes to close."""

import time
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice
from statistics import mean, median

from socialtl.analysis import analyse_article
from socialtl.engine.engine import Engine
from socialtl.lang.en.syntax import parsing
from socialtl.model_file import load_model
from socialtl.records import Article, Comment, Event
from socialtl.scoring.comments.scorer import analyse_comments
from socialtl.settings import Settings
from socialtl.text import encoder
from socialtl.timeline.choice import choose
from socialtl.timeline.compose import compose_day
from socialtl.timeline.day import DayPool, Memory
from socialtl.timeline.prepare import prepare_day
from stream.cli.inputs import Inputs

STORIES = ("comments/nyt_covid_2020", "timelines/t17/bpoil", "timelines/t17/syria")
BUSY_ARTICLES, BUSY_COMMENTS = 300, 30_000
SAMPLED_DAYS = 20
MODEL = load_model(None)


def records_of(folder):
    comments = list(folder.glob("comments.jsonl*"))
    return Inputs(files=list(folder.glob("articles.jsonl*")), comments=comments, event="story").records()


def close(pool, memory, settings):
    """The prepared day, its entry and the CPU seconds, with no parse or vector remembered."""
    parsing._parse.cache_clear()
    encoder._encode.cache_clear()
    start = time.process_time()
    prepared = prepare_day(pool, settings, MODEL)
    entry = compose_day(prepared, memory, settings, MODEL).entry
    return prepared, entry, time.process_time() - start


def compare(pool, memory, settings):
    """Both entries are valued by the objective that has every item parsed."""
    everything = settings.model_copy(update={"shortlist": 0})
    _, entry, quick = close(pool, memory, settings)
    prepared, _, slow = close(pool, memory, everything)
    best = choose(prepared, memory, everything, MODEL)
    rows = {one.shown.id: row for row, one in enumerate(prepared.sentences)}
    columns = {one.shown.id: column for column, one in enumerate(best.options.comments)}
    # What the full run dropped as a near-duplicate counts for nothing.
    sentences = [rows[one.id] for one in entry.sentences if one.id in rows]
    comments = [columns[one.id] for one in entry.comments if one.id in columns]
    return best.problem.objective.value(sentences, comments) / (best.choice.value or 1), quick, slow


def report_story(folder, settings, days):
    engine = Engine(settings, MODEL)
    engine.add(records_of(folder))
    engine.advance(datetime.now(UTC))
    (story,), entries = engine.states(), engine.entries()
    sample = [entry.day for entry in entries[:: max(len(entries) // days, 1)]][:days]
    results = [compare(story.pool(day), story.days.fold.before(day), settings) for day in sample]
    shares, quick, slow = zip(*results, strict=True)
    print(
        f"{folder.name}, {len(sample)} days: objective {mean(shares):.2%} (worst {min(shares):.1%}), "
        f"median day {median(quick) * 1000:.0f} ms, {sum(slow) / sum(quick):.1f}x faster than parsing everything"
    )


def report_busy_day(data, settings):
    """Real articles and comments, all moved to one day."""
    day = datetime(2020, 3, 11).date()
    articles = (one for one in records_of(data / STORIES[1]) if isinstance(one, Article))
    comments = (one for one in records_of(data / STORIES[0]) if isinstance(one, Comment))
    analysed = [analyse_article(replace(one, published=day), day) for one in islice(articles, BUSY_ARTICLES)]
    attached = [
        replace(one, article_id=analysed[place % len(analysed)].article.id)
        for place, one in enumerate(islice(comments, BUSY_COMMENTS))
    ]
    pool = DayPool(Event(id="busy"), day, tuple(analysed), tuple(analyse_comments(attached, MODEL)))
    seconds = median(close(pool, Memory(), settings)[2] for _ in range(3))
    print(f"a day of {len(analysed)} articles and {len(attached):,} comments: {seconds:.2f} s")


def shortlist(data, folder):
    for story in STORIES:
        report_story(data / story, Settings(), SAMPLED_DAYS)
    report_busy_day(data, Settings())
