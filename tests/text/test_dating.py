from datetime import date

import pytest

from socialtl.analysis import analyse_in_utc
from socialtl.timeline.recap import ArticleIndex
from tests.engine.newsroom import article, build, texts
from tests.text.reading import WEDNESDAY, sentences


def march(day):
    return date(2024, 3, day)


@pytest.mark.parametrize(
    "text",
    [
        "The 40M levy passed 11 3 in Ward 12.",
        "Marcus Augustin, 19, joined the crew.",
        "Permit 2023118 was revoked.",
        "In March 12 people were hurt.",
        "The fund lost $5 May Holdings had lent it.",
        "In May 20 percent of the crop failed.",
        "The vote is set for February 30.",
        "The Sunday Times named the minister.",
        "Shops were full on Black Friday.",
        "The market opens every Saturday.",
        "A poll for USA Today found a tie.",
        "The April 6 Movement called a strike.",
        "Prices rose in March 2023.",
    ],
)
def test_what_only_looks_like_a_date_is_none(text):
    (sentence,) = sentences(text)
    assert (sentence.mentions, sentence.day) == ((), WEDNESDAY)


@pytest.mark.parametrize(
    ("text", "mentioned", "day"),
    [
        ("The pier collapsed on Friday.", march(8), march(8)),
        ("The pier will reopen on Friday.", march(15), WEDNESDAY),
        ("The pier is expected to be closed on Friday.", march(15), WEDNESDAY),
        ("On Friday the pier will reopen.", march(15), WEDNESDAY),
        ("The mayor said on Monday that the pier will reopen.", march(11), march(11)),
        ("Talks resumed Monday.", march(11), march(11)),
        ("Talks resumed Wednesday.", WEDNESDAY, WEDNESDAY),
        ("Talks stalled last Wednesday.", march(6), march(6)),
        ("Talks stalled on Monday last week.", march(4), march(4)),
        ("The trial was adjourned until Monday.", march(18), WEDNESDAY),
        ("The dam failed on Monday, March 4.", march(4), march(4)),
        ("The dam failed on 9 March.", march(9), march(9)),
        ("The dam failed on the 9th of March 2021.", date(2021, 3, 9), date(2021, 3, 9)),
        ("The dam failed on 2024-03-10.", march(10), march(10)),
        ("The dam failed on Dec. 30.", date(2023, 12, 30), date(2023, 12, 30)),
        ("The dam failed on May 3 last year.", date(2023, 5, 3), date(2023, 5, 3)),
        ("The dam will reopen on October 2.", date(2024, 10, 2), WEDNESDAY),
        ("Some 200,000 may have died in Monday's quake.", march(11), WEDNESDAY),
        ("The road has been shut since Monday.", march(11), WEDNESDAY),
        ("Crews are searching a mill that burned down on Monday.", march(11), WEDNESDAY),
        ("The toll rose to 40 after the dam failed on Monday.", march(11), WEDNESDAY),
        ("Two days after the quake, aid arrived on Tuesday.", march(12), march(12)),
        ("The dam failed yesterday.", march(12), WEDNESDAY),
        ("The dam failed last night.", march(12), WEDNESDAY),
    ],
)
def test_a_sentence_belongs_to_the_day_of_its_news(text, mentioned, day):
    (sentence,) = sentences(text)
    assert [mention.day for mention in sentence.mentions] == [mentioned]
    assert sentence.day == day


def test_the_latest_reported_day_wins():
    assert sentences("Police said Tuesday that the man died Sunday.")[0].day == march(12)


def test_both_ends_of_a_span_are_background():
    assert sentences("Robertson expected aid by Thursday or Friday.")[0].day == WEDNESDAY


def test_only_the_publication_day_decides():
    assert sentences("Talks resumed Monday.", date(1999, 1, 1))[0].day == date(1998, 12, 28)
    assert sentences("The dam failed on Feb. 29.", date(2023, 3, 2))[0].mentions == ()


