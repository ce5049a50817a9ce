"""Published days stay put, and takedowns, corrections and decisions still reach them."""

import gc
import random
from dataclasses import replace
from datetime import timedelta

import pytest

from socialtl import analysis, lang
from socialtl.engine.engine import Engine
from socialtl.engine.explain import Question, explain_event
from socialtl.engine.purge import purged
from socialtl.engine.store.paging import DiskStore, PagedDict
from socialtl.records import Article, Comment, Version
from stream import shard
from tests.engine.newsroom import LATER, Feed, article, build, comment, decision, event, notice, opinion, texts
from tests.stream.stages import Stages, hurry

NEWS = [
    "A fire destroyed three warehouses at Kelder harbour and injured 12 people.",
    "The Port Authority closed the main shipping channel to all cargo vessels.",
    "Mayor Elena Ruiz ordered an independent inquiry into the failed sprinkler system.",
    "Thick smoke kept primary schools shut across the eastern districts of the city.",
    "Insurers expect claims from the fishing fleet to pass all earlier records.",
]
NEXT_DAY = "Divers found a second wreck beneath the ferry terminal."


@pytest.fixture(autouse=True)
def small_and_restless(monkeypatch):
    hurry(monkeypatch)


def story():
    rng = random.Random(1)
    remarks = [
        comment(f"c{n}", f"{NEWS[n % 3][:-1]}, you say. {opinion(rng)}", article_id=f"a{n % 3}", author=f"Reader {n}")
        for n in range(9)
    ]
    return [*(article(f"a{n}", text) for n, text in enumerate(NEWS)), article("next", NEXT_DAY, 34), *remarks]


class Sealed:
    """A story of two days, both sealed. The first has room for three of its five sentences."""

    def __init__(self, *before):
        self.stages, self.records = Stages(words=38, featured=2), []
        self.entries = self.after(*story(), *before)
        self.stages.now += timedelta(7)
        assert self.after() == self.entries
        self.first = self.entries[0]

    def after(self, *records):
        self.records += records
        self.stages.add(records)
        entries, seals = self.stages.settle(), self.stages.documents("seal")
        assert entries == build([*self.records, *seals], self.stages.now, **dict(self.stages.settings))
        return entries

    def left_out(self):
        return [text for text in NEWS if text not in texts(self.entries)]


def test_a_day_is_sealed_once_it_has_stood_so_an_archive_can_be_loaded_in_parts():
    stages, records = Stages(), story()
    stages.add([one for one in records if isinstance(one, Article)])
    stages.settle()
    stages.now += timedelta(days=6)
    stages.add([one for one in records if isinstance(one, Comment)])
    assert stages.settle() == build(records)
    sealed = []
    for _ in range(3):
        sealed.append([seal.day.day for seal in stages.documents("seal")])
        stages.now += timedelta(days=4)
        stages.settle()
    assert sealed == [[], [12], [11, 12]]


@pytest.mark.parametrize("seed", range(4))
def test_sealing_changes_no_entry_and_the_next_days_come_out_as_without_it(seed):
    stages, records = Stages(), Feed(seed + 4000).records(90)
    stages.add(records)
    before = stages.settle()
    stages.now += timedelta(8)
    stages.emitted.clear()
    assert stages.settle() == before
    assert not stages.emitted
    assert {(one.event, one.day) for one in before} <= {(one.event, one.day) for one in stages.documents("seal")}
    later = [replace(one, id=f"later{n}", published=LATER) for n, one in enumerate(records) if isinstance(one, Article)]
    stages.add(later)
    assert stages.settle() == build([*records, *later], stages.now)


def test_other_settings_apply_to_open_and_future_days_alone():
    stages = Stages()
    today = [
        article(
            "t0", "Bus drivers in Kelder voted to strike for a week over pay and the new winter timetable.", 24 * 60
        ),
        article(
            "t1", "The health board closed the maternity clinic in Kelder for a month after a burst pipe.", 24 * 60
        ),
    ]
    stages.add([*story(), *today])
    *closed, opened = stages.settle()
    stages.start(words=25, featured=1)
    *still_closed, reopened = stages.settle()
    assert still_closed == closed
    assert (opened.status, len(reopened.sentences)) == ("open", 1)
    assert len(opened.sentences) > 1


