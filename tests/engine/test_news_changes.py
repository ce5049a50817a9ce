"""Corrections, removals, embargoes and the join, each with the right result in either order."""

import random
from datetime import datetime
from itertools import permutations

import orjson
import pytest

from socialtl import analysis
from socialtl.engine.engine import Engine
from socialtl.scoring import arrival
from tests.engine.newsroom import LATER, PLACES, article, at, build, comment, decision, event, notice, opinion, texts

OLD = "The fire at the ferry terminal injured 12 people, the Coast Guard said."
NEW = "The fire at the ferry terminal injured 21 people, the Coast Guard said."
OTHER = "The council voted to rebuild the fish market on Tern Island."
REMARK = "I cross from that ferry terminal every morning, and the fire doors have been chained shut for two years."


def in_every_order(*records, **options):
    results = {tuple(texts(build(order, **options))) for order in permutations(records)}
    assert len(results) == 1
    return list(results.pop())


@pytest.mark.parametrize("newer", [{"version": 10}, {"updated": at(11)}])
def test_a_correction_replaces_the_old_text(newer):
    assert in_every_order(article("a", OLD, version=9), article("a", NEW, **newer)) == [NEW]


def test_of_copies_that_do_not_say_which_is_newer_the_later_wins():
    assert texts(build([article("a", OLD), article("a", NEW)])) == [NEW]
    assert texts(build([article("a", OLD)] * 6)) == [OLD]


@pytest.mark.parametrize("status", ["withheld", "canceled"])
def test_an_article_comes_down_with_its_comments(status):
    remark = comment("c", REMARK, article_id="a", events=["fire"])
    assert in_every_order(article("a", OLD), article("b", OTHER), remark) == [OLD, OTHER, REMARK]
    assert in_every_order(article("a", OLD), article("b", OTHER), remark, notice("article", "a", status)) == [OTHER]


def test_a_bare_removal_holds_until_a_later_copy_says_usable():
    held = [article("a", OLD, status="usable"), notice("article", "a", "withheld")]
    assert build([*held, article("a", NEW, version=5)]) == []
    assert texts(build([*held, article("a", NEW, status="usable")])) == [NEW]
    assert texts(build([*held, notice("article", "a", "usable")])) == [OLD]
    assert build([notice("article", "a", "canceled"), article("a", NEW, status="usable", version=5)]) == []


def test_a_kill_that_gives_only_its_version_beats_an_older_copy_with_a_time():
    assert (
        in_every_order(article("a", OLD, version=1, updated=at(10)), notice("article", "a", "withheld", version=2))
        == []
    )
    assert in_every_order(article("a", NEW, version=3), notice("article", "a", "withheld", version=2)) == [NEW]


@pytest.mark.parametrize(
    "records", [[article("a", OLD, embargoed=at(30))], [article("a", OLD), notice("article", "a", embargoed=at(30))]]
)
def test_an_embargo_holds_and_then_lifts_by_the_clock_alone(records):
    engine = Engine()
    engine.add(records)
    assert engine.advance(datetime.fromisoformat(at(29.9))) == []
    engine.advance(datetime.fromisoformat(at(30)))
    assert texts(engine.entries()) == [OLD]


def test_today_is_open_until_the_boundary_in_the_events_zone_despite_a_wrong_future_date():
    records = [event(timezone="America/New_York"), article("a", OLD), article("typo", OTHER, 24 * 3_650)]
    statuses = [[entry.status for entry in build(records, datetime.fromisoformat(at(hour)))] for hour in (27.9, 28)]
    assert statuses == [["open"], ["closed"]]


def test_a_sentence_goes_to_the_day_of_its_news_while_that_day_is_unsettled():
    late = article("a", "The harbour crane collapsed on March 11.", 24 * 3)
    assert [str(entry.day) for entry in build([late])] == ["2024-03-11"]
    assert build([late], settle_days=2) == []


def test_a_comment_counts_for_its_articles_day_until_that_settles():
    for days, expected in ((7, [OLD, REMARK]), (8, [OLD])):
        assert in_every_order(article("a", OLD), comment("c", REMARK, 24 * days + 1, article_id="a")) == expected


def test_moderation_moves_the_next_comment_up_and_votes_reorder():
    rng = random.Random(4)
    remarks = [comment(f"c{n}", opinion(rng), article_id="a", upvotes=1) for n in range(6)]
    story = [article("a", f"{OLD} Crews checked the {', '.join(PLACES)}."), *remarks]
    [first] = build(story, featured=1)[0].comments
    [second] = build([notice("comment", first.id, "rejected"), *story], featured=1)[0].comments
    assert second.id != first.id
    popular = comment(second.id, second.text, article_id="a", upvotes=5_000)
    assert build([*story, popular], featured=1)[0].comments[0].id == second.id


