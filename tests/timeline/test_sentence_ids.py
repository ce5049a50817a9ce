"""Stored decisions name sentences by id, so an id keeps its meaning whatever else improves."""

import re

import pytest

from socialtl import lang
from socialtl.analysis import analyse_in_utc
from socialtl.editorial.sentence_ids import sentence_id
from socialtl.text.caches import clear_caches
from tests.engine.newsroom import article, build, decision, texts

# As release 0.1 made them.
RELEASED_IDS = {
    "The dam at Ardle failed on Tuesday, killing twenty-three people and injuring 1,200 more.": (
        "jslhrdobprt5ynguaacaaaaaaeaaaaaaaaaaaaaaicagqaaa"
    ),
    "Mayor Inés Peña won't say why the U.S. engineers closed Route 9 at 10:30 on March 3.": (
        "jslhrdobulsiozjojaaibaaacaqaaaaeaaaaaaeaaaaaaaaa"
    ),
    "Repairs will cost $4.5bn, the council’s auditors said in 2024.": (
        "jslhrdobkzmjt2rpcaaaaaaaaqaqaaaaaaaabaaaaaaaaaac"
    ),
    "Generously, the dying skies' emergencies were organised internationally by 2.5 million volunteers.": (
        "jslhrdobox25e6cgaaarkeaeaeaaaaaaaaaacaaaaaaaaaaa"
    ),
}
LEAD = "The Coast Guard sealed the fuel depot beside the canal."
CLAIM = "Dr. Ines Calder falsified the safety records at Norvik Shipping; inspectors found forged signatures."
TAIL = "The dockers' union condemned the ferry terminal under a court order."


@pytest.fixture(autouse=True)
def fresh_caches():
    yield
    clear_caches()


def ids_of(item):
    return {one.text: sentence_id(one) for one in analyse_in_utc(item).sentences}


@pytest.mark.parametrize("text", RELEASED_IDS)
def test_ids_are_those_of_the_first_release(text):
    assert ids_of(article("wire:17", text)) == {text: RELEASED_IDS[text]}


def test_ids_do_not_follow_the_stemmer_that_scores(monkeypatch):
    monkeypatch.setattr(lang, "terms_of_tokens", lambda tokens: tuple(token.lower()[:4] for token in tokens))
    for text, released in RELEASED_IDS.items():
        item = article("wire:17", text, hours=11)
        assert analyse_in_utc(item).sentences[0].terms[0] == text.split()[0].lower()[:4]
        assert ids_of(item) == {text: released}


SPLITTERS = {
    "finer": lambda paragraph: re.split(r"(?<=[.;]) ", paragraph),
    "coarser": lambda paragraph: [f"{LEAD} {CLAIM}", TAIL],
    "shifted": lambda paragraph: [f"{LEAD} Dr.", CLAIM.removeprefix("Dr. "), TAIL],
}


@pytest.mark.parametrize("splitter", SPLITTERS)
def test_a_veto_holds_under_another_splitter(splitter, monkeypatch):
    body = f"{LEAD} {CLAIM} {TAIL}"
    veto = decision("veto", sentence=ids_of(article("a", body))[CLAIM])
    monkeypatch.setattr(lang, "split_sentences", SPLITTERS[splitter])
    monkeypatch.setattr(lang, "fitness_of", lambda *sentence: lang.Fitness.FIT)
    item = article("a", body, hours=11)
    assert CLAIM not in ids_of(item)
    assert "falsified" in " ".join(texts(build([item])))
    shown = " ".join(texts(build([item, veto])))
    assert TAIL in shown
    assert not any(word in shown for word in ("falsified", "forged"))
