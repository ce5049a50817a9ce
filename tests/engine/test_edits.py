"""The editors' own words, their order of sentences, and their changes to threads and subjects."""

from dataclasses import replace
from datetime import timedelta

import pytest

import socialtl
from socialtl.engine.desk import undoing
from socialtl.engine.purge import purged
from socialtl.errors import BadRecordError
from socialtl.records import Version
from tests.engine.desk import FIRST, MONDAY, RECORDS, RESIGNED, THURSDAY, TITLE, TUESDAY, said
from tests.engine.drivers import FORMATS
from tests.engine.newsroom import LATER, at, build, decision, edit, notice
from tests.timeline.helpers import CLOSURE, FIRE, INQUIRY

OWN = "Old town emptied as Quill's warehouses burn"


def id_of(entry, text):
    return next(one.id for one in entry.sentences if one.text == text)


def test_the_newest_headline_counts_and_its_withdrawal_brings_back_the_title(start):
    story = start()
    before = story.send()
    newest, older = (edit("headline", day=MONDAY, text=text, updated=at(n)) for text, n in ((OWN, 2), ("Draft", 1)))
    entry = story.send(newest, older)[MONDAY]
    assert (entry.headline, entry.headline_by, before[MONDAY].headline) == (OWN, "desk", TITLE)
    assert story.send(undoing(newest)) == before
    assert b"Quill" not in story.stages.stored()


def test_edits_outlive_sealing_and_can_still_be_withdrawn(start):
    story, own = start(), edit("headline", day=MONDAY, text=OWN)
    before, edited = story.send(), story.send(own)
    story.stages.start(words=20)
    assert story.send() == edited
    assert story.send(undoing(own)) == before


def test_a_day_with_no_article_waits_for_the_clock_and_goes_with_its_words(start):
    note = edit("note", day=THURSDAY, text="The council met in private.")
    story = start()
    assert (story.send(note)[THURSDAY].note, story.send()[THURSDAY].sentences) == (note.text, ())
    assert THURSDAY not in story.send(undoing(note))
    engine = socialtl.Engine()
    engine.add([note])
    for days, statuses in ((-58, []), (-57, ["open"]), (0, ["closed"])):
        engine.advance(LATER + timedelta(days))
        assert [one.status for one in engine.entries()] == statuses


@pytest.mark.parametrize(
    "removal",
    [decision("veto", phrase="Quill"), decision("veto", article="a"), notice("article", "a", "withheld")],
)
def test_a_headline_obeys_vetoes_and_comes_down_with_its_article(start, removal):
    story = start()
    story.send(edit("headline", day=MONDAY, text=OWN, article="a"))
    assert "Quill" not in repr([story.at_once(removal), story.send(), story.stages.documents("notes")])


@pytest.mark.parametrize("erasure", [decision("erase", article="a"), decision("erase", phrase="Kelder")])
def test_erasure_reaches_own_words_in_the_tables_and_in_an_export(start, erasure):
    story, note = start(), edit("note", day=THURSDAY, text=f"Our zebra recalls: {FIRE}")
    assert THURSDAY in story.send(note) and THURSDAY not in story.send(erasure)
    assert b"zebra" not in story.stages.stored()
    assert "zebra" not in repr(list(purged(Version(one, count) for count, one in enumerate(story.records))))


def test_an_order_follows_a_correction_and_drops_the_old_leads_headline(start):
    story = start()
    before = story.send()[MONDAY]
    order = [id_of(before, text) for text in (INQUIRY, CLOSURE, FIRE)]
    entry = story.send(edit("order", day=MONDAY, sentences=order))[MONDAY]
    assert (said(entry), entry.headline) == ([INQUIRY, CLOSURE, FIRE], None)
    corrected = replace(RECORDS[1], text=INQUIRY.replace("independent", "urgent"), version="2")
    assert "urgent inquiry" in said(story.send(corrected)[MONDAY])[0]


def test_a_moved_sentence_is_on_one_day_follows_corrections_and_comes_down_with_its_article(start):
    story = start()
    before = story.send()
    move = edit("sentence", id=id_of(before[MONDAY], CLOSURE), article="a", day=TUESDAY)
    entries = story.send(move)
    assert CLOSURE not in said(entries[MONDAY]) and said(entries[TUESDAY]) == [RESIGNED, CLOSURE]
    assert said(story.at_once(notice("article", "a", "withheld"))[TUESDAY]) == [RESIGNED]
    assert story.send(notice("article", "a", "usable")) == entries
    assert story.send(undoing(move)) == before
    entries = story.send(move, replace(FIRST, text=FIRST.text.replace("main", "outer"), version="2"))
    assert "outer" in said(entries[TUESDAY])[1] and "outer" not in repr(entries[MONDAY])


def test_a_moved_sentence_keeps_the_day_within_its_words():
    first = build(RECORDS, words=20)[0]
    [entry] = build([*RECORDS, edit("sentence", id=first.sentences[0].id, article="a", day=TUESDAY)], words=20)
    assert (entry.day, said(entry)) == (TUESDAY, [FIRE])


def test_threads_and_subjects_are_renamed_merged_and_hidden(start):
    story = start()
    before = story.send()
    ids, [subject] = {one.label: one.id for one in before[MONDAY].threads}, before[MONDAY].subjects
    mayor, port = ids["Elena Ruiz"], ids["Port Authority"]

    def labels(*edits):
        threads = (one for entry in story.send(*edits).values() for one in entry.threads)
        return {(one.id, one.label, one.by) for one in threads if one.id in (mayor, port)}

    assert labels(edit("thread", id=mayor, text="City hall")) == {
        (mayor, "City hall", "desk"),
        (port, "Port Authority", None),
    }
    assert labels(edit("thread", id=port, into=mayor)) == {(mayor, "City hall", "desk")}
    assert labels(edit("thread", id=mayor, hidden=True)) == {(mayor, "", None)}
    assert {name for name, _, _ in labels(edit("thread", id=mayor, into=port))} == {min(mayor, port)}
    [renamed] = story.send(edit("subject", id=subject.id, text="The fire"))[MONDAY].subjects
    assert (renamed.label, renamed.by) == ("The fire", "desk")
    for change in ({"hidden": True}, {"into": "another"}):
        assert not story.send(edit("subject", id=subject.id, **change))[MONDAY].subjects


@pytest.mark.parametrize("name", FORMATS)
def test_every_export_marks_own_words_and_keeps_them_text(name):
    engine = socialtl.Engine()
    engine.add([edit("headline", day=THURSDAY, text="<b>Own</b>"), edit("note", day=THURSDAY, text="<i>One</i>\nTwo")])
    engine.advance(LATER)
    document = socialtl.export(engine, name)
    assert "Headline by the desk" in document and "Editor’s note" in document and "Two" in document
    assert "<b>Own" not in document.replace("\\<", "") and "<i>One" not in document.replace("\\<", "")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"part": "headline", "text": "No day"}, "needs `day`"),
        ({"part": "headline", "day": MONDAY, "txet": "A slip"}, "`txet` is unknown"),
        ({"part": "headline", "day": MONDAY, "text": "x" * 201}, "at most 200"),
        ({"part": "sentence", "id": "s", "day": MONDAY}, "give its `article`"),
        ({"part": "note", "day": MONDAY, "hidden": True}, "takes no `hidden`"),
    ],
)
def test_a_wrong_edit_is_refused_with_its_cause(fields, cause):
    with pytest.raises(BadRecordError, match=cause):
        edit(**fields)
