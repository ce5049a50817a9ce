"""A day with more items than are scored with it."""

import random

from socialtl.lang import terms_of, wording_of
from socialtl.similarity import Overlaps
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


def test_overlaps_finds_the_texts_that_share_half_their_wording():
    rng, words = random.Random(2), "ferry harbour storm crew divers killed dead toll 12 forty".split()
    documents = [terms_of(" ".join(rng.choices(words, k=rng.randint(1, 7)))) for _ in range(80)]
    overlaps, wordings = Overlaps(documents), list(map(wording_of, documents))
    for row, own in enumerate(wordings):
        near = {n for n, other in enumerate(wordings) if 2 * len(own & other) >= max(min(len(own), len(other)), 1)}
        assert set(overlaps.around(row)) == near | {row}
