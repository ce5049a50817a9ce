import pytest

from socialtl.lang.en.terms import is_supported, terms_of
from socialtl.records import parse_record
from socialtl.text.vectors import Idf, tfidf_matrix
from tests.text.reading import shown, texts

NEWS = "The dam failed at dawn."


@pytest.mark.parametrize(
    "text",
    [
        "Gift this article",
        "Sign up for our daily newsletter.",
        "Click here to see the map.",
        "Advertisement",
        "By Ana Ortiz",
        "Photo: Lee Park/Getty Images",
        "Read more: Dam was cracked for years.",
        "Lee Park contributed reporting.",
        "(Reporting by Lee Park; Editing by Ana Ortiz)",
        "Copyright 2024 The Ledger. All rights reserved.",
        "Your browser does not support video.",
    ],
)
def test_furniture_is_no_part_of_the_text(text):
    assert NEWS in texts(f"{text}\n{NEWS}")
    assert shown(f"{text}\n{NEWS}") == [NEWS]


@pytest.mark.parametrize(
    "text",
    [
        "He said the gates were shut.",
        "But the gates were shut.",
        "That was the end of the talks.",
        "Meanwhile, the river rose.",
        "The board, however, did nothing.",
        "On Monday, she denied the charge.",
        "Three days later, he was in France.",
        '"The gates were shut," he said.',
        '"The gates were shut."',
        "We were told to leave.",
        "Who shut the gates?",
        "Ana Ortiz, left, speaks to crews at the dam.",
        "ORTIZ: The gates were shut.",
        "ORTIZ (through translator): The gates were shut.",
        "JANE ROE, CNN CORRESPONDENT (voice-over): The gates were shut.",
        "The road to recovery",
        "The causes were these:",
    ],
)
def test_what_cannot_stand_alone_is_kept_but_not_shown(text):
    assert texts(f"{NEWS}\n\n{text}") == [NEWS, text]
    assert shown(f"{NEWS}\n\n{text}") == [NEWS]


@pytest.mark.parametrize(
    "text",
    [
        "Repairs began.",
        "The mayor said he would resign.",
        "After he lost the vote, Ortiz resigned.",
        '"We are done," Mayor Ortiz said.',
        "This week the river reached a record height.",
        "So far 40 people have been rescued.",
        "By Monday the water had gone.",
        "Police shared a photo of the suspect.",
        "Support for the levy fell to 40%.",
        "Share prices fell.",
        "The US sent aid after World War I ended.",
        "NATO - the Western alliance - met in Brussels.",
        "Parliament returns on Monday after a vote that was delayed.",
    ],
)
def test_plain_news_is_shown(text):
    assert shown(f"{NEWS}\n\n{text}") == [NEWS, text]


@pytest.mark.parametrize("text", ["The dam failed at dawn", "the dam failed.", "THE DAM FAILED AT DAWN, POLICE SAY."])
def test_an_article_with_nothing_better_offers_a_rough_line(text):
    assert shown(text) == [text]


@pytest.mark.parametrize(
    "opening",
    [
        "LONDON (Reuters) - ",
        "NORTH HAVEN, Conn. (AP) — ",
        "WASHINGTON -- ",
        "(CNN) ",
        "Atlanta, Georgia (CNN) -- ",
        "Dam fails LONDON | Wed Mar 13, 2024 8:23 pm GMT LONDON (Reuters) - ",
        "13 March 2024 Last updated at 17:55 GMT ",
        "2:30 pm ET - ",
    ],
)
def test_a_dateline_is_no_part_of_the_lead(opening):
    assert texts(opening + NEWS) == [NEWS]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<h1>Dam opens</h1><p>Gift this article</p><p>Gates rose at dawn.</p>", ["Gates rose at dawn."]),
        ("<article><p>The mill shut.</p><p>Ninety jobs went.</p></article>", ["The mill shut.", "Ninety jobs went."]),
    ],
)
def test_a_page_gives_its_body_once(html, expected):
    body = parse_record({"id": "a", "published": "2024-03-13", "html": html}).text
    assert texts(body) == shown(body) == expected


@pytest.mark.parametrize(
    "title",
    [
        "Dam fails",
        "Harbour fire under control",
        "Death toll at 40 in harbour fire",
        "Harbour fire closes east quay",
        "Crews Reach Flooded Town",
        "Lufthansa to Receive $10 Billion Bailout",
        "Coronavirus Has Become a Pandemic, W.H.O. Says",
        "Three dead in harbour fire",
        "Lee Park, Painter Who Shaped a City, Dies at 80",
    ],
)
def test_a_title_that_states_something_is_offered(title):
    assert shown(title=title) == [title]


@pytest.mark.parametrize(
    "title",
    [
        "Is the dam safe?",
        "I Survived the Flood",
        "Flood Briefing: What Happened Today",
        "How the Dam Failed",
        "Opinion | The Board Must Go",
        "They Built the Dam. Then It Failed.",
    ],
)
def test_other_titles_are_not(title):
    assert texts(title=title) == [title]
    assert shown(title=title) == []


@pytest.mark.parametrize(
    "fields", [{"genre": "opinion"}, {"genre": "sponsored"}, {"url": "https://x.test/opinion/dam"}]
)
def test_opinion_and_advertising_supply_nothing(fields):
    assert shown(NEWS, **fields) == []


@pytest.mark.parametrize(
    ("fields", "covered"),
    [
        ({"text": NEWS}, True),
        ({"title": "Los Angeles mayor visits El Paso"}, True),
        ({"text": NEWS, "language": "en-GB"}, True),
        ({"text": NEWS, "language": "fr"}, False),
        ({"text": "Le barrage a cédé dans la nuit et les secours sont sur place."}, False),
        ({"text": "Der Damm ist in der Nacht gebrochen und das Tal steht unter Wasser."}, False),
        ({"text": "Плотина обрушилась ночью."}, False),
    ],
)
def test_only_english_is_covered(fields, covered):
    assert is_supported(fields.get("language"), f"{fields.get('title', '')} {fields.get('text', '')}") == covered


def test_terms_are_folded_stems_of_content_words():
    assert terms_of("The Café's owners weren’t RUNNING 1,200 shops") == ("cafe", "owner", "run", "1200", "shop")
    assert terms_of("U.S.") == terms_of("US") != terms_of("us")


def test_rare_words_weigh_most():
    idf = Idf.of([["dam", "fail"], ["dam", "hold"], ["dam", "leak"]])
    vectors = tfidf_matrix([["dam", "fail"], ["fail"], ["dam"]], idf).toarray()
    itself, rare, common = vectors @ vectors[0]
    assert itself == pytest.approx(1)
    assert rare > common
