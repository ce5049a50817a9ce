import pytest

from tests.engine.newsroom import article, build, texts
from tests.text.reading import shown


@pytest.mark.parametrize(
    "marked",
    [
        "200 - 300 anglers were turned back at the weir.",
        "1990 - 1995 were the driest years on record.",
        "UK - EU talks broke down over fishing.",
        "The court heard that the nurse moved child C to a side room before dawn.",
        "The court heard that the porter left patient A in a corridor overnight.",
        "The children lacked vitamin D.|Nurses handed out drops.",
        "The yard was sold to Norvik Ltd.|Workers walked out.",
        'The judge called the delay "a disgrace."|Prosecutors promised a review.',
        "The motion came from Coun. Ada Brandt.",
        "Amalia van der Berg de la Torre opened Leiden's new lock.",
    ],
)
def test_a_sentence_is_shown_whole(marked):
    assert shown(marked.replace('"|', '"').replace("|", " ")) == marked.split("|")


@pytest.mark.parametrize(
    "title",
    ["Defence review: army loses two brigades", "Ilse von der Marwitz wins Bremen"],
)
def test_a_headline_that_is_news_is_shown(title):
    assert texts(build([article("a", None, title=title)])) == [title]


@pytest.mark.parametrize("title", ["Opinion | The quay can wait", "Harbour Lights review: a slow film drifts"])
def test_a_piece_that_its_title_marks_as_opinion_gives_nothing_even_on_a_quiet_day(title):
    assert build([article("a", '"The board has failed this port. The board must go."', title=title)]) == []


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ("Three nurses were killed in the landslide.", {"At least 85 people were killed in the landslide."}),
        (
            "At least 90 villagers were killed in the landslide.",
            {"At least 90 villagers were killed in the landslide."},
        ),
        ("At least 80 people were killed in the landslide.", {"At least 80 people were killed in the landslide."}),
    ],
)
def test_only_a_count_of_the_same_thing_replaces_a_toll(later, expected):
    first = "At least 85 people were killed in the landslide."
    found = set(texts(build([article("a", first), article("b", later, 15)])))
    assert found - {later} == expected - {later} and found >= expected
