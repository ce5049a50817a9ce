"""Vetoes, pins and freezes."""

from dataclasses import replace

import orjson
import pytest

from socialtl.editorial.sentence_ids import sentence_id
from socialtl.model_file import load_model
from socialtl.records import Kept, Subject
from socialtl.records.items import author_key
from socialtl.settings import Settings
from socialtl.text.phrases import folded, holds_phrase
from socialtl.timeline.prepare import prepare_day
from tests.timeline.helpers import (
    CLOSURE,
    DAY,
    FIRE,
    INQUIRY,
    SCHOOLS,
    STORY,
    analysed,
    article,
    comment,
    compose_days,
    decide,
    entry_of,
    featured,
    pool_of,
    readers,
    texts,
)

NEWS = [article("a", STORY)]
CORRECTIONS = [
    INQUIRY,
    INQUIRY.replace("Elena", "Helena"),
    INQUIRY.replace("failed", "faulty"),
    INQUIRY.replace("system.", "system at Pier 9."),
]


def id_of(text):
    return sentence_id(analysed(article("a", text)).sentences[0])


def everything(day):
    return orjson.dumps([day.entry, day.notes]).decode()


@pytest.mark.parametrize("corrected", CORRECTIONS)
@pytest.mark.parametrize("action", ["veto", "erase"])
def test_a_veto_follows_a_correction_and_covers_its_copies(action, corrected):
    articles = [article("a", f"{FIRE} {corrected}"), article("b", f"{SCHOOLS} {CLOSURE} {corrected}")]
    (day,) = compose_days(articles, decisions=[decide(action, sentence=id_of(INQUIRY))])
    assert sorted(texts(day.entry)) == sorted([FIRE, SCHOOLS, CLOSURE])
    assert "Ruiz" not in everything(day)


def test_a_veto_by_text_reaches_titles_and_comments_that_quote_it():
    quoting = comment("quoting", f"“{INQUIRY}” Good, although cargo firms and shipping crews deserve answers as well.")
    (day,) = compose_days([article("a", STORY, title=INQUIRY)], [quoting], [decide("veto", sentence=INQUIRY)])
    assert len(day.entry.sentences) == 2
    assert "Ruiz" not in everything(day)


TITLES = {"a": "Mayor orders inquiry into harbour fire", "b": "Port Authority closes main shipping channel"}
SUBJECTS = tuple(Subject(id=name, label=title, article_id=name) for name, title in TITLES.items())


@pytest.mark.parametrize(
    ("fields", "decisions"),
    [
        ({"source": "Rival"}, []),
        ({"genre": "sponsored"}, []),
        ({"genre": "opinion"}, []),
        ({}, [decide("veto", sentence=TITLES["a"])]),
    ],
)
def test_a_subject_is_not_named_from_text_that_is_not_to_be_shown(fields, decisions):
    def subjects(decisions=(), **fields):
        articles = [article("a", INQUIRY, title=TITLES["a"], **fields), article("b", CLOSURE, title=TITLES["b"])]
        pool = replace(pool_of(articles, decisions=decisions), subjects=SUBJECTS)
        return prepare_day(pool, Settings(unquoted_sources=("Rival",)), load_model()).subjects

    assert subjects() == SUBJECTS
    assert subjects(decisions, **fields) == SUBJECTS[1:]


def test_a_correction_beats_the_wire_copy_that_still_has_the_mistake():
    wrong = "Police arrested Jonas Vik, a night watchman, after 300 residents fled the harbour fire."
    for right, pins in [(wrong.replace("Jonas", "Jonah"), []), (wrong.replace("300", "350"), [wrong])]:
        copies = [article("a", wrong, hour=8), article("b", right, correction="An error was corrected.")]
        assert texts(entry_of(copies, decisions=[decide("pin", sentence=pin) for pin in pins])) == [right]


def test_a_vetoed_figure_does_not_take_down_the_next_days():
    toll = "The death toll from the harbour fire rose to {}."
    days = [article("a", toll.format(12)), article("b", toll.format(40), day=1)]
    for target in (id_of(toll.format(12)), toll.format(12)):
        shown = [texts(day.entry) for day in compose_days(days, decisions=[decide("veto", sentence=target)])]
        assert shown == [[], [toll.format(40)]]


def test_a_vetoed_article_takes_its_copies_and_their_comments():
    copy = article("copy", STORY.replace("main shipping", "main") + " Ferries were diverted to the southern pier.")
    articles = [*NEWS, copy, article("b", SCHOOLS)]
    comments = [*readers(), comment("on-copy", "Smoke over the eastern schools was awful.", article_id="copy")]
    [vetoed], [untouched] = (compose_days(articles, comments, own) for own in ([decide("veto", article="a")], []))
    assert vetoed.entry == entry_of(articles[2:])
    assert {one.article_id for one in vetoed.notes.runners_up} <= {"b"}
    assert vetoed.memory.summaries == untouched.memory.summaries  # so no later day's choice changes
    assert [(one.thread.id, one.days) for one in vetoed.memory.threads] == [
        (one.thread.id, one.days) for one in untouched.memory.threads
    ]


def test_a_vetoed_phrase_is_nowhere():
    about = {"title": "RUÍZ acts", "url": "https://example.com/elena-ruiz", "correction": "We misspelt Ruiz's name."}
    comments = [*readers(), replace(readers()[0], id="named", author="Ana Ruiz", upvotes=900)]
    (day,) = compose_days([article("a", STORY, **about)], comments, [decide("veto", phrase="ruiz")])
    assert len(day.entry.sentences) == 2
    assert len(day.entry.comments) >= 3
    assert "ruiz" not in folded(everything(day))


