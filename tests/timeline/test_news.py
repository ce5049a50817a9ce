"""What leads a day, what is left out of it, and what heads it."""

from dataclasses import replace

import pytest

from socialtl.lang.en.terms import terms_of
from socialtl.model_file import load_model
from socialtl.scoring.comments.scorer import analyse_comments
from socialtl.settings import Settings
from socialtl.timeline.compose import compose_day
from socialtl.timeline.day import Memory
from socialtl.timeline.prepare import prepare_day
from tests.timeline.helpers import (
    CLOSURE,
    FIRE,
    INQUIRY,
    STORY,
    article,
    comment,
    compose_days,
    decide,
    entry_of,
    pool_of,
    recap_of,
    texts,
)

DAM = "The dam failed at dawn."
STRIKE = "Bus drivers in Kelder voted to strike for a week over pay."
CLINIC = "The health board closed the maternity clinic in Kelder for a month."
TITLE = "Fire destroys three warehouses at Kelder harbour"


@pytest.mark.parametrize(
    "text",
    [
        "A man walks past the broken dam on March 12.",
        "Crews protest near the dam in North Haven March 12, 2024.",
        "The broken dam at the foot of the valley.",
        "The board declined to comment.",
        "Dams have always been a symbol of human pride.",
    ],
)
def test_a_sentence_must_earn_its_place(text):
    assert texts(entry_of([article("a", f"{DAM}\n\n{text}")])) == [DAM]


@pytest.mark.parametrize(
    "fields",
    [
        {"text": "Harbours have always been places of romance and danger. Few things compare with the smell of tar."},
        {"text": None, "title": "7 Steps to Take Against a Flood"},
        {"text": None, "title": "The Future of the Harbour"},
        {"text": None, "title": "Flood Briefing: The Week in Pictures"},
    ],
)
def test_a_day_with_no_news_has_no_entry_until_an_editor_pins_one(fields):
    (day,) = compose_days([article("a", **fields)])
    assert day.entry is None
    assert all(one.reason for one in day.notes.runners_up) and day.notes.runners_up
    assert len(texts(entry_of([article("a", **fields)], decisions=[decide("pin", article="a")]))) == 1


@pytest.mark.parametrize("text", ["Gates rose at dawn.", "Talks resumed.", "The pier will reopen on Friday.", CLOSURE])
def test_one_plain_sentence_is_a_fine_day(text):
    assert texts(entry_of([article("a", text)])) == [text]


RETOLD = {
    STRIKE: [
        "Kelder's bus drivers backed a week-long pay strike.",
        "Kelder's bus drivers voted for a walkout over pay.",
    ],
    CLINIC: ["Kelder's maternity clinic was shut for four weeks.", "Health chiefs shut the town's maternity unit."],
}


@pytest.mark.parametrize("main", RETOLD)
def test_what_most_outlets_open_with_leads_and_is_said_once(main):
    others = [article(f"o{at}", text, source=f"Outlet {at}") for at, text in enumerate(RETOLD[main])]
    lead, *rest = texts(entry_of([article("a", STRIKE), article("b", CLINIC), *others]))
    assert lead in (main, *RETOLD[main])
    assert rest == list(RETOLD.keys() - {main})


@pytest.mark.parametrize("main", RETOLD)
def test_priority_decides_between_two_pieces_of_news(main):
    articles = [article(text, text, priority=1 if text == main else 6) for text in RETOLD]
    assert texts(entry_of(articles))[0] == main


@pytest.mark.parametrize(("main", "usual"), [(STRIKE, CLINIC), (CLINIC, STRIKE)])
def test_what_readers_have_begun_to_discuss_leads(main, usual):
    """Both are discussed as much today, so only the rise since yesterday tells them apart."""
    model, pool = load_model(), pool_of([article("a", STRIKE), article("b", CLINIC)])
    today = [comment(f"c{at:02}", [STRIKE, CLINIC][at % 2], article_id=None) for at in range(60)]
    pool = replace(pool, comments=tuple(analyse_comments(today, model)), earlier_comments=(terms_of(usual),) * 60)
    assert texts(compose_day(prepare_day(pool, Settings(), model), Memory(), Settings(), model).entry)[0] == main


def test_the_news_leads_in_its_latest_state():
    refusals = [
        "Mayor Elena Ruiz refused to resign over the harbour fire.",
        "Kelder's mayor, Elena Ruiz, said she would not step down despite protests over the fire.",
    ]
    resigned = "Elena Ruiz resigned as mayor of Kelder after days of protests over the harbour fire."
    morning = [article(f"a{at}", text, hour=8) for at, text in enumerate(refusals)]
    assert texts(entry_of([*morning, article("b", resigned, hour=19)])) == [resigned]


