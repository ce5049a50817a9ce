"""Labels of threads and subjects come from text that may be shown, on sealed days too, and ids outlast takedowns."""

from datetime import date

import pytest

from socialtl.engine.engine import Engine
from socialtl.engine.event.sealer import Sealer
from socialtl.records import Decision, Kept, dump_record
from tests.engine.newsroom import LATER, article, as_bytes, build, decision, notice

INQUIRY = "Mayor Elena Ruiz ordered an independent inquiry into the failed sprinkler system."
TITLE = "Mayor orders inquiry into harbour fire"
RECORDS = [
    article("a", INQUIRY, title=TITLE),
    article("b", "Ms Ruiz resigned on Friday after a vote of no confidence.", 24 * 4),
    article("c", "Police arrested Ms Ruiz on suspicion of taking bribes.", 24 * 20),
]
REMOVALS = [
    notice("article", "a", "withheld"),
    notice("article", "a", "canceled"),
    decision("erase", article="a"),
    decision("veto", article="a"),
    decision("veto", sentence=INQUIRY),
    decision("veto", phrase="Elena"),
    article("a", INQUIRY.replace("Elena", "Helen"), title=TITLE, version=2),
]


def running(sealed):
    engine = Engine()
    engine.add(RECORDS)
    engine.advance(LATER)
    for day in (one.day for one in engine.entries() if sealed):
        Sealer(engine.states()[0]).seal(day)
    engine.advance(LATER)
    return engine


def test_a_full_name_is_handed_on_and_never_back():
    threads = [entry.threads[0] for entry in build([article("z", "Ms Ruiz opened a new ferry port.", -30), *RECORDS])]
    assert [one.label for one in threads] == ["Ruiz", "Elena Ruiz", "Elena Ruiz", "Elena Ruiz"]
    assert {(one.id, one.since) for one in threads} == {(threads[0].id, date(2024, 3, 9))}


def test_sealing_changes_no_label():
    later = article("d", "A judge granted bail to Ms Ruiz and took her passport.", 24 * 21)
    engine = running(sealed=True)
    engine.add([later])
    engine.advance(LATER)
    assert engine.entries() == build([*RECORDS, later])


@pytest.mark.parametrize("sealed", [False, True])
@pytest.mark.parametrize("change", REMOVALS)
def test_a_name_goes_from_every_day_with_its_source_and_the_id_stays(sealed, change):
    engine = running(sealed)
    thread = engine.entries()[-1].threads[0]
    assert thread.label == "Elena Ruiz"
    engine.add([change])
    [state] = engine.states()
    engine.set_clock(LATER)
    state.redact()
    assert b"Elena" not in as_bytes(engine.entries())  # at once, before any day is computed
    engine.advance(LATER)
    assert b"Elena" not in as_bytes(engine.entries())
    assert [entry.threads[0].id for entry in engine.entries()[-2:]] == [thread.id] * 2
    assert sealed or engine.entries() == build([*RECORDS, change])
    assert getattr(change, "action", None) != "erase" or "Elena" not in repr(list(state.seals))


@pytest.mark.parametrize(
    ("title", "labels"),
    [(TITLE, [TITLE]), (None, []), ("What went wrong at the harbour?", []), ("Your Monday briefing", [])],
)
def test_a_subject_is_shown_under_its_openers_headline_or_not_at_all(title, labels):
    [entry] = build([article("a", INQUIRY, title=title)])
    assert [one.label for one in entry.subjects] == labels


@pytest.mark.parametrize("sealed", [False, True])
def test_a_subjects_label_does_not_outlive_a_corrected_title(sealed):
    engine = running(sealed)
    assert [one.label for one in engine.entries()[0].subjects] == [TITLE]
    engine.add([article("a", f"{INQUIRY} {TITLE} is what we wrote.", title="Mayor opens harbour inquiry", version=2)])
    engine.advance(LATER)
    assert TITLE not in [one.label for one in engine.entries()[0].subjects]


def test_a_freeze_keeps_a_subject_without_holding_its_title():
    entry = build(RECORDS)[0]
    freeze = Decision(action="freeze", event=entry.event, day=entry.day, keeps=Kept.of(entry))
    assert TITLE.encode() not in dump_record(freeze)
    assert [one.label for one in build([*RECORDS, freeze])[0].subjects] == [TITLE]