@pytest.mark.parametrize(
    ("text", "phrase", "held"),
    [
        ("Ali's boat", "ali", True),
        ("In Australia", "ali", False),
        ("JOHN\n  Smi\u200bth-Jones", "John Smith", True),
        ("It costs $5 (net).", "$5 (net)", True),
        ("他说王明走了", "王明", True),
        ("nice 🔥", "🔥", True),
    ],
)
def test_phrases(text, phrase, held):
    assert holds_phrase(folded(text), phrase) == held


@pytest.mark.parametrize("target", [{"comment": "c1"}, {"author": "Reader 1"}, {"author": author_key("Reader 1")}])
def test_a_vetoed_comment_leaves_no_trace(target):
    rest = [one for one in readers() if one.id != "c1"]
    assert compose_days(NEWS, readers(), [decide("veto", **target)]) == compose_days(NEWS, rest)


def test_a_name_does_not_reach_a_namesake_with_an_id():
    namesake = replace(readers()[1], author_id="u7")
    assert featured(entry_of(NEWS, [namesake], [decide("erase", author="Reader 1")])) == {"c1"}


def test_vetoes_of_a_day_and_of_the_event():
    days = [*NEWS, article("b", SCHOOLS, day=1)]
    pin = decide("pin", comment="c0")
    assert [bool(day.entry) for day in compose_days(days, readers(), [pin, decide("veto", day=DAY)])] == [False, True]
    assert not any(day.entry or day.notes for day in compose_days(days, readers(), [pin, decide("veto")]))


@pytest.mark.parametrize("corrected", CORRECTIONS)
def test_a_pin_follows_a_correction(corrected):
    pin = decide("pin", sentence=id_of(INQUIRY))
    (day,) = compose_days([article("a", f"{FIRE} {CLOSURE} {corrected}")], decisions=[pin], words=18)
    assert texts(day.entry) == [corrected]
    assert day.notes.pinned == (day.entry.sentences[0].id,)


@pytest.mark.parametrize("target", [{"article": "b"}, {"phrase": "primary schools"}, {"sentence": SCHOOLS}])
def test_a_pin_overrides_novelty(target):
    days = [article("old", SCHOOLS), article("a", STORY, day=1), article("b", SCHOOLS, day=1)]
    assert SCHOOLS not in texts(entry_of(days))
    assert SCHOOLS in texts(entry_of(days, decisions=[decide("pin", **target)]))


@pytest.mark.parametrize("target", [{"comment": "tip"}, {"author": "Jo"}])
def test_a_pin_overrides_the_gate_and_a_veto_beats_it(target):
    comments = [*readers(), comment("tip", "The relief line is 555-201-7788.", author="Jo")]
    pin = decide("pin", **target)
    assert featured(entry_of(NEWS, comments, [pin], featured=1)) == {"tip"}
    assert featured(entry_of([article("a", STORY, genre="opinion")], comments, [pin])) == {"tip"}
    assert "tip" not in featured(entry_of(NEWS, comments, [pin, decide("veto", phrase="relief line")]))


def test_limits_hold_against_pins():
    pins = [decide("pin", sentence=text) for text in (FIRE, CLOSURE, INQUIRY)]
    pins += [decide("pin", comment=one.id) for one in readers()]
    entry = entry_of(NEWS, readers(), pins, words=30)
    assert (len(entry.sentences), len(entry.comments)) == (2, 5)


@pytest.fixture(scope="module")
def shown():
    return entry_of(NEWS, readers()[:3])


def frozen(entry, *more):
    return [decide("freeze", day=DAY, keeps=Kept.of(entry)), *more]


def test_a_frozen_day_ignores_news_votes_pins_and_settings(shown):
    comments = [replace(one, upvotes=100 * number) for number, one in enumerate(readers())]
    decisions = frozen(shown, decide("pin", sentence=SCHOOLS))
    (day,) = compose_days([*NEWS, article("b", SCHOOLS)], comments, decisions, words=20, featured=1)
    assert day.entry == shown
    assert day.notes.frozen


def test_a_frozen_day_follows_a_correction(shown):
    entry = entry_of([article("a", STORY.replace("Elena", "Helena"))], readers(), frozen(shown))
    assert texts(entry) == [text.replace("Elena", "Helena") for text in texts(shown)]
    (corrected,) = [sentence for sentence in entry.sentences if "Helena" in sentence.text]
    assert [one.id for one in entry.comments if one.sentence_id == corrected.id] == ["c1"]
    assert "Elena" not in orjson.dumps(entry).decode()


def test_a_frozen_day_loses_what_is_removed_and_is_not_refilled(shown):
    abusive = replace(readers()[2], text="You are all fucking idiots and morons.")
    comments = [*readers()[1:2], abusive, *readers()[3:]]
    entry = entry_of([*NEWS, article("b", SCHOOLS)], comments, frozen(shown, decide("veto", phrase="Ruiz")))
    assert texts(entry) == [text for text in texts(shown) if text != INQUIRY]
    assert [(one.id, one.sentence_id) for one in entry.comments] == [("c1", None)]
    assert {thread.id for thread in entry.threads} == {sentence.thread for sentence in entry.sentences}


def test_a_frozen_event_gains_no_day(shown):
    days = compose_days([*NEWS, article("b", SCHOOLS, day=1)], readers(), frozen(shown, decide("freeze")))
    assert [day.entry for day in days] == [shown, None]
