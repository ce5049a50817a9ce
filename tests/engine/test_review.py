"""Readers get the draft that an editor approved, less what has come down since."""

from dataclasses import replace

import pytest

from socialtl.engine.desk import approval, undoing
from socialtl.records import dump_record
from socialtl.records.changes import changed_lines
from tests.engine.desk import FIRST, MONDAY, RECORDS, RESIGNED, TITLE, TUESDAY, said
from tests.engine.newsroom import LATER, article, at, decision, edit, event, notice
from tests.stream.stages import Stages
from tests.timeline.helpers import CLOSURE, FIRE, INQUIRY, OPINIONS, SCHOOLS


@pytest.fixture
def story(start):
    story = start(event(review=True))
    story.seen = story.drafts[MONDAY]
    assert story.send() == {}
    assert story.send(approval(story.seen)) == {MONDAY: story.seen}
    assert list(story.drafts) == [TUESDAY] and story.seen.headline == TITLE and story.seen.comments
    return story


def test_an_approval_holds_no_text(story):
    stored = dump_record(approval(story.seen)).decode()
    assert not any(
        word in stored for word in ("Kelder", "Ruiz", "Authority", "Ines", "mother", "Harbour Post", "https")
    )


def test_a_later_change_waits_as_a_draft(story):
    pin = article("late", SCHOOLS, 11), decision("pin", event="fire", sentence=SCHOOLS)
    assert story.send(*pin)[MONDAY] == story.seen
    draft = story.drafts[MONDAY]
    assert ("+", SCHOOLS) in [(sign, line.text) for sign, line in changed_lines(story.seen, draft)]
    assert story.send(second := replace(approval(draft), updated=LATER))[MONDAY] == draft
    assert story.send(undoing(second))[MONDAY] == story.seen


def test_an_approval_that_comes_late_publishes_what_was_read(story):
    read = story.drafts[TUESDAY]
    story.send(article("late", SCHOOLS, 35), decision("pin", event="fire", sentence=SCHOOLS))
    assert said(story.send(approval(read))[TUESDAY]) == [RESIGNED]
    assert SCHOOLS in said(story.drafts[TUESDAY])


@pytest.mark.parametrize(
    ("removal", "gone"),
    [
        (decision("veto", sentence=CLOSURE), "Port Authority"),
        (decision("veto", phrase="Ruiz"), "Ruiz"),
        (notice("comment", "c", "rejected"), "mother"),
        (notice("article", "a", "withheld"), "Kelder"),
        (decision("erase", article="a"), "Kelder"),
    ],
)
def test_a_removal_applies_at_once_to_readers_and_to_drafts(story, removal, gone):
    assert gone in repr(story.seen)
    assert gone not in repr([story.at_once(removal), story.stages.documents("notes")])
    assert gone not in repr([story.send(), story.stages.documents("notes")])
    assert getattr(removal, "action", "") != "erase" or gone.encode() not in story.stages.stored()


def test_corrected_text_comes_down_and_its_replacement_waits(story):
    right = FIRE.replace("three", "two")
    corrected = replace(FIRST, text=f"{right} {CLOSURE}", version="2", correction="It was two.")
    for entries in (story.at_once(corrected), story.send()):
        assert set(said(entries[MONDAY])) == {CLOSURE, INQUIRY} and "two" not in repr(entries)
    entry = story.send(approval(story.drafts[MONDAY]))[MONDAY]
    assert (entry.sentences[0].text, entry.sentences[0].correction) == (right, "It was two.")


def test_an_edited_comment_comes_down_and_waits(story):
    assert not story.send(replace(RECORDS[-1], text=OPINIONS[3], version="2"))[MONDAY].comments
    assert [one.text for one in story.drafts[MONDAY].comments] == [OPINIONS[3]]


def test_own_words_wait_and_their_old_version_comes_down(story):
    assert story.send(edit("note", day=MONDAY, text="First note"))[MONDAY] == story.seen
    assert story.send(approval(story.drafts[MONDAY]))[MONDAY].note == "First note"
    assert story.send(edit("note", day=MONDAY, text="Second note"))[MONDAY].note is None


def test_an_approved_label_outlasts_a_new_name_but_not_its_hiding(story):
    [thread] = [one for one in story.seen.threads if one.label == "Elena Ruiz"]
    assert story.send(edit("thread", id=thread.id, text="The mayor"))[MONDAY] == story.seen
    assert "Elena Ruiz" not in [
        one.label for one in story.send(edit("thread", id=thread.id, hidden=True))[MONDAY].threads
    ]


def test_a_clear_of_the_day_leaves_its_approval(story):
    assert story.send(decision("clear", event="fire", day=MONDAY, updated=at(9_000)))[MONDAY] == story.seen


def test_an_upgrade_publishes_no_draft_and_loses_none(story):
    drafts = story.drafts
    story.stages.start(words=20)
    assert story.send() == {MONDAY: story.seen} and story.drafts == drafts


def test_an_archived_event_keeps_an_approved_day_that_its_draft_has_lost(start):
    story = start(event(review=True, keywords=["smoke"]))
    story.send(article("k", SCHOOLS, 60, events=None))
    approved = story.send(approval(list(story.drafts.values())[-1]))
    assert story.send(event(review=True)) == approved and list(story.drafts.values())[-1].is_blank
    assert story.send(event(review=True, archived=True)) == approved


def test_ending_review_publishes_the_drafts(story):
    assert list(story.send(event())) == [MONDAY, TUESDAY] and not story.drafts


def test_articles_that_overtake_their_events_definition_are_not_published():
    stages = Stages()
    stages.settle()
    stages.add(RECORDS)
    assert not stages.shard.work(60, stages.count).changes
    stages.add([event(review=True)])
    assert stages.settle() == []
