import pickle
import random
from dataclasses import replace

import pytest

from socialtl.records import Article, Event
from socialtl.settings import Settings
from socialtl.tracking import state
from socialtl.tracking.matcher import SeedIndex
from tests.tracking.stories import CARS, CATS, CHESS, FIRE, IDF, OTHER_FIRE, START, accepted, articles, fold, track


@pytest.mark.parametrize("seeds", [1, 2])
def test_seeds_alone_find_the_story_and_not_another_of_its_kind(seeds):
    feed = articles(FIRE[2:], prefix="fire") + articles([*CHESS, OTHER_FIRE], prefix="other")
    assert accepted(feed, seeds=tuple(FIRE[:seeds])) == {"fire0", "fire1", "fire2"}


def test_the_papers_rule_needs_no_negative_to_start():
    feed = articles(FIRE[2:], prefix="fire") + articles(CHESS, prefix="other")
    assert accepted(feed, seeds=tuple(FIRE[:2]), settings=Settings(window="paper")) == {"fire0", "fire1", "fire2"}


def test_names_find_a_story_again_after_months():
    trial = (
        "A welder was jailed for starting the Kelmouth harbour fire.\nThe court heard from harbour master Ines "
        "Valdorra that the grain warehouse burnt for six hours."
    )
    assert accepted(articles(FIRE[:3]) + articles([trial, OTHER_FIRE], 200, "late"), seeds=tuple(FIRE[:2])) == {
        *("a0", "a1", "a2", "late0")
    }


def test_with_keywords_alone_every_holder_belongs():
    assert len(accepted(articles(CATS + CARS), keywords=("jaguar",))) == 6


def test_seeds_tell_in_which_sense_a_keyword_is_meant():
    feed = articles(CATS[2:], prefix="cat") + articles(CARS, prefix="car")
    assert accepted(feed, keywords=("jaguar",), seeds=tuple(CATS[:2])) == {"cat0", "cat1"}


def test_a_keyword_that_no_seed_holds_is_taken_at_its_word():
    assert accepted(articles(CARS), keywords=("jaguar",), seeds=tuple(FIRE[:2])) == {"a0", "a1"}


def test_labels_overrule_and_a_tag_teaches():
    feed = articles([FIRE[1], *CHESS[:3]])
    verdicts = track(feed, labels={"a0": False, "a1": True})
    assert [verdict.accepted for verdict in verdicts.values()] == [False, True, True, True]
    assert not accepted(feed, labels={"a0": False})


def test_a_veto_off_the_story_keeps_its_like_out():
    feed = articles([*CATS[:3], *CARS, CATS[3]])
    assert accepted(feed, keywords=("jaguar",), labels={"a3": False}) == {"a0", "a1", "a2", "a5"}


@pytest.mark.parametrize("definition", [{"keywords": ("Kelmouth",)}, {"seeds": (FIRE[0],)}])
@pytest.mark.parametrize("vetoed", ["a0", "a1", "a2"])
def test_a_veto_on_the_story_does_not_lose_it(definition, vetoed):
    feed = articles(FIRE[1:])
    assert accepted(feed, labels={vetoed: False}, **definition) == {one.id for one in feed} - {vetoed}


@pytest.mark.parametrize("text", ["the of and", "…", "\n", "火灾 港口", "7 " * 5000, "Ab\n" * 5000], ids=range(6))
def test_odd_texts_are_judged_like_any_other(text):
    feed = articles([text, FIRE[1], text, FIRE[2], text])
    assert accepted(feed, seeds=(FIRE[0],)) == {"a1", "a3"}
    assert all(verdict.subject for verdict in track(feed, tagged=True).values())
    assert "a1" not in accepted(feed, seeds=(text,))


def long_feed(seed, days):
    chance = random.Random(seed)
    lines = [line for text in FIRE for line in text.splitlines()], [ln for text in CHESS for ln in text.splitlines()]
    texts = ["\n".join(chance.sample(chance.choice(lines), 4)) for _ in range(3 * days)]
    return articles(texts, a_day=3)


@pytest.mark.parametrize("seed", range(3))
def test_the_state_is_bounded_and_a_change_dies_out(seed):
    feed = long_feed(seed, 50)
    whole = [state for _, state in fold(feed, seeds=tuple(FIRE[:2]))]
    changed = [state for _, state in fold(feed[:12] + feed[14:], seeds=tuple(FIRE[:2]))]
    assert whole[4] != changed[4]
    assert whole[-1] == changed[-1] == pickle.loads(pickle.dumps(whole[-1]))
    assert (len(whole[-1].members), len(whole[-1].others)) == (state.MEMBERS, state.OTHERS)


def test_routing_depends_on_the_article_and_that_event_alone():
    events = [Event(id="fire", seeds=(FIRE[0],)), Event(id="chess", seeds=(CHESS[0],)), Event(id="bare")]
    both = Article(id="both", published=START, title=FIRE[1], text=CHESS[1])
    index = SeedIndex(events, IDF)
    assert index.match(both) == {"fire", "chess"}
    assert index.match(replace(both, title=None)) == {"chess"}
    assert index.match(articles(CARS)[0]) == set()
    for article in long_feed(0, 5):
        assert index.match(article) == set().union(*(SeedIndex([one], IDF).match(article) for one in events))