def test_a_late_comment_leaves_other_days_untouched():
    engine = Engine()
    engine.add([article("a", OLD), article("b", OTHER, 40)])
    engine.advance(LATER)
    engine.add([comment("c", REMARK, 50, article_id="a")])
    assert [change.key for change in engine.advance(LATER) if change.kind == "entry"] == ["fire/2024-03-11"]


def test_tags_accumulate_over_copies():
    remark = comment("c", REMARK, article_id="a")
    assert in_every_order(article("a", OLD, version=1), article("a", NEW, version=2, events=[]), remark) == [
        NEW,
        REMARK,
    ]


def test_an_edit_that_drops_the_keyword_takes_the_item_out():
    story = event(keywords=["FERRY terminal"])
    assert (
        in_every_order(story, article("a", OLD, events=[], version=1), article("a", OTHER, events=[], version=2)) == []
    )
    edits = comment("c", REMARK, version=1), comment("c", "I take it all back, as the doors were open.", version=2)
    assert in_every_order(story, article("a", OLD), edits[0]) == [OLD, REMARK]
    assert in_every_order(story, article("a", OLD), *edits) == [OLD]


@pytest.mark.parametrize(
    ("keyword", "matches"), [("ferry", True), ("err", False), ("coast  GUARD", True), ("guard coast", False)]
)
def test_keywords_are_whole_words_in_any_case(keyword, matches):
    assert bool(build([event(keywords=[keyword]), article("a", OLD, events=[])])) == matches


def test_a_pin_brings_an_article_into_an_event_and_a_removal_beats_it():
    pinned = article("a", OLD, events=[]), decision("pin", event="fire", article="a")
    assert in_every_order(*pinned) == [OLD]
    assert in_every_order(*pinned, decision("veto", article="a")) == []


def test_a_veto_can_be_cleared_and_an_erasure_cannot():
    story, clear = [article("a", OLD), comment("c", REMARK, article_id="a")], decision("clear", comment="c")
    assert texts(build([*story, decision("veto", comment="c"), clear])) == [OLD, REMARK]
    assert texts(build([*story, decision("erase", comment="c"), clear])) == [OLD]


def test_erasing_an_author_does_not_bring_back_an_older_copy_under_another_name():
    copies = (comment("c", REMARK, article_id="a", author=name, version=n) for n, name in enumerate(["Bo", "Bo Li"]))
    assert in_every_order(article("a", OLD), *copies, decision("erase", author="Bo Li")) == [OLD]


def test_an_item_whose_analysis_raises_is_set_aside_alone(monkeypatch):
    def failing_on_poison(analyse):
        def guarded(subject, *rest):
            if "poison" in repr(subject):
                raise ZeroDivisionError
            return analyse(subject, *rest)

        return guarded

    for module, name in ((analysis, "analyse_article"), (arrival, "analyse_comments")):
        monkeypatch.setattr(module, name, failing_on_poison(getattr(module, name)))
    remarks = [comment("c", REMARK, article_id="a"), comment("poison", opinion(random.Random(1)), article_id="a")]
    assert texts(build([article("a", OLD), article("poison", OTHER), *remarks])) == [OLD, REMARK]
    assert "ZeroDivisionError" in arrival.score_sentences(article("poison", OTHER), Engine().model).reason


@pytest.mark.parametrize("scope", ["fire", None])
def test_a_veto_of_an_article_outside_the_event_does_not_depend_on_earlier_definitions(scope):
    story = [article("original", OLD, events=[], title="Zeppelin"), article("copy", OLD), article("b", OTHER, 40)]
    veto = decision("veto", article="original", event=scope)
    engine = Engine()
    for records in ([event(keywords=["zeppelin"])], story, [event(), veto]):
        engine.add(records)
        engine.advance(LATER)
    assert texts(engine.entries()) == texts(build([*story, veto])) == [OTHER]


def test_no_document_outgrows_a_kafka_message():
    giants = [
        article(f"g{n}", f"The {word} " + f"{word}s burned and " * 30_000 + "sank.")
        for n, word in enumerate(["dock", "pier"])
    ]
    essays = [comment(f"c{n}", REMARK + chr(0x1F600 + n) * 49_000, article_id="a") for n in range(8)]
    pins = [decision("pin", comment=essay.id) for essay in essays]
    engine = Engine()
    engine.add([article("a", OLD), *giants, *essays, *pins])
    assert max(len(orjson.dumps(change.document)) for change in engine.advance(LATER)) < 1_000_000
    assert OLD in texts(engine.entries())