def test_a_release_that_splits_sentences_otherwise_strips_no_old_day(monkeypatch):
    stages = Stages()
    stages.add(story())
    before = stages.settle()
    monkeypatch.setattr(lang, "split_sentences", lambda paragraph: paragraph.split(" the "))
    monkeypatch.setattr(analysis, "_in_use", {})
    stages.start(words=100)
    stages.add([decision("veto", phrase="zeppelin")])
    assert stages.settle() == before


def test_late_news_votes_and_a_narrower_definition_leave_a_sealed_day_alone():
    sealed = Sealed()
    tanker = article("late", "A tanker exploded at the fuel depot and killed nine people, the Coast Guard said.")
    popular = comment("popular", opinion(random.Random(9)), article_id="a0", upvotes=9_000, editors_pick=True)
    assert sealed.after(tanker, popular, event(keywords=["zeppelin"])) == sealed.entries


def test_a_gap_is_filled_and_the_day_returns_when_the_takedown_is_lifted():
    sealed = Sealed()
    gone, *staying = sealed.first.sentences
    first, second = sealed.after(notice("article", gone.article_id, "withheld"))
    assert list(first.sentences[:-1]) == staying
    assert first.sentences[-1].text in sealed.left_out()
    assert second == sealed.entries[1]
    assert sealed.after(notice("article", gone.article_id, "usable")) == sealed.entries


def test_a_correction_takes_its_sentences_place_with_its_note():
    sealed = Sealed(decision("pin", article="a0"))
    right = NEWS[0].replace("12", "21")
    first = sealed.after(article("a0", right, version=2, correction="The number was wrong."))[0]
    assert texts([first]) == [right if text == NEWS[0] else text for text in texts([sealed.first])]
    assert first.sentences[0].correction == "The number was wrong."


def test_a_pin_takes_one_place_and_its_end_gives_it_back():
    sealed = Sealed()
    wanted = sealed.left_out()[0]
    remark = next(one for one in story() if isinstance(one, Comment) and one.text not in texts(sealed.entries))
    first = sealed.after(decision("pin", sentence=wanted), decision("pin", comment=remark.id))[0]
    assert {wanted, remark.text} == set(texts([first])) - set(texts([sealed.first]))
    assert len(first.items) == len(sealed.first.items)
    assert sealed.after(decision("clear", sentence=wanted), decision("clear", comment=remark.id)) == sealed.entries


@pytest.mark.parametrize(
    "target", [{"sentence": NEWS[0]}, {"article": "a0"}, {"phrase": "Kelder"}, {"day": "2024-03-11"}]
)
def test_what_was_vetoed_at_the_sealing_comes_back_with_the_clear(target):
    pin = decision("pin", article="a0")
    sealed = Sealed(pin, decision("veto", **target))
    assert NEWS[0] not in texts(sealed.entries)
    assert NEWS[0] in texts(sealed.after(decision("clear", ends="veto", **target)))


def test_a_pinned_comment_keeps_its_place_through_an_edit():
    remark = next(one for one in story() if isinstance(one, Comment) and one.text not in texts(Sealed().entries))
    edited = replace(remark, text="Well, I never.")
    assert edited.text in texts(Sealed(decision("pin", comment=remark.id)).after(edited))


def test_a_pin_that_ends_after_the_sealing_gives_up_its_place():
    wanted = Sealed().left_out()[0]
    sealed = Sealed(decision("pin", sentence=wanted))
    assert wanted in texts(sealed.entries)
    assert wanted not in texts(sealed.after(decision("clear", sentence=wanted)))


def test_a_filled_gap_is_sealed_in_its_turn():
    sealed = Sealed()
    amended = sealed.after(decision("veto", sentence=sealed.first.sentences[0].id))
    sealed.stages.start(words=10, featured=0)
    assert sealed.after() == amended


def test_erasure_reaches_seals_and_the_disk():
    sealed = Sealed()
    sentence, remark = sealed.first.sentences[0], sealed.first.comments[-1]
    sealed.after(decision("erase", author=remark.author), notice("article", sentence.article_id, "canceled"))
    [fire] = sealed.stages.shard._states
    on_disk = fire.store.control.disk.database.serialize()
    assert NEXT_DAY.encode() in sealed.stages.stored()
    for gone in (f'"{sentence.text}"', remark.text, remark.author):
        assert gone.encode() not in sealed.stages.stored() + on_disk


