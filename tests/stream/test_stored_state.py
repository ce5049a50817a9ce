"""The worker's stages, stopped at any write and restored from their tables, still reach what `build` does."""

import os
import random
from dataclasses import replace

import pytest

from socialtl.errors import SocialtlError
from stream.tables import Table
from tests.engine.newsroom import Feed, article, build, comment, decision, event, news, notice, opinion, texts
from tests.stream.stages import Stages, hurry

SEEDS = range(int(os.environ.get("PROPERTY_RUNS", 10)))


@pytest.fixture(autouse=True)
def small_and_restless(monkeypatch):
    hurry(monkeypatch)


@pytest.mark.parametrize("seed", SEEDS)
def test_crashes_between_any_two_writes_leave_no_trace(seed):
    rng, records = random.Random(seed), Feed(seed + 2000).records(100)
    stages = Stages(rng)
    for start in range(0, len(records), 5):
        stages.add(records[start : start + 5])
        if rng.random() < 0.5:
            stages.surviving(stages.backfill)
        stages.surviving(lambda: stages.work(rng.choice([0, 0.002, 1])))
    assert stages.settle() == build(records)


@pytest.mark.parametrize("seed", SEEDS)
def test_removed_text_goes_before_any_day_is_computed_and_never_returns(seed):
    rng, feed, stages = random.Random(seed), Feed(seed + 3000), Stages()
    stages.add([*(feed.article() for _ in range(14)), *(feed.comment() for _ in range(30)), event(keywords=["the"])])
    shown = [one for entry in stages.settle() for one in (*entry.sentences, *entry.comments)]
    target = rng.choice(shown)
    is_comment = hasattr(target, "sentence_id")
    by_comment = [notice("comment", target.id, "rejected"), decision("veto", comment=target.id)]
    by_sentence = [notice("article", target.article_id or "a", "withheld"), decision("veto", sentence=target.id)]
    stages.emitted.clear()
    stages.add([rng.choice(by_comment if is_comment else by_sentence)])
    at_once = stages.entries()
    stages.settle()
    for entry in [*at_once, *stages.emitted]:
        assert target.id not in [one.id for one in (*entry.sentences, *entry.comments)]


def story(rng):
    articles = [article(f"a{n}", f"{news(rng)} {news(rng)}", 10 + 24 * (n % 2)) for n in range(8)]
    comments = [comment(f"c{n}", opinion(rng), 40, article_id=f"a{n % 2}", author=f"Reader {n}") for n in range(30)]
    return articles + comments


def test_erasure_reaches_the_tables_and_comments_that_wait_or_come_later():
    stages, rng = Stages(), random.Random(1)
    secret = {"author": "Wilhelmina Quirke", "text": "Zebras crossed the harbour road."}
    stages.add([*story(rng), comment("x1", article_id="a0", **secret), comment("x2", article_id="never", **secret)])
    assert stages.stored().count(b"Zebras") == 2
    stages.add([decision("erase", author="Wilhelmina Quirke")])
    stages.add([comment("x3", article_id="a1", **secret), comment("x4", article_id="nor", **secret)])
    assert b"Zebras" not in stages.stored()
    assert b"Quirke" not in stages.stored()


def test_an_archived_event_keeps_its_timeline_and_still_takes_text_down():
    stages, records = Stages(), story(random.Random(2))
    stages.add(records)
    before = stages.settle()
    stages.add([event(archived=True)])
    stages.settle()
    stages.start()
    late = article("late", "Divers found a second wreck beneath the ferry terminal.", 80)
    stages.add([late])
    assert stages.settle() == before
    assert b"second wreck" not in stages.stored()
    featured = next(one for entry in before for one in entry.comments)
    erasure = decision("erase", author=featured.author)
    stages.add([erasure])
    assert featured.text not in texts(stages.settle())
    stages.add([event(archived=False)])
    assert stages.settle() == build([*records, late, erasure, *stages.documents("seal")])
    assert late.text in texts(stages.entries())
    assert len(texts(stages.entries())) == len(texts(before)) + 1


