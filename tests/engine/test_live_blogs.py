import json
import random
from datetime import timedelta

import pytest

from socialtl.engine.engine import Engine
from socialtl.engine.purge import purged
from socialtl.formats.read.messages import decode_message
from socialtl.records import Position, Version, dump_record
from tests.engine.newsroom import (
    LATER,
    START,
    article,
    as_bytes,
    at,
    build,
    comment,
    decision,
    event,
    news,
    notice,
    opinion,
    texts,
)

SANK = "A grain barge sank in the north lock, the county said."
RAISED = "Divers raised the wreck with two floating cranes."
CHARGED = "Prosecutors charged the skipper with negligence."
POSTS = {8: SANK, 34: RAISED, 58: CHARGED}
VIEW = "I watched the divers work on the wreck all morning, and the cranes barely managed to lift it."
STORY = event(keywords=["harbour"])


def blog(*hours, posts=POSTS, **fields):
    """The records of one copy of a blog. Only its title has the story's keyword."""
    html = "".join(
        f'<article class="live-post"><time datetime="{at(one)}"/><p>{posts[one]}</p></article>' for one in hours
    )
    copy = {"id": "live", "published": at(8), "updated": at(max(hours)), "title": "Harbour: live", "source": "Echo"}
    return list(decode_message(json.dumps(copy | {"html": html} | fields).encode(), "article"))


def by_day(entries):
    return {entry.day.day: texts([entry]) for entry in entries}


def stepwise(records):
    engine = Engine()
    for record in records:
        engine.add([record])
        engine.advance(LATER)
    return engine.entries()


@pytest.mark.parametrize("run", [build, stepwise])
@pytest.mark.parametrize("order", [1, -1])
def test_posts_stay_on_their_days_when_they_scroll_off_and_comments_on_theirs(run, order):
    records = [STORY, *blog(8), *blog(34, 8), *blog(58, 34), comment("c", VIEW, 36, article_id="live")]
    assert by_day(run(records[::order])) == {11: [SANK], 12: [RAISED, VIEW], 13: [CHARGED]}


def test_the_text_from_before_the_posts_stays_unless_the_posts_reach_back_to_it():
    first = article("live", SANK, 8, updated=at(9))
    assert texts(build([first, *blog(58, 34)])) == [SANK, RAISED, CHARGED]
    corrected = POSTS | {8: "A coal barge sank in the south lock."}
    assert texts(build([first, *blog(34, 8, posts=corrected)])) == [corrected[8], RAISED]


def test_an_old_copy_that_is_sent_again_undoes_no_correction_or_takedown():
    corrected, old = POSTS | {8: "A coal barge sank in the south lock."}, blog(34, 8)
    records = [STORY, *old, notice("article", old[1].id, "withheld"), *blog(58, 34, 8, posts=corrected), *old]
    assert texts(build(records)) == [corrected[8], CHARGED]


@pytest.mark.parametrize("run", [build, stepwise])
@pytest.mark.parametrize(
    "removal",
    [
        notice("article", "live", "withheld"),
        notice("article", "live", "canceled"),
        notice("article", "live", embargoed="2030-01-01"),
        decision("veto", article="live"),
        decision("erase", article="live"),
    ],
)
def test_what_takes_down_a_blog_takes_down_its_posts(run, removal):
    assert run([STORY, *blog(34, 8), comment("c", VIEW, 36, article_id="live"), removal, *blog(58)]) == []


def test_a_veto_of_a_blog_covers_copies_of_its_posts_and_ends():
    records = [STORY, *blog(34, 8), article("copy", RAISED, 40), decision("veto", article="live")]
    assert stepwise(records) == []
    assert texts(stepwise([*records, decision("clear", article="live")])) == [SANK, RAISED]


def test_erasing_a_blog_leaves_no_text_of_its_posts():
    records = [*blog(34, 8), decision("erase", article="live")]
    left = purged(Version(one, Position(place).arrival()) for place, one in enumerate(records))
    assert b"barge" not in b"".join(map(dump_record, left))


@pytest.mark.parametrize("seed", range(8))
def test_a_running_engine_agrees_with_a_fresh_one(seed):
    rng = random.Random(seed)

    def draw():
        hours, name = rng.randrange(96), rng.choice(["live", "live", "p1", "p2"])
        age = {"updated": rng.choice([None, at(hours + rng.randrange(72))])}
        post = {"part_of": rng.choice(["live", "live", None]), "events": rng.choice([None, None, ["fire"]])}
        title = rng.choice(["Harbour: live", "Live"])
        return rng.choice(
            [
                article(f"p{rng.randrange(5)}", news(rng), hours, **post, **age),
                article(f"p{rng.randrange(5)}", news(rng), hours, **post, **age),
                article("live", None, 8, title=title, live=rng.choice(["all", "latest", None]), events=None, **age),
                comment(f"c{hours}", opinion(rng), hours, article_id=name),
                notice("article", name, rng.choice(["withheld", "usable", "usable"])),
                decision(rng.choice(["veto", "clear", "clear", "pin"]), article=name, event="fire"),
            ]
        )

    records, engine = [STORY, *(draw() for _ in range(30))], Engine()
    for count, record in enumerate(records, 1):
        engine.add([record])
        engine.advance(now := START + timedelta(hours=5 * count))
        if count % 6 == 1:
            assert as_bytes(engine.entries()) == as_bytes(build(records[:count], now))
