"""Seeded days of odd text under random decisions."""

import random

import orjson
import pytest

from socialtl.records import Kept
from socialtl.text.phrases import folded, holds_phrase
from tests.timeline.helpers import DAY, OPINIONS, STORY, article, comment, compose_days, decide

WORDS = [*STORY.replace(".", "").split(), "the company", "he", "not", "12", "1.2.3", "٣", "9" * 400, "U.S.", "-", "🔥"]
ODD = ["...", "It is.", "A-B-C-", "“”", "12 40", "Ünïcödé İstanbul fell.", "word " * 3_000, "The The The."]


def random_day(seed):
    chance = random.Random(seed)

    def sentence():
        if chance.random() < 0.2:
            return chance.choice(ODD)
        return f"Crews {' '.join(chance.choices(WORDS, k=chance.randint(2, 30)))}."

    articles = [
        article(f"a{number}", "\n".join(sentence() for _ in range(chance.randint(1, 5))), day=chance.randint(0, 1))
        for number in range(1, 5)
    ]
    comments = [
        comment(f"c{number}", chance.choice([*OPINIONS, sentence()]), author=chance.choice([None, "Ann", "Bo", "Cy"]))
        for number in range(8)
    ]
    targets = [{"article": "a1"}, {"article": "a2"}, {"comment": "c1"}, {"author": "Ann"}, {"sentence": "..."}]
    targets += [{"phrase": word} for word in ("harbour", "Ruiz", "12", "🔥")]
    decisions = [decide(chance.choice(["pin", "veto"]), **target) for target in chance.choices(targets, k=4)]
    return [article("a", STORY), *articles], comments, decisions, chance.choice([20, 100])


@pytest.mark.parametrize("seed", range(25))
def test_limits_and_vetoes_always_hold_and_a_freeze_changes_nothing(seed):
    articles, comments, decisions, words = random_day(seed)
    days = compose_days(articles, comments, decisions, words=words, shortlist=2)
    assert days == compose_days(articles[::-1], comments[::-1], decisions[::-1], words=words, shortlist=2)
    vetoed = {decision.target for decision in decisions if decision.action == "veto"}
    for day in days:
        entry, others = day.entry, day.notes.runners_up if day.notes else ()
        items = [*others, *entry.sentences, *entry.comments] if entry else others
        labels = [thread.label for thread in entry.threads] if entry else []
        said = folded(" | ".join([*(one.text for one in items), *labels]))
        assert not any(holds_phrase(said, value) for kind, value in vetoed if kind == "phrase")
        assert not any({("article", one.article_id), ("comment", one.id)} & vetoed for one in items)
        assert ("author", "Ann") not in vetoed or b"Ann" not in orjson.dumps(items)
        if entry:
            assert sum(len(one.text.split()) for one in entry.sentences) <= words
            assert {one.thread for one in entry.sentences} == {thread.id for thread in entry.threads}
            paired = [one.sentence_id for one in entry.comments if one.sentence_id]
            assert len(set(paired) & {one.id for one in entry.sentences}) == len(paired)
    if first := days[0].entry:
        freeze = decide("freeze", day=DAY, keeps=Kept.of(first))
        frozen = compose_days(articles, comments, [*decisions, freeze], words=words, shortlist=2)
        assert [day.entry for day in frozen] == [day.entry for day in days]
