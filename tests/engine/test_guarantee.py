"""A timeline is a function of the records, the settings, the model and the clock."""

import os
import random
from dataclasses import replace
from datetime import timedelta

import pytest

from socialtl.engine.desk import approval
from socialtl.engine.engine import Engine
from socialtl.engine.purge import purged
from socialtl.records import Article, Comment, Entry, Event, Notice, Position, Version
from socialtl.records.items import FINAL
from tests.engine.newsroom import LATER, START, Feed, as_bytes, build, edit, event, news, texts
from tests.stream.stages import Stages, hurry

pytestmark = pytest.mark.usefixtures("lasting_caches")
SEEDS = range(int(os.environ.get("PROPERTY_RUNS", 6)))


def numbered(records):
    return [Version(record, Position(count).arrival()) for count, record in enumerate(records, 1)]


def batches(rng, things):
    while things:
        size = rng.randint(1, 12)
        yield things[:size]
        things = things[size:]


def test_the_feed_makes_timelines_worth_comparing():
    entries = [entry for seed in range(6) for entry in build(Feed(seed).records(90))]
    assert len(entries) > 15
    assert sum(len(entry.comments) for entry in entries) > 5


@pytest.mark.parametrize("seed", SEEDS)
def test_order_repeats_batches_and_clock_steps_leave_no_trace(seed):
    rng, records = random.Random(seed), Feed(seed).records(90)
    copies = numbered(records)
    copies += rng.sample(copies, 30)
    rng.shuffle(copies)
    end = rng.choice([LATER, START + timedelta(hours=rng.randrange(48, 120))])
    engine, now = Engine(), START
    for batch in batches(rng, copies):
        engine.add_versions(batch)
        if rng.random() < 0.6:
            now = min(now + timedelta(hours=rng.randrange(20)), end)
            engine.advance(now)
    engine.advance(end)
    assert as_bytes(engine.entries()) == as_bytes(build(records, end))


@pytest.mark.parametrize("seed", SEEDS)
def test_copies_that_say_which_is_newer_can_arrive_in_any_order_and_twice(seed):
    drawn = (one for one in Feed(seed).records(120) if isinstance(one, Article | Comment | Event) and one.updated)
    records = list({(one.type, one.id, one.updated): one for one in drawn}.values())
    shuffled = random.Random(seed).sample(records * 2, 2 * len(records))
    assert as_bytes(build(shuffled)) == as_bytes(build(records))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_subscriber_always_holds_a_fresh_build_and_never_sees_removed_text(seed):
    rng, feed = random.Random(seed), Feed(seed + 1000)
    engine, now, records, held = Engine(), START, [], {}
    for batch in batches(rng, feed.records(70)):
        records += batch
        engine.add(batch)
        now += timedelta(hours=rng.randrange(24))
        emitted = [change for change in engine.advance(now) if change.kind == "entry"]
        held |= {change.key: change.document for change in emitted}
        assert [held[key] for key in sorted(held) if held[key]] == build(records, now)
        gone = {(one.type, one.id) for one in records if isinstance(one, Notice) and one.status in FINAL}
        for entry in (change.document for change in emitted if isinstance(change.document, Entry)):
            assert not gone & {("article", one.article_id) for one in (*entry.sentences, *entry.comments)}
            assert not gone & {("comment", one.id) for one in entry.comments}


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_the_clock_can_go_back(seed):
    records, earlier = Feed(seed).records(60), START + timedelta(hours=60)
    engine = Engine()
    engine.add(records)
    engine.advance(LATER)
    engine.advance(earlier)
    assert engine.entries() == build(records, earlier)


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_purged_input_gives_the_same_timelines(seed):
    records = Feed(seed).records(120)
    assert texts(build(records))
    assert build(list(purged(numbered(records)))) == build(records)


def edited_feed(seed):
    """A feed in which editors act on what they see at the time."""
    feed, engine, records = Feed(seed), Engine(), []
    rng = feed.rng
    for _ in range(8):
        batch = [replace(one, review=one.id == "fire") if isinstance(one, Event) else one for one in feed.records(12)]
        batch += [approval(one) for one in engine.drafts() if rng.random() < 0.7]
        for entry in (one for one in (*engine.entries(), *engine.drafts()) if one.sentences and rng.random() < 0.4):
            one, day = rng.choice(entry.sentences), START.date() + timedelta(rng.randrange(6))
            changes = [
                {"part": "sentence", "id": one.id, "article": one.article_id, "day": rng.choice([day, day, None])},
                {"part": "headline", "day": day, "text": rng.choice([news(rng), None]), "article": one.article_id},
                {"part": "note", "day": day, "text": rng.choice([one.text, "We are checking this.", None])},
                {"part": "order", "day": entry.day, "sentences": [own.id for own in entry.sentences[::-1]]},
                {"part": "thread", "id": one.thread, **rng.choice([{"text": "Docks"}, {"hidden": True}])},
            ]
            batch.append(edit(event=entry.event, **rng.choice(changes), **feed.age()))
        records += batch if records else (batch := [event(review=True), *batch])
        engine.add(batch)
        engine.advance(LATER)
    return records, engine


@pytest.mark.parametrize("seed", SEEDS)
def test_edits_and_approvals_give_one_timeline_live_shuffled_purged_and_after_crashes(seed, monkeypatch):
    hurry(monkeypatch)
    rng, (records, live) = random.Random(seed), edited_feed(seed)
    assert live.entries() == build(records) == build(list(purged(numbered(records))))
    engine, stages = Engine(), Stages(rng)
    for batch in batches(rng, rng.sample(numbered(records) * 2, 2 * len(records))):
        engine.add_versions(batch)
        engine.advance(rng.choice([LATER, LATER, START + timedelta(2)]))
    engine.advance(LATER)
    assert (engine.entries(), engine.drafts()) == (live.entries(), live.drafts())
    for batch in batches(rng, records):
        stages.add(batch)
        stages.settle()
    assert stages.entries() == live.entries()
    assert [one.draft for one in stages.documents("notes") if one.draft] == live.drafts()