@pytest.mark.parametrize(
    "text",
    [
        "Phone lines failed across the capital early Thursday.",  # tomorrow has begun there
        "The memorial service is on Sunday.",
        "Three Counties Brace for Storm on Saturday",
        "The ferry is cancelled on Saturday.",
        "The lock was last drained on March 12 of last year.",
        "The chapel burned on 11 March five years ago.",
        "In 1998, a flood took the weir on March 10.",
        "The mine closed on March 9 in 1972.",
        "The seam gave out in 1972. The mine closed on March 9.",
        "The turbine stopped two weeks ago on Monday.",
        "The turbine stopped on Monday three weeks earlier.",
        "The turbine stopped on a Monday.",
        "The turbine stopped last Monday.",
        "The vote came on 2 June 2021.\nIt was close.\nIt stood.\nIt held.\nThe mine closed on March 9.",
        "One fell on Friday. Two fell on Saturday. Six fell on Sunday. Ten fell on Monday. All fell on Tuesday.",
        "Floods killed 300 in the north 9 March 2001: a quake in the south.",
        "The survey was taken March 4 to 7.",
        "The turbine stopped on Saturday, before Monday's inspection.",
    ],
)
def test_in_doubt_a_sentence_stays_on_its_day_of_publication(text):
    assert sentences(text)[-1].day == WEDNESDAY


@pytest.mark.parametrize(
    ("text", "updated", "day"),
    [
        ("Police charged the foreman on Wednesday.", 13, 13),
        ("Police charged the foreman on Tuesday.", 13, 12),
        ("Police charged the foreman on March 12.", 13, 12),
        ("Police charged the foreman on Monday.", 13, 11),
        ("Police charged the foreman on Sunday.", 13, 10),
        ("Police charged the foreman on Sunday.", 17, 11),  # either Sunday
        ("Police charged the foreman on Friday.", 28, 11),  # any of three
        ("The foreman will be charged on Wednesday.", 13, 11),
    ],
)
def test_an_updated_article_is_read_against_its_update(text, updated, day):
    record = article("a", text, updated=f"2024-03-{updated}T12:00:00Z")  # published on Monday the 11th
    assert [(entry.day, texts([entry])) for entry in build([record])] == [(march(day), [text])]


def test_an_embargoed_article_is_of_the_day_of_its_release():
    text = "An audit on Friday faulted the port's accounts."
    entries = build([article("a", text, updated="2024-03-14T09:00:00Z", embargoed="2024-03-15T05:00:00Z")])
    assert [entry.day for entry in entries] == [march(15)]


@pytest.mark.parametrize("shortlist", [1, 8])
@pytest.mark.parametrize(
    "text",
    [
        "March 11 was chosen for the ballot after long talks.",
        "The envoy said the raid on Monday was an act of war.",
        "Friends of Ada Brandt, killed on Monday in Tern, set fire to the customs shed.",
        "The two boards agreed to meet on Monday.",
        "A survey published on Monday finds that most tenants want to leave.",
    ],
)
def test_a_move_that_the_parse_does_not_bear_out_is_not_shown(text, shortlist):
    news = "The Port Authority closed the grain silo on Monday, ending forty years of trade at Tern Island."
    assert sentences(text)[0].day == march(11)
    assert texts(build([article("a", news, 60), article("b", text, 60)], shortlist=shortlist)) == [news]


def test_a_recap_shows_a_sentence_only_on_the_day_of_its_news():
    body = "The quay shut on Monday.\nThe quay will reopen on Friday.\nTuesday's inspection found rot."
    analysed = analyse_in_utc(article("a", body, 60))
    days = {day: [one.index for one in ArticleIndex.candidates(march(day), [analysed])] for day in range(11, 16)}
    assert days == {11: [0], 12: [], 13: [1, 2], 14: [], 15: []}
