"""A closed day changes only for a cause that an editor would accept."""

import random
from dataclasses import replace
from datetime import date, timedelta
from itertools import product

import pytest

from socialtl.engine.engine import Engine
from socialtl.engine.event.sealer import Sealer
from socialtl.formats.write.timeline import gather
from socialtl.records import Kept
from tests.engine.newsroom import LATER, START, article, build, comment, decision, news, notice, opinion, texts

FIRE = "A fire destroyed three warehouses at Kelder harbour and forced the evacuation of the old town."
TITLE = "Fire destroys three warehouses at Kelder harbour"
CLOSURE = "The Port Authority closed the main shipping channel to all cargo vessels."


def story(seed, days=6):
    """Articles that often tell of earlier days, with comments that come up to two days late."""
    rng = random.Random(seed)
    times = sorted(rng.randrange(24 * days) for _ in range(3 * days))
    articles = [article(f"a{at}", f"{news(rng)} {news(rng)}", hours) for at, hours in enumerate(times)]
    answered = rng.choices(range(len(times)), k=40)
    late = (times[at] + rng.randrange(48) for at in answered)
    return [
        *articles,
        *(comment(f"c{n}", opinion(rng), next(late), article_id=f"a{at}") for n, at in enumerate(answered)),
    ]


def summaries(entries):
    return {entry.day: [one.text for one in entry.sentences] for entry in entries}


@pytest.mark.parametrize("seed", range(4))
def test_what_a_day_showed_at_its_close_stays_in_its_place(seed):
    engine, seen = Engine(), {}
    engine.add(story(seed))
    for day in range(1, 10):
        engine.advance(START + timedelta(day, seconds=-1))
        now = summaries(engine.entries())
        assert {day: now[day][: len(shown)] for day, shown in seen.items()} == seen
        seen = now
    assert len(seen) >= 5


def test_a_later_article_adds_only_what_the_day_lacked():
    again = "Fire destroyed three Kelder warehouses on Monday and forced the old town's evacuation."
    lacked = "Police arrested the owner of the Kelder warehouses on Monday on suspicion of arson."
    records = [article("a", FIRE), article("b", again, 30), article("c", lacked, 32)]
    assert summaries(build(records)) == {date(2024, 3, 11): [FIRE, lacked]}
    assert summaries(build(records, words=20)) == {date(2024, 3, 11): [FIRE]}


def is_like(pair):
    """A decision also covers near copies."""
    first, second = (set(text.split()) for text in pair)
    return len(first & second) >= 0.5 * len(first | second)


def shown(entries):
    return {entry.day: [one.text for one in entry.items] for entry in entries}


@pytest.mark.parametrize("seed", range(3))
def test_a_pin_or_veto_changes_only_the_days_that_show_its_target(seed):
    records, rng, engine = story(seed), random.Random(seed), Engine()
    engine.add(records)
    engine.advance(LATER)
    before, changed = engine.entries(), 0
    for step in range(12):
        record, kind = rng.choice(records[:18] * 4 + records), rng.choice(["sentence", "article"])
        covered = {record.text} if record.type == "comment" else set(record.text.replace(". ", ".\n").split("\n"))
        if record.type == "comment" or kind == "article":
            target = {record.type: record.id}
            covered |= {one.text for one in records if getattr(one, "article_id", None) == record.id}
        else:
            target = {"sentence": (text := min(covered))}
            covered = {text}
        time = START + timedelta(minutes=2 * step)
        engine.add([decision(rng.choice(["pin", "veto"]), event="fire", updated=time.isoformat(), **target)])
        engine.advance(LATER)
        old, new = shown(before), shown(engine.entries())
        moved = [day for day in old.keys() | new.keys() if old.get(day) != new.get(day)]
        assert all(any(map(is_like, product(covered, old.get(day, []) + new.get(day, [])))) for day in moved), target
        changed += bool(moved)
        engine.add([decision("clear", event="fire", updated=(time + timedelta(minutes=1)).isoformat(), **target)])
        engine.advance(LATER)
        assert engine.entries() == before
    assert changed


def test_a_veto_leaves_the_rest_of_its_day_in_order():
    inquiry = "Mayor Elena Ruiz ordered an independent inquiry into the failed sprinkler system."
    records = [article("a", f"{FIRE} {CLOSURE} {inquiry}")]
    assert texts(build(records)) == [FIRE, CLOSURE, inquiry]
    assert texts(build([*records, decision("veto", sentence=CLOSURE)])) == [FIRE, inquiry]


def running(records, sealed=False):
    engine = Engine()
    engine.add(records)
    engine.advance(LATER)
    for state in engine.states() if sealed else ():
        Sealer(state).seal(date(2024, 3, 11))
        engine.advance(LATER)
    return engine


@pytest.mark.parametrize("sealed", [False, True])
def test_a_repeat_stays_out_when_the_first_telling_gives_way_to_a_pin(sealed):
    long = f"{'The dockers and the harbour board, ' * 15}signed a deal."
    records = [article("a", FIRE), article("b", long), article("c", f"{CLOSURE} {FIRE}", 34)]
    engine = running([*records, decision("pin", article="b", event="fire")], sealed)
    assert list(summaries(engine.entries()).values()) == [[long], [CLOSURE]]


@pytest.mark.parametrize("sealed", [False, True])
@pytest.mark.parametrize(
    ("change", "headline"),
    [
        (notice("article", "b", "withheld"), None),
        (decision("erase", article="b"), None),
        (decision("veto", phrase="destroys"), None),
        (decision("veto", sentence=FIRE), None),
        (article("b", "It was a long night.", title="Fire guts Kelder harbour warehouses", version=2), "guts"),
        (decision("veto", sentence=CLOSURE), "destroys"),
    ],
)
def test_a_headline_follows_its_article_and_its_lead(sealed, change, headline):
    engine = running([article("a", f"{FIRE} {CLOSURE}"), article("b", "It was a long night.", title=TITLE)], sealed)
    assert engine.entries()[0].headline == TITLE
    engine.add([change])
    engine.advance(LATER)
    [entry], [state] = engine.entries(), engine.states()
    assert headline in entry.headline if headline else (entry.headline, entry.headline_article_id) == (None, None)
    assert getattr(change, "action", None) != "erase" or TITLE not in repr(list(state.seals))


def test_a_freeze_keeps_the_headline_and_an_older_freeze_gains_none():
    records = [article("a", FIRE, title=TITLE)]
    freeze = decision("freeze", event="fire", day="2024-03-11", keeps={})
    kept = Kept.of(build(records)[0])
    assert build([*records, replace(freeze, keeps=kept)]) == build(records)
    assert build([*records, replace(freeze, keeps=replace(kept, headline=None))])[0].headline is None


def test_catching_up_covers_the_quiet_end_of_a_story():
    rng = random.Random(0)
    busy = [article(f"a{at}", news(rng).replace(" on Monday", ""), 24 * (at % 9) + 9) for at in range(45)]
    towns = "Arden Bexley Corby Dunmow Elgin Frome Goole Hythe Ilkley".split()
    things = "pier mill bridge tunnel school depot market clinic museum".split()
    quiet = [article(town, f"{town} closed its {things[at]}.", 24 * (20 + at)) for at, town in enumerate(towns)]
    engine = running([*busy, *quiet])
    [timeline] = gather(engine.entries(), {}, engine.overviews())
    assert min(timeline.key_days) < date(2024, 3, 16) and max(timeline.key_days) > date(2024, 4, 3)
