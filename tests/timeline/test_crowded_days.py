"""A day with more items than are scored with it."""

import random

from socialtl.timeline.select import comments, ranking
from tests.engine.newsroom import article, build, comment, decision, event, news, opinion, texts

LAST = "Divers found a second wreck beneath the ferry terminal."


def test_pins_and_picks_reach_what_a_crowded_day_does_not_score(monkeypatch):
    monkeypatch.setattr(comments, "_SCORED", 2)
    monkeypatch.setattr(ranking, "_SCORED", 2)
    rng = random.Random(1)
    records = [article(f"a{n}", " ".join(news(rng) for _ in range(6))) for n in range(10)]
    records.append(article("long", " ".join([*(news(rng) for _ in range(8)), LAST])))
    records += [comment(f"c{n}", opinion(rng), article_id="a0", upvotes=50) for n in range(60)]
    records += [
        comment("short", "So sad.", article_id="a0"),
        comment("pick", "We miss it dearly.", article_id="a0", editors_pick=True),
    ]
    plain = build(records)
    assert any(one.comments for one in plain) and {LAST, "So sad."}.isdisjoint(texts(plain))
    assert build(records[::-1]) == plain
    pins = [decision("pin", sentence=LAST), decision("pin", comment="short")]
    assert {LAST, "So sad."} <= set(texts(build([*records, *pins])))
    picked = build([*records, event(comments="picked")])
    assert [one.id for entry in picked for one in entry.comments] == ["pick"]
