"""What is taken down stays down: slips, redeliveries, wire copies, clears and caches."""

import gc
from dataclasses import dataclass, fields, replace
from itertools import permutations

import orjson
import pytest

from socialtl import BadRecordError, Engine, parse_record
from socialtl.engine.policy.redaction import screen, texts_of
from socialtl.engine.policy.showable import Showable
from socialtl.engine.purge import purged
from socialtl.model_file import load_model
from socialtl.records import Entry, Notice, Position, Version, dump_record
from tests.engine.newsroom import LATER, START, article, at, build, comment, decision, event, notice, texts
from tests.formats.reading import faults

FIRE = "The fire at the ferry terminal injured 12 people, the Coast Guard said."
BRIBES = "Harbour master Tobias Wrenfield took bribes from the salvage firm for years."
MARKET = "The council voted to rebuild the fish market on Tern Island."
REMARK = "I cross from that ferry terminal every morning, and the fire doors have been chained shut for two years."
EDITED = "I cross from that ferry terminal every morning, and the fire crews deserve our thanks for their work."


def shown(*records):
    return sorted(texts(build(records)))


def after_a_purge(records):
    copies = [Version(record, Position(count).arrival()) for count, record in enumerate(records, 1)]
    return [parse_record(orjson.loads(dump_record(record))) for record in purged(copies)]


@pytest.mark.parametrize("slip", [{"comment_id": "c"}, {"comment": None}, {"reason": None}, {"Article": "a"}])
@pytest.mark.parametrize("action", ["erase", "veto", "freeze", "clear"])
def test_a_slip_does_not_make_the_whole_event_the_target(action, slip):
    with pytest.raises(BadRecordError, match=f"no target, and its field `{next(iter(slip))}`"):
        decision_of({"action": action, "event": "fire"} | slip)


@pytest.mark.parametrize("rest", ["comment_id\nerase,fire,c", "comment\nerase,fire,", "comment\nerase,fire,NULL"])
def test_nor_does_a_slip_in_a_table(rest):
    [(_, fault)] = faults(f"action,event,{rest}\n", kind="control")
    assert "no target" in fault


def decision_of(fields):
    return parse_record(fields, "control")


@pytest.mark.parametrize("extra", [{"ticket": 7}, {"phrase": None}, {"sentence": ""}, {"updated": "soon", "keeps": 1}])
def test_a_veto_with_a_target_applies_whatever_else_it_holds(extra):
    veto = decision_of({"action": "veto", "event": "fire", "comment": "c"} | extra)
    assert shown(article("a", FIRE), comment("c", REMARK, article_id="a"), veto) == [FIRE]


@pytest.mark.parametrize(
    ("fields", "kind"),
    [({"status": "canceled"}, "article"), ({"status": "Rejected"}, "comment"), ({"embargoed": at(99)}, "article")],
)
def test_a_takedown_with_no_type_on_the_control_topic_is_a_takedown(fields, kind):
    record = parse_record(
        {"id": "a", "title": "Fire"} | fields if "status" in fields else {"id": "a"} | fields, "control"
    )
    assert (type(record), record.type) == (Notice, kind)


@pytest.mark.parametrize("fields", [{"status": "killed"}, {"text": FIRE}, {"acton": "veto", "comment": "c"}])
def test_no_other_stray_record_there_becomes_an_event(fields):
    with pytest.raises(BadRecordError, match="not an event's definition"):
        parse_record({"id": "a"} | fields, "control")
    assert parse_record({"id": "a", "keywords": "fire"} | fields, "control").type == "event"


def test_a_record_that_could_be_a_takedown_or_a_definition_is_refused():
    with pytest.raises(BadRecordError, match="could be a takedown"):
        parse_record({"id": "a", "status": "canceled", "keywords": ["fire"]}, "control")


def test_a_ban_covers_a_copy_of_the_headline_and_of_text_that_came_only_with_the_kill():
    headline = "Harbour master took bribes from salvage firm"
    brief = article("brief", None, title=headline)
    assert shown(brief) == [headline]
    assert shown(article("a", FIRE, title=headline), brief, decision("veto", article="a")) == []
    assert shown(article("a", BRIBES, status="canceled"), article("copy", BRIBES), decision("veto", article="a")) == []


def test_a_redelivered_clear_does_not_end_a_later_veto():
    clear = decision("clear", article="a", updated=at(20))
    assert shown(article("a", FIRE), clear, decision("veto", article="a"), clear) == []


def test_a_new_tag_does_not_lift_the_rejection_of_a_comment_that_had_matched_nothing():
    remark = comment("c", REMARK, status="approved")
    story = [article("a", FIRE), remark, notice("comment", "c", "rejected"), replace(remark, events=("fire",))]
    assert shown(*story) == [FIRE]
    assert shown(*story, notice("comment", "c", "approved")) == [REMARK, FIRE]


