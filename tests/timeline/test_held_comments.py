"""Comments that the gate doubts wait for an editor, and those that are featured are few, varied and apt."""

from dataclasses import replace

import pytest

from socialtl.records import Kept
from tests.timeline.helpers import INQUIRY, STORY, article, comment, compose_days, decide, entry_of, featured, readers

NEWS = [article("a", STORY)]
DOUBTFUL = comment(
    "doubtful", "Mayor Ruiz handed the sprinkler contract to her own cousin, and this inquiry will bury that."
)


def day_of(comments, decisions=()):
    return compose_days(NEWS, comments, decisions)[-1]


def test_a_doubtful_comment_is_held_with_a_reason_whatever_its_votes():
    day = day_of([*readers()[:2], replace(DOUBTFUL, upvotes=900)])
    assert featured(day.entry) == {"c0", "c1"}
    assert [(one.id, one.reason) for one in day.notes.held] == [
        ("doubtful", "held for an editor: may accuse someone of wrongdoing")
    ]


def test_a_pick_or_a_pin_features_it_and_a_veto_ends_the_wait():
    for day in (
        day_of([replace(DOUBTFUL, editors_pick=True)]),
        day_of([DOUBTFUL], [decide("pin", comment="doubtful")]),
    ):
        assert (featured(day.entry), day.notes.held) == ({"doubtful"}, ())
    day = day_of([DOUBTFUL], [decide("veto", comment="doubtful")])
    assert (featured(day.entry), day.notes.runners_up) == (set(), ())


def test_a_refused_comment_does_not_wait():
    day = day_of([comment("rude", "Ruiz and her sprinkler inquiry are run by idiots.")])
    assert [(one.reason, one.held) for one in day.notes.runners_up] == [("kept out by the gate: abuse", False)]


@pytest.mark.parametrize(("from_0_1", "stays"), [(False, False), (True, True)])
def test_a_frozen_comment_that_is_edited_into_a_doubtful_one_is_not_shown_unseen(from_0_1, stays):
    entry = day_of([replace(DOUBTFUL, text=readers()[1].text)]).entry
    kept = replace(Kept.of(entry), marks=None) if from_0_1 else Kept.of(entry)
    day = day_of([DOUBTFUL], [decide("freeze", day=entry.day, keeps=kept)])
    assert featured(entry) == {"doubtful"}
    assert featured(day.entry) == {one.id for one in day.notes.held} == ({"doubtful"} if stays else set())


def test_a_freeze_keeps_a_doubtful_comment_that_the_editor_saw():
    entry = day_of([replace(DOUBTFUL, editors_pick=True)]).entry
    day = day_of([DOUBTFUL], [decide("freeze", day=entry.day, keeps=Kept.of(entry))])
    assert (featured(day.entry), day.notes.held) == ({"doubtful"}, ())


def test_five_attacks_on_one_politician_are_one_comments_worth():
    attacks = [
        "Mayor Ruiz has failed this city on fire safety, and an inquiry will not change that.",
        "The inquiry cannot hide that Mayor Ruiz neglected safety at the harbour for years.",
        "Ruiz ignored every warning about safety, so why trust the mayor's inquiry now?",
        "Mayor Ruiz let safety slide, and now she orders an inquiry into her own record.",
        "An inquiry is too late from Ruiz, a mayor who never took safety seriously.",
    ]
    picks = [comment(f"attack{at}", text, editors_pick=True) for at, text in enumerate(attacks)]
    shown = featured(entry_of(NEWS, [*picks, readers()[0], readers()[2]]))
    assert len(shown) == 3 and {"c0", "c2"} < shown


def test_comments_keep_to_their_words_but_one_alone_or_pins_may_exceed_them():
    assert 1 < len(shown := entry_of(NEWS, readers(), comment_words=40).comments) < 5
    assert sum(len(one.text.split()) for one in shown) <= 40
    assert len(entry_of(NEWS, readers(), comment_words=10).comments) == 1
    pins = [decide("pin", comment=name) for name in ("c0", "c1")]
    assert featured(entry_of(NEWS, readers(), pins, comment_words=10)) == {"c0", "c1"}


def test_a_stray_word_makes_no_link():
    stray = comment("stray", "I ordered soup for the volunteers, who stayed cheerful all night.", editors_pick=True)
    entry = entry_of(NEWS, [stray, readers()[1]])
    texts = {one.id: one.text for one in entry.sentences}
    assert {one.id: texts.get(one.sentence_id) for one in entry.comments} == {"stray": None, "c1": INQUIRY}