@pytest.mark.parametrize(
    ("ban", "gone"),
    [
        (decision("veto", phrase="Ruiz"), "Ruiz"),
        (decision("veto", article="original"), NEWS[1]),
        (event(archived=True, comments="picked"), "you say"),
    ],
)
def test_an_archived_event_obeys_the_same_policy(ban, gone):
    original = article("original", NEWS[1], 9, events=[])
    stages = Stages()
    stages.add([*story(), original, event(archived=True)])
    assert gone in repr(stages.settle())
    stages.start()
    stages.add([ban])
    assert stages.settle()
    assert gone not in repr(stages.entries())


def test_the_items_of_old_days_leave_memory_and_are_loaded_straight_to_disk():
    def in_memory():
        gc.collect()
        return sum(isinstance(one, Article | Comment) and one.id.startswith("old") for one in gc.get_objects())

    rng, stages = random.Random(5), Stages()
    for day in range(20):
        news = article(f"old{day}", f"Inspectors closed {day + 2} more berths at the harbour.", 24 * day + 10)
        stages.add(
            [news, *(comment(f"old{day}-{n}", opinion(rng), 24 * day + 12, article_id=news.id) for n in range(9))]
        )
    before = stages.settle()
    stages.log.clear()
    assert in_memory() >= 200
    stages.now += timedelta(8)
    stages.settle()
    assert in_memory() <= 35  # the last three days, which are the next one's context
    stages.start()
    assert in_memory() <= 35
    assert stages.settle() == before


def test_days_whose_items_are_gone_are_kept_and_still_obey_takedowns():
    stages = Stages()
    stages.add(story())
    before = stages.settle()
    stages.changelogs = {"routes": {}, "items": {}}
    stages.start()
    assert stages.settle() == before
    sentence, remark = before[0].sentences[-1], before[0].comments[0]
    stages.add([decision("veto", sentence=sentence.id), notice("comment", remark.id, "deleted")])
    assert set(texts(before)) - set(texts(stages.settle())) == {sentence.text, remark.text}


def test_picks_whose_records_are_gone_stay_and_other_comments_go_if_only_picks_are_wanted():
    for mode in ("picked", "auto"):
        stages = Stages()
        stages.add(
            [event(comments=mode), *(replace(one, editors_pick=True) if one.id == "c1" else one for one in story())]
        )
        before = stages.settle()
        stages.changelogs = {"routes": {}, "items": {}}
        stages.start(lacks_input=True)
        stages.add([event(comments=mode)])
        assert stages.settle() == before
        stages.add([event(comments="picked")])
        assert bool(stages.settle()[0].comments) == (mode == "picked")


def without_records(stages):
    stages.changelogs, stages.log = {"routes": {}, "items": {}}, []
    stages.start(lacks_input=True)
    return stages.settle()


@pytest.mark.parametrize("is_archived", [True, False])
def test_text_that_only_a_seal_can_give_back_outlasts_a_long_takedown(is_archived):
    stages = Stages()
    stages.add([*story(), event(archived=is_archived)])
    before = stages.settle()
    assert is_archived or without_records(stages) == before
    stages.add([notice("article", "a0", "withheld"), notice("article", "a1", embargoed=stages.now + timedelta(20))])
    for _ in range(2):
        assert {NEWS[0], NEWS[1]}.isdisjoint(texts(stages.settle()))
        stages.now += timedelta(9)
    stages.add([notice("article", "a0", "usable")])
    stages.settle()
    stages.now += timedelta(9)
    assert stages.settle() == before


def test_a_ban_finds_the_copies_of_an_article_that_only_a_seal_has():
    stages = Stages()
    stages.add(story())
    stages.settle()
    without_records(stages)
    stages.add([decision("erase", article="next"), article("copy", NEXT_DAY, 24 * 30)])
    assert NEXT_DAY not in texts(stages.settle())


def test_a_day_that_was_sealed_while_open_still_gains_news():
    stages = Stages()
    stages.add([article("morning", NEWS[0], 24 * 60)])
    stages.settle()
    without_records(stages)
    stages.add([article("later", NEWS[1], 24 * 60)])
    assert texts(stages.settle()) == NEWS[:2]


