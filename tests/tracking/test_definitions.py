"""What a definition's keywords and excluded words take in, through the whole engine."""

import pytest

from socialtl.engine import Engine, preview_event
from socialtl.model_file import load_model
from socialtl.settings import Settings
from tests.engine.newsroom import LATER, article, build, comment, decision, event, notice, texts
from tests.tracking.stories import CARS, CATS

FIRE = (
    "A fire destroyed three warehouses at Kelder harbour and forced the evacuation of the old town. The Port Authority "
    "closed the main shipping channel. Mayor Elena Ruiz ordered an inquiry into the failed sprinkler system."
)
CUP = (
    "Rovers beat United 3-0 on Tuesday to win the cup final. Striker Jon Vik scored twice in the second half. "
    "The club will parade the trophy on Saturday. Fans held a minute of silence for the Kelder harbour fire."
)
ARREST = (
    "Police arrested a warehouse owner on Tuesday on suspicion of arson. Detectives said that the sprinkler system had "
    "been switched off before the fire. The Port Authority reopened the shipping channel. Kelder's school is shut."
)
ELSEWHERE = [
    "The central bank raised interest rates by half a point on Tuesday to curb inflation.",
    "An earthquake killed 200 people in southern Peru on Tuesday.",
]


def wire(name, text, hours=10, **fields):
    return article(name, text, hours, **{"events": []} | fields)


def members(*records):
    engine = Engine()
    engine.add(records)
    engine.set_clock(LATER)
    return {one.article_id for state in engine.states() for one in state.verdicts() if one.accepted}


@pytest.mark.parametrize("definition", [{}, {"seeds": [FIRE]}])
def test_a_passing_keyword_brings_in_only_what_belongs_without_it(definition):
    feed = [wire("fire", FIRE), wire("cup", CUP, 34), wire("arrest", ARREST, 35)]
    assert members(event(keywords=["Kelder"], **definition), *feed) == {"fire", "arrest"}


@pytest.mark.parametrize(
    ("text", "fields", "belongs"),
    [
        (CUP, {}, False),
        (CUP, {"title": "Kelder's cup"}, True),
        (CUP, {"events": ["fire"]}, True),
        (f"{CUP} Kelder will get the gate money.", {}, True),
        ("Fans held a minute of silence for Kelder.", {}, True),
    ],
)
def test_a_keyword_counts_at_the_top_or_when_it_recurs(text, fields, belongs):
    assert bool(members(event(keywords=["Kelder"]), wire("a", text, **fields))) == belongs


def test_an_excluded_word_keeps_out_all_but_what_is_tagged_or_pinned():
    feed = [wire("cat", CATS[0]), wire("car", CARS[0]), wire("recall", CARS[1]), article("tagged", CARS[1])]
    jaguars = event(keywords=["jaguar"], exclude=["CARMAKER"])
    assert members(jaguars, *feed) == {"cat", "tagged"}
    assert members(jaguars, *feed, decision("pin", article="car", event="fire")) == {"cat", "tagged", "car"}
    assert members(jaguars, *feed, event(keywords=["jaguar"])) == {"cat", "car", "recall", "tagged"}


def test_an_excluded_word_keeps_out_a_sentence_and_a_loose_comment():
    remark = "I have worked at the Kelder warehouses for thirty years, and the old town has never been so empty."
    records = [article("a", FIRE), article("b", ELSEWHERE[1]), comment("c", remark)]
    assert {ELSEWHERE[1], remark} <= {*texts(build([event(keywords=["Kelder"]), *records]))}
    shown = texts(build([event(keywords=["Kelder"], exclude=["Peru", "thirty"]), *records]))
    assert shown and not {ELSEWHERE[1], remark} & {*shown}


@pytest.mark.parametrize("definition", [{"keywords": ["Kelder"]}, {"seeds": [FIRE]}])
def test_a_round_up_gives_only_its_sentences_on_the_story(definition):
    own = "Police arrested a warehouse owner on Tuesday over the Kelder harbour fire."
    round_up = wire("b", f"{ELSEWHERE[0]} {own} The Port Authority reopened the shipping channel. {ELSEWHERE[1]}", 34)
    shown = texts(build([event(**definition), wire("a", FIRE), round_up]))
    assert own in shown and not {*ELSEWHERE} & {*shown}


def test_a_preview_tells_what_would_join_and_leave_and_shows_nothing_that_is_down():
    feed = [wire("fire", FIRE, title="Harbour ablaze"), wire("cup", CUP, 34), wire("cat", CATS[0], title="Secret cubs")]
    gone = [
        wire("gone", FIRE, title="Killed"),
        notice("article", "gone", "withheld"),
        decision("veto", phrase="secret"),
    ]
    records = [event(keywords=["jaguar"]), *feed, *gone]
    found = preview_event(event(keywords=["Kelder"]), records, LATER, Settings(), load_model())
    assert [(one.article_id, one.title, one.accepted, one.change) for one in found] == [
        ("cat", None, False, "leaves"),
        ("fire", "Harbour ablaze", True, "joins"),
        ("cup", None, False, None),
    ]
    assert "in passing" in found[-1].reason