@pytest.mark.parametrize("scope", ["fire", None])
@pytest.mark.parametrize("action", ["veto", "erase"])
@pytest.mark.parametrize("sequel", [notice("article", "a", "canceled"), article("a", FIRE, version=2)])
def test_the_ban_on_wire_copies_outlives_the_text(sequel, action, scope):
    others = [article("copy", BRIBES, source="Coast Wire"), article("b", MARKET)]
    for order in permutations([article("a", BRIBES, version=1), decision(action, article="a", event=scope), sequel]):
        assert shown(*others, *order) == [MARKET]
    assert shown(*after_a_purge([*others, *order])) == [MARKET]


def test_a_fingerprint_holds_none_of_the_words():
    lines = b"".join(map(dump_record, after_a_purge([article("a", BRIBES), decision("erase", article="a")])))
    assert b'"fingerprint"' in lines
    assert not any(word in lines.lower() for word in (b"wrenfield", b"bribe", b"salvag"))


@pytest.mark.parametrize("age", [{}, {"version": 2}])
def test_a_redelivery_lifts_no_removal(age):
    first, second = article("a", FIRE, status="usable", **age), article("a", MARKET, status="usable", **age)
    down = [first, second, notice("article", "a", "withheld", **age)]
    for again in (first, second, replace(second, events=("fire", "strike"))):
        assert shown(*down, again) == []
        assert shown(*after_a_purge([*down, again]), again) == []
    assert shown(*down, second, notice("article", "a", "usable", **age)) == [MARKET]
    assert shown(*down, article("a", BRIBES, status="usable", **age)) == [BRIBES]


def test_a_stale_copy_does_not_lift_the_undated_removal_of_a_newer_one():
    down = [article("a", BRIBES, updated=at(20)), notice("article", "a", "withheld")]
    stale = article("a", FIRE, status="usable", updated=at(15))
    assert shown(*down, stale) == shown(*down, stale, down[0]) == shown(*after_a_purge([*down, stale, down[0]])) == []
    assert shown(down[1], stale, down[0]) == [BRIBES]
    assert shown(*down, article("a", FIRE, status="usable", updated=at(21))) == [FIRE]


def test_new_votes_do_not_lift_a_rejection_and_an_approval_after_moderation_does():
    story, remark = article("a", FIRE), comment("c", REMARK, article_id="a", status="approved")
    assert shown(story, remark, notice("comment", "c", "rejected"), replace(remark, upvotes=9)) == [FIRE]
    assert shown(story, replace(remark, status="pending"), remark) == [REMARK, FIRE]


@pytest.mark.parametrize("status", ["pending", "rejected"])
@pytest.mark.parametrize("age", [{}, {"version": 2}])
def test_a_removal_reaches_a_copy_under_another_article_with_no_backfill(status, age):
    removed = comment("c", REMARK, article_id="elsewhere", status=status, **age)
    for copy, expected in (({}, [FIRE]), ({"status": "approved", "version": 3}, [REMARK, FIRE])):
        engine = Engine(reread=lambda window: ())
        engine.add([article("a", FIRE), article("elsewhere", MARKET, events=[]), removed])
        engine.add([comment("c", REMARK, article_id="a", **copy)])
        engine.advance(LATER)
        assert sorted(texts(engine.entries())) == expected


def test_a_clear_ends_only_the_decision_that_it_names_and_no_veto_of_all_events():
    story = [article("a", FIRE), comment("c", REMARK, article_id="a"), decision("pin", event="fire", comment="c")]
    everywhere, here = decision("veto", comment="c"), decision("veto", event="fire", comment="c")
    assert shown(*story, everywhere, decision("clear", event="fire", comment="c")) == [FIRE]
    assert shown(*story, here, decision("clear", event="fire", comment="c", ends="pin")) == [FIRE]
    assert shown(*story, here, decision("clear", event="fire", comment="c", ends="veto")) == [REMARK, FIRE]
    assert shown(*story, everywhere, decision("clear", comment="c")) == [REMARK, FIRE]


@pytest.mark.parametrize(("home", "expected"), [(None, [EDITED, FIRE]), ("elsewhere", [FIRE]), ("absent", [FIRE])])
def test_an_edit_applies_whatever_article_it_names(home, expected):
    copies = comment("c", REMARK, article_id="a", version=1), comment("c", EDITED, article_id=home, version=2)
    for order in permutations([article("a", FIRE), article("elsewhere", MARKET, events=[]), *copies]):
        assert shown(*order) == expected