def test_a_redelivery_lifts_nothing_although_the_first_copy_expired_before_any_event_wanted_it():
    stages, wreck = Stages(), article("a", NEXT_DAY, events=[], status="usable")
    stages.add([wreck, notice("article", "a", "withheld")])
    stages.log.clear()
    stages.add([event(keywords=["wreck"]), wreck])
    assert stages.settle() == []
    stages.add([notice("article", "a", "usable")])
    assert texts(stages.settle()) == [NEXT_DAY]


def test_erasing_a_name_spares_the_sealed_comment_of_a_namesake():
    stages = Stages()
    records = [replace(one, author="Ada", author_id=one.id) if isinstance(one, Comment) else one for one in story()]
    stages.add(records)
    before = stages.settle()
    stages.start(words=100)
    records = [decision("erase", author="Ada"), *stages.documents("seal"), *records]
    assert build(records) == build(list(purged(Version(one, n) for n, one in enumerate(records)))) == before


def test_explain_tells_what_a_sealed_day_shows():
    sealed, engine = Sealed(), Engine()
    engine.add([*sealed.records, *sealed.stages.documents("seal")])
    engine.advance(LATER)
    for text, shown in ((sealed.first.sentences[0].text, True), (sealed.left_out()[0], False)):
        found = next(explain_event(engine.states()[0], Question(sentence=text), engine.settings, engine.model))
        assert (found.shown, found.reason) == (shown, "the day is sealed")


def test_a_seal_does_not_bring_back_text_whose_takedown_has_been_lost():
    sealed = Sealed()
    stages, without = sealed.stages, sealed.after(notice("article", sealed.first.sentences[0].article_id, "withheld"))
    stages.changelogs, stages.removals = {"routes": {}, "items": {}}, []
    stages.start(lacks_input=True)
    assert stages.settle() == without


def test_a_day_that_raises_is_tried_again_and_is_not_caught_up_until_then(monkeypatch):
    stages = Stages()
    monkeypatch.setattr(shard, "RETRY_SECONDS", 0)
    stages.add(story())
    stages.shard.release(10**9)
    with monkeypatch.context() as broken:
        broken.setattr("socialtl.engine.event.days.compose_day", lambda *arguments: 1 / 0)
        outcomes = [stages.shard.work(60, stages.count) for _ in range(3)]
    assert all(one.failures and one.failing and one.unsettled_from is not None for one in outcomes)
    assert stages.settle() == build(story())


@pytest.mark.parametrize("seed", range(3))
def test_a_paged_dictionary_behaves_as_a_dictionary(seed):
    rng, plain = random.Random(seed), {}
    paged = PagedDict(DiskStore(), str.encode, bytes.decode, lambda value: value[-1], most=8)
    for step in range(500):
        key = f"k{rng.randrange(30)}"
        match rng.choice(["set", "set", "delete", "page"]):
            case "set":
                paged[key] = plain[key] = f"v{step}"
            case "delete":
                assert paged.pop(key, None) == plain.pop(key, None)
            case "page":
                paged.page_out([key])
        assert (dict(paged), len(paged), sorted(paged.scan())) == (plain, len(plain), sorted(plain.values()))
        assert sorted(paged.tagged("3")) == sorted(one for one in plain.values() if one.endswith("3"))


def test_a_sealed_comment_that_the_gate_would_now_stop_stays_and_is_put_before_an_editor():
    text = "Mayor Ruiz handed the sprinkler contract to her own cousin, and this inquiry will bury that."
    doubtful = comment("doubtful", text, article_id="a2")
    stages, records = Stages(), [article("a2", NEWS[2])]
    stages.add([*records, replace(doubtful, editors_pick=True)])
    stages.settle()
    stages.now += timedelta(7)
    stages.settle()

    def shown_and_held(*more):
        engine = Engine()
        engine.add([*records, *stages.documents("seal"), *more])
        engine.advance(stages.now)
        return text in texts(engine.entries()), [one.reason for own in engine.held().values() for one in own]

    reason = "published, but would now be held for an editor: may accuse someone of wrongdoing"
    assert shown_and_held(doubtful) == shown_and_held() == (True, [reason])
    assert shown_and_held(doubtful, decision("pin", comment="doubtful")) == (True, [])
    assert shown_and_held(decision("pin", comment="doubtful")) == (True, [])
    assert shown_and_held(doubtful, decision("veto", comment="doubtful")) == (False, [])
