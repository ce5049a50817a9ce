import random
import textwrap
from datetime import date

import pytest

from socialtl.lang.en.splitting import split_sentences
from tests.text.reading import sentences, shown, texts


@pytest.mark.parametrize(
    "marked",
    [
        "Gov. Ortiz met the U.S. Coast Guard on Feb. 6.|Repairs began.",
        "It dates from the '80s.|It leaks.|The tenants' union sued.",
        "Sales fell in the U.S.|The firm cut 2.5 percent of its staff.",
        "Acme Inc. Chairman J. R. Hale quit at 9 a.m. Monday.|No. 2 took over.",
        "The fire began at 9 p.m.|Crews came late.",
        'She said, "We are done."|Nobody answered.',
        '"Who knew?" Ortiz asked.|Nobody did.',
        "The case of Roe v. Wade came up in St. Louis, Mo., on Friday.",
        "The vote was 5 to 4.|12 judges were absent.",
        "Sales rose.|eBay gained most.",
        "The plan ... Congress willing, starts soon.",
        "The Senate passed the plan.|At noon it was signed.",
        "Ortiz told the newspaper The Ledger that Plan A was dead.",
        "Protesters marched on the court in The Hague.",
        "Rescuers find more survivors in the rubble|The army said that six were alive.",
    ],
)
def test_boundaries(marked):
    assert split_sentences(marked.replace("|", " ")) == marked.split("|")


def test_an_abbreviated_month_is_dated():
    first, _ = sentences("Gov. Ortiz met the U.S. Coast Guard on Feb. 6. Repairs began.")
    assert first.day == date(2024, 2, 6)


def test_a_lost_space_is_a_boundary():
    assert texts("The Senate passed the plan.The House votes next.") == [
        "The Senate passed the plan.",
        "The House votes next.",
    ]


def test_a_line_break_ends_a_sentence():
    lines = ["Harbour fire spreads to the east quay", "Crews fought the fire all night.", "Two sheds were lost."]
    assert texts("\n".join(lines)) == lines
    assert texts("Cases rose between Feb.\n9 and March 7.") == ["Cases rose between Feb. 9 and March 7."]


@pytest.mark.parametrize("width", [40, 60, 72, 80, 120])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_hard_wrapping_changes_nothing(width, line_end):
    paragraphs = [
        "The Port Authority closed the east quay after a fire spread through two grain sheds, Mayor Ana Ortiz said. "
        "Crews from North Haven and South Haven fought the flames for nine hours.",
        "Insurers put the loss at $40 million. The Coast Guard moved six ships to the outer harbour as a precaution.",
    ]
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs).replace("\n", line_end)
    assert texts(wrapped) == texts("\n\n".join(paragraphs))


def test_a_long_quotation_is_split_and_stays_a_quotation():
    parts = [
        f"We will rebuild pier number {number} before the winter storms come back to this coast." for number in range(8)
    ]
    found = sentences("“" + " ".join(parts) + "”")
    assert len(found) == 8
    assert all(sentence.quoted and sentence.standalone for sentence in found)


@pytest.mark.parametrize("separator", [" ", "\n"])
def test_pieces_of_a_quotation_give_way_to_the_report(separator):
    parts = ["The mayor spoke at noon.", '"The port failed us.', "The board lied.", 'The board must go," Ortiz said.']
    assert shown(separator.join([*parts, "Trading resumed."])) == [parts[0], "Trading resumed."]


def test_any_text_comes_back_verbatim_and_in_order():
    chance = random.Random(7)
    pieces = [
        *"\"“”'’.!?()[],-–…\n\n",
        "Mr.",
        "U.S.",
        "The",
        "he",
        "dam",
        "Monday",
        "May 3",
        "9",
        "A",
        "é",
        "\u200b",
        " " * 3,
    ]
    for _ in range(1500):
        text = "".join(chance.choice(pieces) + chance.choice(["", " ", " "]) for _ in range(chance.randrange(25)))
        rest = " ".join(text.split())
        for sentence in sentences(text):
            assert sentence.text and sentence.text in rest
            rest = rest[rest.index(sentence.text) + len(sentence.text) :]


@pytest.mark.parametrize(
    "piece", ["101 ", ". ", "A. ", '"', "“a ", "Monday ", "x The y ", "'a ", "(", "a\n", "AB ", "he "]
)
def test_long_repetitive_text_is_taken_whole(piece):
    text = "Closed routes...[" + piece * (40_000 // len(piece))
    assert "".join("".join(texts(text)).split()) == "".join(text.split())


def test_no_run_of_odd_tokens_breaks_a_text_or_a_title():
    chance = random.Random(3)
    tokens = """s 's a A I to the The he him , . ' " “ ” ‘ ( ) : ; - ? May Monday 5 2024 2024.
    On said, is Who U.S. ½ ß İ # … ly ed by""".split()
    for _ in range(3000):
        text = " ".join(chance.choices(tokens, k=chance.randrange(1, 12))) + chance.choice(["", "."])
        assert all(sentence.text in text for sentence in sentences(text))
        assert texts(title=text) == [text]