def test_yesterdays_news_in_other_words_is_no_news():
    again = "Three warehouses at Kelder harbour were destroyed by a fire, and the old town was evacuated."
    assert texts(entry_of([article("a", FIRE), article("b", again, day=1), article("c", INQUIRY, day=1)])) == [INQUIRY]


@pytest.mark.parametrize(
    ("title", "heads"),
    [
        (TITLE, True),
        (None, False),
        ("A night to remember", False),
        ("Did a fire destroy the warehouses at Kelder harbour?", False),
        ("Kelder harbour fire: live updates", False),
        ("Council approves new cycle lanes", False),
        ("Fire destroys seven warehouses at Kelder harbour", False),
    ],
)
def test_a_title_is_the_headline_only_if_it_states_the_leads_news(title, heads):
    entry = entry_of([article("a", STORY, title=title)])
    assert (entry.headline, entry.headline_article_id) == ((title, "a") if heads else (None, None))


def other_report(**fields):
    return article("b", "It was a long night.", title=TITLE, source="Rival", **fields)


def test_another_article_can_give_the_headline():
    entry = entry_of([article("a", STORY, title="A night to remember"), other_report()])
    assert (entry.headline, entry.headline_article_id, texts(entry)[0]) == (TITLE, "b", FIRE)


@pytest.mark.parametrize(
    ("other", "options"),
    [
        (other_report(genre="opinion"), {}),
        (other_report(), {"unquoted_sources": ("Rival",)}),
        (other_report(), {"decisions": [decide("veto", article="b")]}),
        (other_report(), {"decisions": [decide("veto", phrase="destroys")]}),
        (other_report(), {"decisions": [decide("veto", sentence=TITLE)]}),
        (other_report(), {"decisions": [decide("pin", sentence=INQUIRY)]}),
    ],
)
def test_a_headline_obeys_the_rules_and_goes_with_its_lead(other, options):
    assert entry_of([article("a", STORY), other], **options).headline is None


def test_a_recap_passes_over_a_caption_that_scores_best():
    caption = "A man walks past the broken dam on March 13."
    assert recap_of(pool_of([article("a", f"{DAM}\n\n{caption}")]), [0.7, 1.0], limit=1) == [DAM]


def test_a_recap_shows_no_sentence_that_the_heads_have_not_read_or_find_worthless():
    musings = [f"Politics is a strange {noun}." for noun in "game trade craft sport art habit calling".split()]
    pool = pool_of([article("a", " ".join([*musings, *(one.replace("Politics", "Law") for one in musings), "Ruiz."]))])
    assert recap_of(pool, [1.0] * 14 + [0.9], limit=1) == []


def test_two_headlines_are_not_one_piece_of_news_for_naming_the_story():
    topics = "Hotels Farmers Students Theaters Airlines Nurses Landlords Churches Ports Museums".split()
    forms = ("How {} Are Coping With the Wildfire Smoke Crisis", "What the Wildfire Smoke Crisis Means for {}")
    news = ["Governor Declares Emergency Over Wildfire Smoke Crisis", "Wildfire Smoke Crisis Closes All U.S. Airports"]
    vectors = load_model().encoder(Settings()).encode(news)
    assert vectors[0] @ vectors[1] > load_model().similarity.retold
    days = [[form.format(topic) for topic in topics] for form in forms]
    days[1] += news
    titles = [article(title, None, day=day, title=title) for day, own in enumerate(days) for title in own]
    assert sorted(texts(entry_of(titles))) == news


def test_a_later_turn_of_a_case_is_news_however_like_the_first_it_sounds():
    first = "Tomas Brandt has been found guilty of manslaughter for the death of the Kelder night watchman Piet Olsen."
    later = (
        "Tomas Brandt has been found guilty of murdering Piet Olsen, after appeal judges overturned a lesser verdict."
    )
    vectors = load_model().encoder(Settings()).encode([first, later])
    assert vectors[0] @ vectors[1] > 0.75
    days = [article("a", first), article("b", later, day=300), article("c", STRIKE, day=300, priority=6)]
    assert texts(entry_of(days))[0] == later


def test_a_recap_with_room_to_spare_does_not_fill_it_with_a_caption():
    caption = "A man walks past a row of parked cars on March 13."
    assert recap_of(pool_of([article("a", f"{DAM}\n\n{caption}")]), [1.0, 0.9], limit=2) == [DAM]