def test_after_a_take_over_news_is_published_before_the_old_days_are_checked_and_needs_no_revision():
    rng, stages = random.Random(3), Stages()
    records = [article(f"a{n}", f"{news(rng)} {news(rng)}", 10 + 8 * n) for n in range(30)]
    stages.add(records)
    stages.settle()
    stages.start()
    stages.emitted.clear()
    latest = article("latest", "The Coast Guard found a second wreck beneath the ferry terminal.", 24 * 11)
    stages.add([latest])
    computed = 0
    while not stages.emitted:
        computed += len(stages.work(1e-4).day_seconds)
    assert computed < 6
    assert stages.settle() == build([*records, latest])
    assert len(stages.emitted) == 1


def test_a_pinned_comment_stays_up_while_the_days_last_sentence_comes_down():
    stages, remark = Stages(), comment("c", opinion(random.Random(1)), events=["fire"])
    stages.add([article("a", "Zebras crossed the harbour road."), remark, decision("pin", comment="c")])
    stages.settle()
    stages.add([notice("article", "a", "canceled")])
    assert texts(stages.entries()) == texts(stages.settle()) == [remark.text]


def test_tables_from_a_later_format_are_refused():
    with pytest.raises(SocialtlError, match="format 2"):
        Table(0, [(b"2/0/notices/0", b"")])


def test_new_workers_take_published_text_down_before_they_have_caught_up():
    stages = Stages()
    stages.add(story(random.Random(2)))
    gone = stages.settle()[0].sentences[0]
    stages.changelogs = {"routes": {}, "items": {}}
    stages.start()
    stages.add([notice("article", gone.article_id, "canceled")])
    assert texts(stages.entries())
    assert gone.text not in texts(stages.entries())


def test_a_copy_that_a_crash_left_behind_is_dropped_at_the_take_over():
    stages = Stages()
    stages.add([article("a", "Zebras crossed the harbour road.", 40, version=1)])
    before = dict(stages.changelogs["items"])
    stages.add([article("a", "Horses crossed the harbour road.", 10, version=2)])
    stages.changelogs["items"] |= before
    stages.start()
    assert b"Zebras" not in stages.stored()
    assert b"Horses" in stages.stored()


def test_a_backfill_carries_no_erased_text():
    stages, carried = Stages(), []
    stages.add([article("a", "Zebras crossed the harbour road.", events=[]), article("b", "Zebras fled.", events=[])])
    stages.add([decision("erase", article="a"), event(keywords=["zebras"])])
    stages.deliver = lambda deliveries: carried.extend(copy.record.id for copy in deliveries["fire"])
    stages.backfill()
    assert carried == ["b"]


@pytest.mark.parametrize("is_repeat", [True, False])
def test_an_approval_waits_until_the_routers_know_whether_it_repeats_a_rejected_comment(is_repeat):
    stages, rng = Stages(), random.Random(1)
    rejected = comment("c", opinion(rng), article_id="elsewhere", status="approved", editors_pick=True)
    records = [article("a", news(rng)), rejected, notice("comment", "c", "rejected")]
    stages.add(records)
    stages.settle()
    again = replace(rejected, article_id="a", text=rejected.text if is_repeat else opinion(rng))
    stages.add([again])
    before_the_backfill = stages.write(stages.shard.work(60, stages.count))
    assert again.text not in texts(stages.emitted)
    assert before_the_backfill.hold is not None and before_the_backfill.unsettled_from is not None
    assert stages.settle() == build([*records, again])
    assert (again.text in texts(stages.emitted)) != is_repeat


def test_a_new_events_title_is_published_before_its_first_day():
    stages = Stages()
    stages.add([event(title="Harbour fire"), article("a", "Divers found a second wreck beneath the ferry terminal.")])
    first, *rest = stages.work(60).changes
    assert (first.kind, first.document.title) == ("overview", "Harbour fire") and "entry" in [one.kind for one in rest]