def test_a_null_value_removes_only_what_came_with_its_id_as_the_key_until_a_later_copy():
    null = Notice(type="article", id="a", status="withheld", keyed=True)
    assert shown(article("a", FIRE), null) == [FIRE]
    assert shown(article("a", FIRE, keyed=True), null) == []
    assert shown(article("a", FIRE, keyed=True), article("a", MARKET), null) == []
    assert shown(article("a", FIRE, keyed=True), null, article("a", FIRE, keyed=True)) == [FIRE]


def test_a_field_that_is_added_to_an_entry_is_screened_with_no_further_code():
    @dataclass(frozen=True, slots=True, kw_only=True)
    class Wider(Entry):
        standfirst: str | None = None

    engine = Engine()
    engine.add([article("a", FIRE), decision("veto", phrase="Wrenfield")])
    engine.advance(LATER)
    [entry], [story] = engine.entries(), engine.states()
    wider = Wider(**{field.name: getattr(entry, field.name) for field in fields(entry)}, standfirst=BRIBES)
    assert BRIBES in texts_of(wider)
    assert screen(wider, story.policy) == replace(wider, standfirst=None)


def test_a_vetoed_name_leaves_the_events_title():
    engine = Engine()
    engine.add([event(title="The Wrenfield affair"), article("a", FIRE), decision("veto", phrase="Wrenfield")])
    engine.advance(LATER)
    assert engine.titles() == {"fire": "fire"} == {one.event: one.title for one in engine.overviews()}


def test_scores_and_seeds_obey_each_events_zone_and_any_events_veto():
    def showable(*records, hours=999):
        return Showable(records, START.replace(hour=hours) if hours < 24 else LATER, load_model(None))

    embargoed = [event(timezone="America/New_York"), article("a", FIRE, 1, embargoed="2024-03-11T09:00")]
    assert [len(showable(*embargoed, hours=hour).articles()) for hour in (12, 13)] == [0, 1]
    loose = [article("a", f"{FIRE} {BRIBES}", events=[]), article("b", MARKET, events=[])]
    for veto in (decision("veto", event="other", phrase="Wrenfield"), decision("veto", event="other", article="a")):
        assert [one.id for one in showable(*loose, veto).whole_articles()] == ["b"]
        assert showable(*loose, veto).allowed_seeds([BRIBES, MARKET]) == [MARKET]
    assert showable(*loose, notice("article", "b", "withheld")).allowed_seeds([BRIBES, MARKET]) == [BRIBES]
    assert showable(article("a", FIRE), decision("veto", event="fire")).articles() == []


def test_an_export_drops_the_seed_that_repeats_an_erased_article():
    records = after_a_purge([event(seeds=[BRIBES, MARKET]), article("a", BRIBES), decision("erase", article="a")])
    assert [one.seeds for one in records if one.type == "event"] == [(MARKET,)]


def holders_of(word):
    """The live objects that refer to a string with the word. Caches hide their keys in tuples and lists."""
    gc.collect()
    seen, found, pending = set(), [], gc.get_objects()
    while pending:
        holder = pending.pop()
        for one in gc.get_referents(holder):
            if isinstance(one, str) and word in one.lower() and one != word:
                found.append(repr(holder)[:200])
            elif isinstance(one, tuple | dict) and not gc.is_tracked(one) and id(one) not in seen:
                seen.add(id(one))
                pending.append(one)
    return found


@pytest.mark.parametrize("kind", ["comment", "article"])
def test_erased_text_leaves_the_engines_memory(kind):
    word = "".join(reversed("afrodnuq" if kind == "comment" else "abmolveq"))  # in no constant of this module
    engine, text = Engine(), f"Mayor {word.title()}son chained the fire doors at the ferry terminal shut."
    secret = article("x", text) if kind == "article" else comment("x", text, article_id="a", author=f"{word} Jr")
    engine.add([article("a", FIRE), secret, decision("pin", **{kind: "x"}), decision("veto", sentence=MARKET)])
    engine.advance(LATER)
    assert text in texts(engine.entries())
    del secret, text
    assert holders_of(word)
    engine.add([decision("erase", **{kind: "x"})])
    engine.advance(LATER)
    assert not holders_of(word)


@pytest.mark.parametrize("fault", [{"schema": 2}, {"day": "9999-12-31"}, {"event": "other"}])
def test_a_seal_that_could_not_be_published_or_read_back_is_refused(fault):
    entry = orjson.loads(orjson.dumps(build([article("a", FIRE)])[0]))
    seal = {"type": "seal", "event": "fire", "day": entry["day"], "updated": at(99), "entry": entry}
    assert texts(build([parse_record(seal)])) == [FIRE]
    with pytest.raises(BadRecordError):
        parse_record(seal | {"entry": entry | fault, "day": (entry | fault)["day"]})
