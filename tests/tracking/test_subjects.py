import pytest

from socialtl.lang.en.terms import terms_of
from socialtl.records import Article
from socialtl.tracking.labels import Spellings
from tests.tracking.stories import CATS, CHESS, FIRE, START, articles, track

INQUEST = [
    "Prosecutors charged welder Piet Harkan with arson over the Kelmouth harbour fire.\nHarkan was refused bail by the "
    "court.\nThe grain warehouse was insured.",
    "Piet Harkan denied arson in court, and his lawyer asked for bail.\nProsecutors say that he set the Kelmouth "
    "harbour warehouse on fire.",
    "A court granted bail to Piet Harkan, the welder accused of arson at Kelmouth harbour.\nProsecutors will appeal."
    "\nThe fire closed the docks.",
]


@pytest.mark.parametrize("a_day", [1, 2, 4, 20])
def test_each_splice_opens_a_subject(a_day):
    feed = articles(FIRE + CHESS + CATS, a_day=a_day)
    feed = [Article(id=f"{n:02}", published=one.published, text=one.text) for n, one in enumerate(feed)]
    verdicts = list(track(feed, tagged=True).values())
    assert [place for place, verdict in enumerate(verdicts) if verdict.shift] == [0, 5, 9]
    fire, chess, cats = (verdicts[place].subject for place in (0, 5, 9))
    assert [verdict.subject for verdict in verdicts] == [fire] * 5 + [chess] * 4 + [cats] * 4


def test_a_new_phase_of_the_same_story_is_a_shift():
    verdicts = track(articles(FIRE) + articles(INQUEST, 6, "b", a_day=3), tagged=True)
    assert [name for name, verdict in verdicts.items() if verdict.shift] == ["a0", "b0"]
    assert verdicts["b0"].subject.article_id == "b0"
    assert verdicts["b2"].subject == verdicts["b0"].subject


def test_a_return_to_an_open_subject_is_no_shift():
    verdicts = track(articles([*FIRE[:4], *CHESS, FIRE[4]]), tagged=True)
    assert (verdicts["a8"].shift, verdicts["a8"].subject) == (False, verdicts["a0"].subject)


def test_a_stray_on_a_busy_day_is_no_shift():
    verdicts = track(articles(FIRE[:2]) + articles([CHESS[0], *FIRE[2:]], 3, "b", a_day=4), tagged=True)
    assert [name for name, verdict in verdicts.items() if verdict.shift] == ["a0"]


def test_key_paragraphs_hold_the_articles_own_news():
    text = (
        "Divers found a cracked conveyor motor under the Kelmouth warehouse.\nSign up for our newsletter today.\n"
        "The cracked motor was lifted out by the divers at Kelmouth harbour.\n"
        "Harbour master Ines Valdorra closed the port to ships."
    )
    assert track(articles([*FIRE[:3], text]), tagged=True)["a3"].key_paragraphs == (0, 2)


def test_articles_that_teach_nothing_do_not_open_a_subject_each_day():
    verdicts = track(articles(["…"] * 3), tagged=True)
    assert [verdict.shift for verdict in verdicts.values()] == [True, False, False]


def test_a_headline_has_a_subject_and_no_paragraphs():
    (verdict,) = track([Article(id="a", published=START, title="Fire Closes Kelmouth Harbour")], tagged=True).values()
    assert verdict.subject.label == "Fire Closes Kelmouth Harbour"
    assert verdict.key_paragraphs == ()


def test_labels_keep_names_whole_and_leave_out_dates_figures_and_repeats():
    spellings = Spellings(["On Monday 40 Syrian envoys met Ines Valdorra.", "Yesterday Valdorra left Syria by ferry."])
    terms = terms_of("Monday 40 Valdorra Syria Syrian ferry envoys")
    assert spellings.label({term: -rank for rank, term in enumerate(terms)}) == "Ines Valdorra, Syria, ferry"
